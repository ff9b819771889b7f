package gate

import (
	"fmt"
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/base/safetext"
	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/risk"
	"nacre/internal/term"
)

// show indents every line of a command and none of its own, so a command cannot pass off one of its
// lines as nacre's verdict.
func (g *Gate) show(out *term.Output, cards []card) {
	for i, c := range cards {
		if out.IsTerminal() {
			out.Line()
		}
		if len(cards) > 1 {
			out.Line(term.Bold.Text(fmt.Sprintf("[%d]", i+1)))
		}
		lines := strings.Split(c.command, "\n")
		for _, line := range lines {
			out.Line(term.Plain.Text("  "), term.Command.Span(safetext.Exact(line)))
		}
		if out.IsTerminal() {
			out.Line()
		}
		if columns, rows := out.Size(); out.IsTerminal() && len(lines)+len(c.command)/columns > rows-6 {
			out.Line(term.Caution.Text(fmt.Sprintf("! it is long (%s, %d characters): scroll up to read it all", amount.Of(len(lines), "line"), len(c.command))))
		}
		g.showVerdict(out, c)
	}
}

// view shows the commands with line numbers, and every path that they are known to change.
func (g *Gate) view(out *term.Output, cards []card) {
	const mostListed = 200
	for i, c := range cards {
		if len(cards) > 1 {
			out.Line(term.Bold.Text(fmt.Sprintf("[%d]", i+1)))
		}
		for n, line := range strings.Split(c.command, "\n") {
			out.Line(term.Dim.Text(fmt.Sprintf("%4d  ", n+1)), term.Command.Span(safetext.Exact(line)))
		}
		for _, target := range c.Targets[:min(len(c.Targets), mostListed)] {
			out.Line(term.Dim.Text("      changes "), term.Plain.Span(safetext.Name(g.Places.Name(target.Path))))
		}
		if len(c.Targets) > mostListed {
			out.Line(term.Dim.Text(fmt.Sprintf("      and %d more", len(c.Targets)-mostListed)))
		}
	}
}

func levelSpan(level risk.Level) term.Span {
	styles := [...]term.Style{risk.ReadOnly: term.Good, risk.Writes: term.Good, risk.Unknown: term.Caution, risk.Risky: term.Bad}
	return styles[level].Text(level.String())
}

// reasons may quote a secret that was put back, or the value of a variable.
func (g *Gate) reasons(c card) []string {
	reasons := c.Reasons()
	for i, reason := range reasons {
		reasons[i] = g.Masker.MaskKnown(reason)
	}
	return reasons
}

func (g *Gate) showVerdict(out *term.Output, c card) {
	out.Paragraph(levelSpan(c.Level), term.Dim.Line(": "+strings.Join(g.reasons(c), "; ")))
	if outlook := g.outlook(c); outlook != "" {
		out.Paragraph(term.Plain.Line(outlook))
	}
	g.showGaps(out, c.coverage)
	switch {
	case len(c.blanks) > 0:
		out.Paragraph(term.Caution.Line("! placeholder to fill in: " + strings.Join(c.blanks, ", ") + "; edit the command first"))
	case c.blocked != "":
		out.Paragraph(term.Bad.Line("! cannot run: " + c.blocked))
	}
	if c.fromProse {
		out.Paragraph(term.Caution.Text("! " + onlyMentioned))
	}
	if missing := c.missingNote(); missing != "" {
		out.Paragraph(term.Caution.Line("! " + missing))
	}
	if child, isChild := g.Runner.(Child); c.ChangesShell && isChild && child.Caller == nil {
		out.Paragraph(term.Dim.Text("note: it runs in a shell of its own, so a cd, export or alias will not persist in yours; see `nacre init`"))
	}
}

// outlook says what the command will do to files, and whether that can be taken back.
func (g *Gate) outlook(c card) string {
	var promise string
	switch held := amount.Files(c.coverage.Files, c.coverage.Bytes); {
	case !c.changesFiles() && !c.Lasting:
	case !c.changesFiles(), !c.coverage.Complete() && c.coverage.Files == 0:
		promise = "cannot be undone"
	case !c.coverage.Complete():
		promise = "undo covers only part of what it may change (" + held + ")"
	case len(c.Watch) > 0 && (c.Level != risk.Writes || c.Vouched):
		promise = "undo covers only " + g.folders(c.Watch) + " (" + held + ")"
		if slices.ContainsFunc(c.Targets, func(target change.Target) bool { return !change.Within(target.Path, c.Watch...) }) {
			promise = "undo covers only the paths that it names and " + g.folders(c.Watch) + " (" + held + ")"
		}
	case c.Escapes:
		promise = "undo covers only the files that it has changed by its end"
	case c.Lasting:
		promise = "undo covers only the files, where you may write them"
	default:
		promise = "can be undone"
	}
	if c.Effect == "" || promise == "" {
		return c.Effect + promise
	}
	return c.Effect + "; " + promise
}

func (g *Gate) folders(paths []string) string {
	var names []string
	for _, folder := range paths {
		if !slices.ContainsFunc(paths, func(other string) bool { return other != folder && change.Within(folder, other) }) {
			names = append(names, g.Places.Name(folder))
		}
	}
	return amount.List(names, 3)
}

func (g *Gate) showGaps(out *term.Output, coverage checkpoint.Coverage) {
	for _, gap := range coverage.Gaps {
		out.Paragraph(term.Caution.Line("! not covered: " + gap.Describe(g.Places)))
	}
}
