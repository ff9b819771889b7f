package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/agent/research"
	"nacre/internal/agent/schema"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/safetext"
	"nacre/internal/message"
	"nacre/internal/term"
	"nacre/internal/term/markdown"
)

// Format is the part of an answer that a script wants. The zero value is all of it, and at most one field is set.
type Format struct {
	// Schema asks for JSON that matches it.
	Schema *schema.Schema
	// Code asks for the first block of code.
	Code bool
}

// writeFormatted writes nothing unless the answer is whole and has the format.
func (a Asker) writeFormatted(ctx context.Context, question message.Message) error {
	_, text, err := a.formatted(ctx, question)
	out := a.Display.Streams.Out
	switch {
	case err != nil:
		return err
	case a.Format.Schema != nil:
		return term.WriteJSON(out, jsontext.Value(text))
	}
	out.Line(term.Plain.Span(safetext.File(text)))
	return out.Err()
}

// formatted returns the answer, and its text in the format with secrets put back. With an error, the text
// is as much of the answer as arrived.
func (a Asker) formatted(ctx context.Context, question message.Message) (research.Answer, string, error) {
	switch {
	case a.Format.Schema != nil:
		a.Conversation.Schema = a.Format.Schema.Source
	case a.Format.Code:
		const order = "Put the code that is asked for in one fenced code block. Only the first block is used."
		system := &a.Conversation.System
		system.Text = message.Instructions{Text: order}.After(system.Text).Text
	}
	answer, err := a.turn(ctx, question, nil)
	if err == nil && a.Format.Schema != nil {
		answer, err = a.mended(ctx, answer)
	}
	text := a.Agent.Masker.Restore(answer.Text)
	err = cmp.Or(err, a.checkRestored(answer))
	switch {
	case err != nil:
	case a.Format.Schema != nil:
		text = a.jsonIn(answer)
	case a.Format.Code:
		text, err = firstBlock(text)
	}
	return answer, text, err
}

// mended gives the model one chance to correct an answer that does not match the schema.
func (a Asker) mended(ctx context.Context, first research.Answer) (research.Answer, error) {
	fault := a.Format.Schema.Check(a.jsonIn(first))
	if fault == nil {
		return first, nil
	}
	a.Display.Streams.Notice("the answer does not match the schema, so the model is asked to mend it")
	order := fmt.Sprintf("That does not match the schema: %s\nReply with the corrected JSON alone.", brief(fault))
	second, err := a.turn(ctx, message.FromNacre(order), nil)
	second.Usage = second.Usage.Add(first.Usage)
	second.Elapsed += first.Elapsed
	second.ToolUses = append(first.ToolUses, second.ToolUses...)
	if err != nil {
		return second, err
	}
	if fault := a.Format.Schema.Check(a.jsonIn(second)); fault != nil {
		err = problem.WithHint(errors.New("the answer still does not match the schema: "+brief(fault)),
			hint.Format("`nacre sessions show last` has it; try another model with %s", hint.ChooseModel{}))
	}
	return second, err
}

// brief shortens the validator's error, which quotes the value at fault however long that is.
func brief(fault error) string {
	const kept = 300
	text := []rune(fault.Error())
	if len(text) <= 2*kept {
		return string(text)
	}
	return string(text[:kept]) + " … " + string(text[len(text)-kept:])
}

// jsonIn returns the last reply, or the first block of code in it if the reply as a whole is not JSON.
func (a Asker) jsonIn(answer research.Answer) string {
	text := a.Agent.Masker.Restore(answer.Messages[len(answer.Messages)-1].Text())
	if !jsontext.Value(text).IsValid() {
		text, _ = firstBlock(text)
	}
	return strings.TrimSpace(text)
}

// firstBlock returns text itself with an error.
func firstBlock(text string) (string, error) {
	blocks := markdown.CodeBlocks(text)
	const advice = "`nacre sessions show last` has the answer"
	switch {
	case len(blocks) == 0:
		return text, problem.WithHint(fmt.Errorf("the answer has no block of code: %.200s", text), advice)
	case !blocks[0].Closed:
		return text, problem.WithHint(errors.New("the answer ends inside its block of code"), advice)
	}
	return blocks[0].Code, nil
}
