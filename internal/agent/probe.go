package agent

import (
	"context"

	"nacre/internal/llm"
	"nacre/internal/message"
)

// Probe checks that client's model answers. It sends a fixed phrase and none of the user's text, so
// there is nothing to mask or to record.
func Probe(ctx context.Context, client *llm.Client) error {
	prompt := llm.Prompt{Messages: []message.Message{message.FromUser("Reply with the word OK.")}}
	_, err := client.Stream(ctx, prompt, func(message.Part) error { return nil }, func(string) {})
	return err
}
