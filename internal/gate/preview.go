package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/base/safetext"
	"nacre/internal/gate/change"
	"nacre/internal/gate/sandbox"
	"nacre/internal/sh/script"
	"nacre/internal/term"
)

// PreviewOptions is how a preview is written out.
type PreviewOptions struct{ JSON, Diffs bool }

// Preview tries command in the sandbox, and writes what it would change to standard output. The error
// is nil only if the trial was conclusive.
func (g *Gate) Preview(ctx context.Context, command string, options PreviewOptions) error {
	report, err := g.try(ctx, g.weigh(ctx, command, g.Judge.Assess))
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	out := g.Streams.Out
	switch {
	case options.JSON:
		if err != nil {
			report.Reason = err.Error()
		}
		_ = term.WriteJSON(out, g.forecastOf(report, options.Diffs)) // out keeps the error
	case err == nil:
		g.showTrial(out, report, len(report.Changes))
		if options.Diffs {
			g.showDiffs(out, report)
		}
	}
	if err == nil && !report.Conclusive {
		err = problem.Exit(problem.StatusFailed)
	}
	return cmp.Or(out.Lost(), err)
}

// previewAtPrompt shows a trial of c on the terminal. Nothing of it goes to the model.
func (g *Gate) previewAtPrompt(ctx context.Context, terminal *term.Terminal, c card) error {
	report, err := g.try(ctx, c)
	if err != nil {
		g.Streams.Report(err)
		return context.Cause(ctx)
	}
	const mostListed = 30
	g.showTrial(terminal.Output, report, mostListed)
	hasDiffs := slices.ContainsFunc(report.Changes, func(changed sandbox.Change) bool { return changed.Diff != "" })
	if !hasDiffs && len(report.Changes) <= mostListed {
		return nil
	}
	wanted, err := terminal.Confirm(ctx, "Show it all, with diffs?", term.No)
	if wanted && len(report.Changes) > mostListed {
		g.showTrial(terminal.Output, report, len(report.Changes))
	}
	if wanted {
		g.showDiffs(terminal.Output, report)
	}
	return err
}

// try returns an error only if there was no trial.
func (g *Gate) try(ctx context.Context, c card) (sandbox.Report, error) {
	defer g.Streams.Err.Spin("Trying it in a sandbox")()
	source := c.runnable
	if g.Live != nil && g.Live.Prelude() != "" { // an alias takes effect only in what is parsed after it
		source = g.Live.Prelude() + "eval " + script.Quote(g.Shell.Name, source)
	}
	trial := sandbox.Trial{
		Argv: g.Shell.Argv(source), Env: g.Environ, Dir: g.Judge.Dir, Limits: g.TrialLimits,
		Writable: slices.Concat([]string{g.Places.Home, os.TempDir()}, c.Watch, c.Shallow),
	}
	for _, target := range c.Targets {
		if parent := filepath.Dir(target.Path); !change.Within(parent, trial.Writable...) && !change.Within(parent, g.Places.Dir) {
			trial.Writable = append(trial.Writable, parent)
		}
	}
	report, err := sandbox.Report{}, errors.New(c.blocked)
	if c.blocked == "" {
		report, err = trial.Run(ctx)
	}
	switch {
	case err != nil:
		return report, problem.WithStatus(fmt.Errorf("not previewed: %w", err), problem.StatusNotRun)
	// A command may hide the failures that would have given these away.
	case report.Conclusive && c.Networked:
		report.Conclusive, report.Reason = false, "it uses the network, which a preview does not have"
	case report.Conclusive && c.Lasting:
		report.Conclusive, report.Reason = false, "it acts on more than files, which a preview cannot try"
	case report.Conclusive && c.TakesInput:
		report.Conclusive, report.Reason = false, "it reads standard input, which a preview does not have"
	}
	return report, nil
}

func (g *Gate) showTrial(out *term.Output, report sandbox.Report, mostListed int) {
	styles := map[change.Kind]term.Style{change.Created: term.Good, change.Modified: term.Caution, change.Deleted: term.Removed}
	var (
		rows   [][]term.Span
		counts change.Counts
	)
	for _, changed := range report.Changes {
		if counts.Add(changed.Kind); len(rows) == mostListed {
			continue
		}
		name, detail := g.Places.Name(changed.Path), changed.Detail
		if changed.Folder {
			name += "/"
		} else if detail == "" {
			detail = amount.Bytes(changed.Size)
		}
		rows = append(rows, []term.Span{styles[changed.Kind].Text("  " + string(changed.Kind)), term.Plain.Span(safetext.Name(name)), term.Dim.Line(detail)})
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
		out.Paragraph(term.Caution.Text("inconclusive"), term.Plain.Line(": "+report.Reason+". A real run may do more, or otherwise."))
	}
}

func (g *Gate) showDiffs(out *term.Output, report sandbox.Report) {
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

func (g *Gate) forecastOf(report sandbox.Report, withDiffs bool) forecast {
	result := forecast{Conclusive: report.Conclusive, Reason: report.Reason, Status: report.Status, Output: report.Output}
	for _, changed := range report.Changes {
		if !withDiffs {
			changed.Diff = ""
		}
		result.Changes = append(result.Changes, forecastChange{g.Places.Relative(changed.Path), changed.Kind, changed.Folder, changed.Detail, changed.Diff})
	}
	return result
}
