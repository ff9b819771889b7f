package display

import (
	"context"
	"errors"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/message"
	"nacre/internal/term"
	"nacre/internal/tools"
)

// Progress says which tools are running, in place of the label. It may be called from any goroutine.
func (a *Answer) Progress(text string) { a.progress.Store(&text) }

// Approve asks the user whether a call may go ahead. They see all of its arguments.
func (a *Answer) Approve(ctx context.Context, call message.Call, concern tools.Concern) error {
	a.stopSpinner()
	a.mu.Lock()
	a.endPassage()
	a.last = message.CallPart
	a.mu.Unlock()
	terminal := a.Streams.Terminal()
	if terminal == nil {
		a.Notice(call.Name + " was not run: " + concern.Reason + ", and there is no terminal to ask on")
		return errors.New("it needs the user's approval, and there is no terminal to ask on")
	}
	terminal.Line(term.Caution.Text("? "), term.Tool.Line(call.Name))
	showMembers(terminal.Output, "", call.Object())
	terminal.Paragraph(term.Caution.Line(concern.Reason))
	choices := []term.Choice{term.Yes, term.No}
	if concern.Trust != nil {
		choices = append(choices, always)
	}
	answer, err := terminal.Choose(ctx, "Allow it?", term.No, choices...)
	switch {
	case err != nil || answer == term.Yes:
		return err
	case answer != always:
		return errors.New("the user declined it; do not try to get the same effect in another way")
	}
	if err := concern.Trust(ctx); err != nil {
		a.Notice(call.Name + " is trusted for this run only: " + err.Error())
	} else {
		a.Notice(call.Name + " is now listed as trusted in the config, and will not ask again")
	}
	return nil
}

var always = term.Choice{Key: "a", Word: "always"}

func callLine(out *term.Output, call message.Call) []term.Span {
	columns, _ := out.Size()
	arguments := term.Dim.Line(Brief(call.Arguments))
	return term.Clip([]term.Span{term.Tool.Text("• "), term.Tool.Line(call.Name), term.Gap(1), arguments}, columns, "…")
}

// resultLine has more room for an error, and for a single value such as a password, of which a part is no use.
func resultLine(out *term.Output, result message.Result) []term.Span {
	columns, _ := out.Size()
	const (
		longestValue = 1024
		errorLines   = 3
		indent       = "    "
	)
	summary, _, _ := strings.Cut(strings.TrimSpace(result.Text), "\n\n")
	arrow := term.Tool.Text("  → ")
	room := max(columns-len(indent), 1)
	switch {
	case result.Failed:
		cause := term.Clip([]term.Span{term.Plain.Line(summary)}, errorLines*room, "…")[0].String()
		return []term.Span{arrow, term.Caution.Text(strings.ReplaceAll(ansi.Wrap(cause, room, ""), "\n", "\n"+indent))}
	case len(summary) <= longestValue && !strings.ContainsAny(summary, " \n"):
		return []term.Span{arrow, term.Dim.Line(summary)}
	}
	return term.Clip([]term.Span{arrow, term.Dim.Line(Brief(summary))}, columns, "…")
}
