package agent

import (
	"context"
	"fmt"
	"slices"

	"nacre/internal/base/amount"
	"nacre/internal/message"
	"nacre/internal/session"
	"nacre/internal/session/ledger"
	"nacre/internal/tools/files"
)

// These are numbers of tokens, as message.EstimateTokens counts them.
const (
	// largestWindow is what a request is held to while the model's window is unknown.
	largestWindow = 1_500_000
	// largestOutline keeps an outline cheap, since it goes with every later request.
	largestOutline = 4000
	// leastOutlined is the size below which an outline and its tools would save nothing.
	leastOutlined = 700
)

// Load is the text that is attached to a message.
type Load struct {
	Files int
	// Tokens is the likely count, if it is sent whole.
	Tokens int
	// Fits is set if it can be.
	Fits bool
}

// Weigh returns the load of parts that are to go in the conversation's next message.
func (a *Agent) Weigh(ctx context.Context, conversation *Conversation, parts []message.Part) (load Load) {
	attached := attachmentsIn(parts)
	for _, one := range attached {
		load.Files += max(one.input.Files, 1)
		load.Tokens += likelyTokens(message.TextSize([]message.Message{{Parts: one.parts}}))
	}
	_, outlined := divide(attached, a.roomFor(ctx, attached, tokensOf(conversation.System.Text)))
	load.Fits = len(outlined) == 0
	return load
}

// Quote words a number of input tokens, with what they cost if that is known.
func (a *Agent) Quote(ctx context.Context, tokens int) string {
	rounded := 1
	for rounded*100 < tokens {
		rounded *= 10
	}
	text := "about " + amount.Of((tokens+rounded/2)/rounded*rounded, "token")
	switch price := a.Price(ctx); {
	case price == nil:
		return text + ", cost unknown"
	case price.Input == 0:
		return text + ", free"
	default:
		return text + ", " + amount.Dollars(costOf(ledger.Tokens{Input: tokens}, *price))
	}
}

// attachment is an input with its parts, of which a folder has many.
type attachment struct {
	input  *message.Input
	parts  []message.Part
	tokens int
}

func attachmentsIn(parts []message.Part) (attached []attachment) {
	for _, part := range parts {
		if part.Input == nil {
			continue
		}
		if len(attached) == 0 || attached[len(attached)-1].input != part.Input {
			attached = append(attached, attachment{input: part.Input})
		}
		last := &attached[len(attached)-1]
		last.parts = append(last.parts, part)
		if !part.Input.IsLarge {
			last.tokens += tokensOf(part.Text)
		}
	}
	return attached
}

func sizeOf(attached []attachment) (tokens int, isLarge bool) {
	for _, one := range attached {
		tokens += one.tokens
		isLarge = isLarge || one.input.IsLarge
	}
	return tokens, isLarge
}

// roomFor returns how many tokens attachments may have in a request that has others already.
func (a *Agent) roomFor(ctx context.Context, attached []attachment, others int) int {
	tokens, isLarge := sizeOf(attached)
	if isLarge {
		tokens = largestWindow
	}
	if tokens == 0 {
		return 0
	}
	if budget := a.budget(ctx, tokens+others); budget > 0 {
		return max(budget-others, leastOutlined)
	}
	return largestWindow
}

// divide chooses what to outline. A small file beside a large one, such as notes on a log, is sent whole.
func divide(attached []attachment, room int) (whole, outlined []attachment) {
	const few, small = 8, 20_000
	if tokens, isLarge := sizeOf(attached); tokens <= room && !isLarge {
		return attached, nil
	}
	for _, one := range attached {
		if len(attached) <= few && !one.input.IsLarge && one.tokens <= min(room/2/len(attached), small) {
			whole = append(whole, one)
		} else {
			outlined = append(outlined, one)
		}
	}
	return whole, outlined
}

