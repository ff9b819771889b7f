package approval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/base/safetext"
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
		showTrial(out, assessed.Places, report, len(report.Changes))
		if options.Diffs {
			showDiffs(out, report)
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
	showTrial(terminal.Output, assessed.Places, report, mostListed)
	hasDiffs := slices.ContainsFunc(report.Changes, func(changed sandbox.Change) bool { return changed.Diff != "" })
	if !hasDiffs && len(report.Changes) <= mostListed {
		return nil
	}
	wanted, err := terminal.Confirm(ctx, "Show it all, with diffs?", term.No)
	if wanted && len(report.Changes) > mostListed {
		showTrial(terminal.Output, assessed.Places, report, len(report.Changes))
	}
	if wanted {
		showDiffs(terminal.Output, report)
	}
	return err
}

func showTrial(out *term.Output, places change.Places, report sandbox.Report, mostListed int) {
	styles := map[change.Kind]term.Style{
		change.Created: term.Good, change.Modified: term.Caution, change.Deleted: term.Removed,
	}
	var (
		rows   [][]term.Span
		counts change.Counts
	)
	for _, changed := range report.Changes {
		counts.Add(changed.Kind)
		if len(rows) == mostListed {
			continue
		}
		name := places.Name(changed.Path)
		detail := changed.Detail
		if changed.Folder {
			name += "/"
		} else if detail == "" {
			detail = amount.Bytes(changed.Size)
		}
		kind := styles[changed.Kind].Text("  " + string(changed.Kind))
		rows = append(rows, []term.Span{kind, term.Plain.Span(safetext.Name(name)), term.Dim.Line(detail)})
	}
	out.Table(rows)
	if unlisted := len(report.Changes) - len(rows); unlisted > 0 {
		out.Line(term.Dim.Text(fmt.Sprintf("  and %d more", unlisted)))
	}
	switch {
	case report.Conclusive && len(report.Changes) == 0:
		out.Paragraph(term.Good.Text("preview"), term.Plain.Text(": no changes to files"))
	case report.Conclusive:
		out.Paragraph(term.Good.Text("preview"), term.Plain.Text(": "+counts.Summary()+"; none of it was kept"))
	default:
		const lastLines = 5
		lines := strings.Split(strings.TrimSpace(report.Output), "\n")
		for _, line := range lines[max(0, len(lines)-lastLines):] {
			if line != "" {
				out.Line(term.Clip([]term.Span{term.Dim.Text("  │ "), term.Dim.Line(line)}, 200, "…")...)
			}
		}
		out.Paragraph(term.Caution.Text("inconclusive"),
			term.Plain.Line(": "+report.Reason+". A real run may do more, or otherwise."))
	}
}

func showDiffs(out *term.Output, report sandbox.Report) {
	for _, changed := range report.Changes {
		out.Diff(changed.Diff)
	}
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
			Path: places.Relative(changed.Path), Change: changed.Kind,
			Folder: changed.Folder, Detail: changed.Detail, Diff: changed.Diff,
		})
	}
	return result
}
