package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"nacre/internal/llm"
	"nacre/internal/message"
)

// request makes one request, whose reply the caller must keep.
func (t *turn) request(ctx context.Context, listener Listener) (message.Reply, error) {
	pieces := relay{agent: t.agent, listener: listener}
	for {
		if err := t.prepare(ctx); err != nil {
			return unanswered(ctx), err
		}
		prompt := t.prompt(ctx)
		reply, err := t.agent.stream(ctx, prompt, pieces.pass, listener.Notice)
		if errors.Is(err, llm.ErrNoTools) {
			t.reading.isRefused = true
			continue
		}
		if len(reply.Message.Parts) == 0 && t.tighten(prompt, err) {
			if !t.mayReadmit() {
				continue
			}
			if err = t.readmit(ctx); err == nil {
				continue
			}
		}
		err = cmp.Or(err, pieces.flush())
		reply.Message = t.agent.outgoing(reply.Message)
		return reply, err
	}
}

// prepare does what may take long before a request: it summarises older turns, and finds passages.
func (t *turn) prepare(ctx context.Context) error {
	err := t.equip(ctx)
	if err == nil && t.compactIfFull(ctx) {
		err = t.equip(ctx) // attachments may have gone with those turns
	}
	return err
}

// unanswered is the reply to a request that could not be made.
func unanswered(ctx context.Context) message.Reply {
	reply := message.Reply{Message: message.Message{Role: message.Assistant}, Finish: message.Failed}
	if ctx.Err() != nil {
		reply.Finish = message.Interrupted
	}
	return reply
}

// prompt returns as much of the conversation as the model has room for.
func (t *turn) prompt(ctx context.Context) llm.Prompt {
	// All is masked afresh: an earlier message may hold a value that has since turned out to be a secret.
	// That comes before any result is shortened, which could leave half of one.
	prompt := llm.Prompt{System: t.agent.Masker.Outgoing(t.conversation.System.Text), Tools: t.Tools.Specs()}
	prompt.NeedsTools = t.reading.scope != nil && t.reading.passages == ""
	prompt.Sampling = t.conversation.Sampling
	prompt.Schema = t.agent.outgoingSchema(t.conversation.Schema)
	for _, m := range t.fit(ctx) {
		prompt.Messages = append(prompt.Messages, t.agent.outgoing(m))
	}
	if t.Task != nil {
		prompt.Messages = t.squeeze(ctx, prompt)
	}
	t.shorten(ctx, prompt)
	if t.isOutOfRounds() {
		demandAnswer(&prompt.Messages[len(prompt.Messages)-1])
	}
	return prompt
}

// demandAnswer adds to the last result in m, if it has any. Changing the tools or the system prompt
// instead, in the middle of a loop, would void the model's signed reasoning.
func demandAnswer(m *message.Message) {
	const demand = "\n\n[No more tool calls are allowed in this turn. Answer now with what you have.]"
	if results := m.Results(); len(results) > 0 {
		setResultText(m, len(m.Parts)-1, results[len(results)-1].Text+demand)
	}
}

// setResultText changes the result in one part of m, and leaves every copy of m as it was.
func setResultText(m *message.Message, part int, text string) {
	result := *m.Parts[part].Result
	result.Text = text
	m.Parts = slices.Clone(m.Parts)
	m.Parts[part].Result = &result
}
