// Package display shows a model's answer as it arrives, the same way for every front end.
package display

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"nacre/internal/message"
	"nacre/internal/message/cite"
	"nacre/internal/term"
	"nacre/internal/term/markdown"
)

// Display is how the user wants answers shown.
type Display struct {
	Streams       *term.Streams
	Markdown      bool // draw it, where the output is a capable terminal
	NumberCode    bool
	ShowReasoning bool
	ShowUsage     bool
	// ConfirmTokens is how many may be attached from files without a question, or 0 for any number.
	ConfirmTokens int
	// SetApart puts a blank line before an answer that somebody is watching.
	SetApart bool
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
	codeBlocks  int          // in the text so far
	progress    atomic.Pointer[string]

	mu      sync.Mutex // notices come from other goroutines
	passage passage
}

// Begin starts waiting for an answer whose text goes to out, or nowhere if out is nil. label says
// what the wait is for. The caller must End it.
func (d Display) Begin(ctx context.Context, out *term.Output, label string) *Answer {
	answer := &Answer{Display: d, ctx: ctx, out: out, label: label, stopSpinner: func() {}}
	answer.watched = d.Streams.Err.IsTerminal() && (out == nil || out.IsTerminal())
	answer.Progress("")
	answer.spin()
	return answer
}

func (a *Answer) spin() {
	a.stopSpinner()
	if a.watched {
		a.stopSpinner = a.Streams.Err.SpinLive(func() string { return cmp.Or(*a.progress.Load(), a.label) })
	}
}

// Notice may be called from any goroutine.
func (a *Answer) Notice(text string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.Streams.Notice(text)
	if a.passage.renderer != nil && a.watched {
		a.passage.renderer.Interrupt()
	}
}

// Part shows the next piece. It fails once standard output has.
func (a *Answer) Part(part message.Part) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	aside := a.Streams.Err
	switch {
	case part.Call != nil:
		a.endPassage()
		aside.Line(callLine(aside, *part.Call)...)
		a.spin()
	case part.Result != nil:
		aside.Line(resultLine(aside, *part.Result)...)
		a.spin()
	case a.out == nil:
		return nil
	case part.Kind == message.ReasoningPart && a.watched && a.ShowReasoning:
		a.flow(aside, markdown.Options{Base: term.Thought}, part)
		return nil
	case part.Kind == message.TextPart:
		a.flow(a.out, markdown.Options{NumberCode: a.NumberCode}, part)
		return a.Streams.Out.Err()
	default:
		return nil
	}
	a.last = part.Kind
	return nil
}

func (a *Answer) flow(out *term.Output, options markdown.Options, part message.Part) {
	text := part.Text
	if part.Kind != a.last {
		text = strings.TrimLeft(text, "\r\n")
		if text == "" {
			return
		}
		a.stopSpinner()
		a.endPassage()
		if (a.last != "" || a.SetApart) && a.watched {
			out.Line() // a blank line between reasoning, tools and text
		}
		switch {
		case !a.watched:
		case part.Kind == message.ReasoningPart && out.Styled():
			out.Line(term.Dim.Text("thinking"))
		case part.Kind == message.ReasoningPart:
			out.Line(term.Plain.Text("[thinking]"))
		case a.last == message.ReasoningPart && !out.Styled(): // there is no colour to tell the two apart
			out.Line(term.Plain.Text("[answer]"))
		}
		options.CodeBefore = a.codeBlocks
		a.last = part.Kind
		a.passage = a.open(out, options)
	}
	if a.Delay == 0 || !out.IsTerminal() {
		a.passage.write(text)
		return
	}
	for word := range strings.SplitAfterSeq(text, " ") {
		a.passage.write(word)
		select {
		case <-time.After(a.Delay):
		case <-a.ctx.Done():
		}
	}
}

func (a *Answer) endPassage() {
	a.passage.close()
	if a.passage.renderer != nil && a.last == message.TextPart {
		a.codeBlocks = a.passage.renderer.CodeCount()
	}
	a.passage = passage{}
}

// Cite follows the answer with its sources. Redirected output is the model's own text, so then they
// go to standard error.
func (a *Answer) Cite(backing cite.Backing) {
	footer := backing.Footer()
	if footer == "" {
		return
	}
	a.End()
	out := a.out
	if out == nil || !out.IsTerminal() {
		out = a.Streams.Err
	}
	out.Line()
	a.show(out, markdown.Options{}, footer)
}

// End stops the spinner and finishes the last line.
func (a *Answer) End() {
	a.stopSpinner()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.endPassage()
}