// admit returns the turn's input with an outline in place of the attachments that do not fit.
func (t *turn) admit(ctx context.Context) (_ message.Message, isOutlined bool, _ error) {
	attached := attachmentsIn(t.input.Parts)
	if len(attached) == 0 {
		return t.input, false, nil
	}
	rest := t.input
	rest.Parts = slices.DeleteFunc(slices.Clone(rest.Parts), func(part message.Part) bool { return part.Input != nil })
	others := message.EstimateTokens(t.conversation.System.Text, t.given.Specs(), []message.Message{rest})
	room := t.agent.roomFor(ctx, attached, others)
	if t.Task != nil && room < largestWindow { // its steps need the rest
		room = max(room*2/3, leastOutlined)
	}
	whole, outlined := divide(attached, room)
	if len(outlined) == 0 {
		return t.input, false, nil
	}
	outline, err := t.outline(ctx, outlined, min(room/4, largestOutline))
	admitted := t.input
	admitted.Parts = []message.Part{outline}
	for _, one := range whole {
		admitted.Parts = append(admitted.Parts, one.parts...)
	}
	admitted.Parts = append(admitted.Parts, rest.Parts...)
	return admitted, true, err
}

// readmit tries a smaller form of an input that the service has just found too long.
func (t *turn) readmit(ctx context.Context) error {
	admitted, isOutlined, err := t.admit(ctx)
	if err != nil || !isOutlined {
		return err
	}
	t.conversation.Messages = message.Rewind(t.conversation.Messages)
	if !t.conversation.aside {
		t.agent.Record.Write(session.Entry{Type: session.Rewind})
	}
	t.agent.Tell(t.conversation, admitted, t.listener.Notice)
	return nil
}

// mayReadmit reports whether the input is the last message, and has attachments that could take less room.
func (t *turn) mayReadmit() bool {
	tokens, isLarge := sizeOf(attachmentsIn(t.input.Parts))
	return t.round == 1 && (isLarge || tokens > leastOutlined)
}

const outlineGuide = "[This is only an outline. To answer, look for what you need with " + files.Searching +
	" and read it with " + files.Reading + ". Cite the path and line of what you rely on, as in name:12.]\n"

// outline returns one part that stands for the attachments, of about that many tokens.
func (t *turn) outline(ctx context.Context, attached []attachment, tokens int) (message.Part, error) {
	inputs := make([]message.Input, len(attached))
	for i, one := range attached {
		inputs[i] = *one.input
		if inputs[i].Path == "" && inputs[i].Spool == nil {
			inputs[i].Text = one.parts[0].Unlabelled()
		}
	}
	text := describe(inputs)
	// An aside is about the request and not the input, and a model without tools is given passages.
	if !t.conversation.aside && t.canRead(ctx) {
		reader := files.Reader{Scope: &files.Attached{Inputs: inputs}, Masker: t.agent.Masker, Tokens: tokens}
		outline, err := reader.Outline(ctx, wordsOf(t.input))
		if err != nil {
			return message.Part{}, err
		}
		const notice = "too much to send whole: %s; the model gets an outline (%s), and can read the rest"
		t.listener.Notice(fmt.Sprintf(notice, text, t.agent.Quote(ctx, likelyTokens(len(outline)))))
		text += "\n" + outline
	}
	part := message.Text(outlineGuide + text).Labelled(namesOf(inputs))
	part.Outlines = inputs
	return part, nil
}

func namesOf(inputs []message.Input) string {
	const mostNamed = 5
	var names []string
	for _, input := range inputs {
		names = append(names, input.Name)
	}
	return amount.List(slices.Compact(names), mostNamed)
}

// describe names inputs, and says how much they hold.
func describe(inputs []message.Input) string {
	var (
		count int
		size  int64
	)
	for _, input := range inputs {
		count += max(input.Files, 1)
		size += input.Size
	}
	if len(inputs) == 1 && !inputs[0].IsFolder() {
		return inputs[0].Name + " (" + amount.Bytes(size) + ")"
	}
	return namesOf(inputs) + " (" + amount.Files(count, size) + ")"
}
