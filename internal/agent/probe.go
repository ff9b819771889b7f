package agent

import (
	"context"

	"nacre/internal/llm"
	"nacre/internal/message"
)

// Probe checks that the model answers. It sends a fixed phrase and none of the user's text, so
// there is nothing to mask or to record.
func (a *Agent) Probe(ctx context.Context) error {
	prompt := llm.Prompt{Messages: []message.Message{message.FromUser("Reply with the word OK.")}}
	_, err := a.stream(ctx, prompt, func(message.Part) error { return nil }, func(string) {})
	return err
}
