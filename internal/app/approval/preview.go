package approval

import (
	"cmp"
	"context"
	"math"
	"slices"

	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/gate/change"
	"nacre/internal/gate/sandbox"
	"nacre/internal/term"
)

// PreviewOptions is how a preview is written out.
type PreviewOptions struct{ JSON, Diffs bool }

// Preview tries a command in the sandbox, and writes what it would change to standard output. The error
// is nil only if the trial was conclusive.
func (d *Dialogue) Preview(ctx context.Context, source string, options PreviewOptions) error {
	assessed := d.Gate.Assess(ctx, gate.Command{Source: source})
	report, err := assessed.Preview(ctx)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	out := d.streams.Out
	switch {
	case options.JSON:
		if err != nil {
			report.Reason = err.Error()
		}
		_ = term.WriteJSON(out, forecastOf(assessed.Places, report, options.Diffs)) // out keeps the error
	case err == nil:
		view := trialView{out, assessed.Places, report}
		if options.Diffs || !out.IsTerminal() {
			view.showAll()
		} else {
			view.showBriefly(math.MaxInt)
		}
		if options.Diffs {
			view.showDiffs()
		}
	}
	if err == nil && !report.Conclusive {
		err = problem.Exit(problem.StatusFailed)
	}
	return cmp.Or(out.Lost(), err)
}

// previewAtPrompt shows a trial on the terminal. Nothing of it goes to the model.
func (d *Dialogue) previewAtPrompt(ctx context.Context, terminal *term.Terminal, assessed gate.Assessment) error {
	report, err := assessed.Preview(ctx)
	if err != nil {
		d.streams.Report(err)
		return context.Cause(ctx)
	}
	const mostListed = 30
	view := trialView{terminal.Output, assessed.Places, report}
	isWhole := view.showBriefly(mostListed)
	hasDiffs := slices.ContainsFunc(report.Changes, func(changed sandbox.Change) bool { return changed.Diff != "" })
	if !hasDiffs && isWhole {
		return nil
	}
	wanted, err := terminal.Confirm(ctx, "Show it all, with diffs?", term.No)
	if wanted && !isWhole {
		view.showAll()
	}
	if wanted {
		view.showDiffs()
	}
	return err
}

type forecast struct {
	Conclusive bool             `json:"conclusive"`
	Reason     string           `json:"reason"`
	Changes    []forecastChange `json:"changes"`
	Status     int              `json:"status"`
	Output     string           `json:"output"`
}

type forecastChange struct {
	Path   string      `json:"path"`
	Change change.Kind `json:"change"`
	From   string      `json:"from,omitzero"`
	Folder bool        `json:"folder,omitzero"`
	Detail string      `json:"detail,omitzero"`
	Diff   string      `json:"diff,omitzero"`
}

func forecastOf(places change.Places, report sandbox.Report, withDiffs bool) forecast {
	result := forecast{
		Conclusive: report.Conclusive, Reason: report.Reason, Status: report.Status, Output: report.Output,
	}
	for _, changed := range report.Changes {
		if !withDiffs {
			changed.Diff = ""
		}
		result.Changes = append(result.Changes, forecastChange{
			Path: places.Relative(changed.Path), Change: changed.Kind, From: places.Relative(changed.From),
			Folder: changed.Folder, Detail: changed.Detail, Diff: changed.Diff,
		})
	}
	return result
}
