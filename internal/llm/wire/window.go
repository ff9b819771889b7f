package wire

import (
	"errors"
	"fmt"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
)

// TooLongHint is the advice for a request that does not fit a model's window.
func TooLongHint() hint.Hint {
	return hint.Format("send less, start a new conversation, or pick a model with a larger window from %s",
		hint.ListModels{})
}

var errTooLong = errors.New("too long")

// LeastTokens is fewer tokens than any real text of the request's size would need, so what it
// rules out is certain. Closer cases are left to the service, which has the tokenizer.
func (r Request) LeastTokens() int {
	const mostBytesPerToken = 8
	return r.TextSize() / mostBytesPerToken
}

// CheckWindow refuses a request that cannot fit a window of that many tokens, where 0 is unknown.
func CheckWindow(request Request, window int) error {
	if window == 0 || request.LeastTokens() <= window {
		return nil
	}
	return problem.WithHint(fmt.Errorf("the request (%d bytes) is %w for the %d-token context window of %s",
		request.TextSize(), errTooLong, window, request.Model), TooLongHint())
}

// WasCut reports whether a server that says it read that many tokens must have dropped part of the
// request, as Ollama does without a word on its imitations of other protocols. The sign is a count
// that is low for the text and exactly the size of a window.
func WasCut(request Request, read int) bool {
	const smallestWindow, usualBytesPerToken = 2048, 4
	return read >= smallestWindow && read&(read-1) == 0 && request.TextSize() > read*(usualBytesPerToken+1)
}
