// Package display shows a model's answer as it arrives, the same way for every front end.
package display

import (
	"context"
	"strings"
	"time"

	"nacre/internal/message"
	"nacre/internal/term"
)

// Display is how the user wants answers shown.
type Display struct {
	Streams       *term.Streams
	ShowReasoning bool
	// Delay is a pause after each word on a terminal, for those who like to read along.
	Delay time.Duration
}

// Answer shows one answer: its text on one output, and its reasoning and tool calls on standard
// error. Reasoning and the spinner appear only when a person is watching both.
type Answer struct {
	Display
	ctx         context.Context
	out         *term.Output // nil if the text is not shown
	label       string
	watched     bool
	stopSpinner func()
	last        message.Kind // of the last part shown
}

// Begin starts waiting for an answer whose text goes to out, or nowhere if out is nil. label says
// what the wait is for. The caller must End it.
func (d Display) Begin(ctx context.Context, out *term.Output, label string) *Answer {
	answer := &Answer{Display: d, ctx: ctx, out: out, label: label, stopSpinner: func() {}}
	answer.watched = d.Streams.Err.IsTerminal() && (out == nil || out.IsTerminal())
	answer.spin()
	return answer
}

func (a *Answer) spin() {
	if a.stopSpinner(); a.watched {
		a.stopSpinner = a.Streams.Err.Spin(a.label)
	}
}

// Notice may be called from any goroutine.
func (a *Answer) Notice(text string) { a.Streams.Notice(text) }

// Part shows the next piece. It fails once standard output has.
func (a *Answer) Part(part message.Part) error {
	aside := a.Streams.Err
	switch {
	case part.Call != nil:
		a.endText()
		aside.Line(term.Accent.Text("• "), term.Dim.Line(part.Call.Name+" "+brief(part.Call.Arguments)))
	case part.Result != nil:
		aside.Line(term.Dim.Text("  "), term.Dim.Line("→ "+brief(part.Result.Text)))
		a.spin()
	case a.out == nil:
		return nil
	case part.Kind == message.ReasoningPart && a.watched && a.ShowReasoning:
		a.flow(aside, term.Thought, part)
		return nil
	case part.Kind == message.TextPart:
		a.flow(a.out, term.Plain, part)
		return a.Streams.Out.Err()
	default:
		return nil
	}
	a.last = part.Kind
	return nil
}

func (a *Answer) flow(out *term.Output, style term.Style, part message.Part) {
	text := part.Text
	if part.Kind != a.last {
		if text = strings.TrimLeft(text, "\r\n"); text == "" {
			return
		}
		if a.last != "" && a.watched {
			out.Line() // a blank line between reasoning, tools and text
		}
		a.last = part.Kind
	}
	a.stopSpinner()
	if a.Delay == 0 || !out.IsTerminal() {
		out.Print(style.Text(text))
		return
	}
	for word := range strings.SplitAfterSeq(text, " ") {
		out.Print(style.Text(word))
		select {
		case <-time.After(a.Delay):
		case <-a.ctx.Done():
		}
	}
}

func (a *Answer) endText() {
	if a.out != nil {
		a.out.EndLine()
	}
}

// End stops the spinner and finishes the last line.
func (a *Answer) End() {
	a.stopSpinner()
	a.endText()
}

// brief returns enough of text for one line.
func brief(text string) string {
	const longest = 100
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}
