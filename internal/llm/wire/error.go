package wire

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// ErrCut reports a stream that stopped without the service's mark of completion.
var ErrCut = errors.New("the connection ended before the answer was complete")

// Error is a failure that the service itself reported.
type Error struct {
	Status     int // the HTTP status, or for an error inside a stream the one it names, or 0
	Message    string
	Codes      []string // the machine-readable names that came with it
	Param      string
	RetryAfter time.Duration
	retry      string // the x-should-retry header
}

func (e *Error) Error() string {
	if e.Status == 0 {
		return e.Message
	}
	return fmt.Sprintf("%s (HTTP %d)", e.Message, e.Status)
}

func (e *Error) says(phrases ...string) bool {
	return containsAny(strings.ToLower(e.Message), phrases...)
}

func (e *Error) coded(codes ...string) bool {
	return slices.ContainsFunc(codes, func(code string) bool { return slices.Contains(e.Codes, code) })
}

// BadKey reports whether the service rejected the credentials.
func (e *Error) BadKey() bool {
	return e.Status == http.StatusUnauthorized || e.coded("API_KEY_INVALID") ||
		(e.Status == http.StatusForbidden && e.says("key", "auth", "token"))
}

// TooLong reports whether the request did not fit the model's window.
func (e *Error) TooLong() bool {
	return e.coded("context_length_exceeded", "exceed_context_size_error") ||
		e.says("prompt is too long", "prompt too long", "maximum context length", "context size",
			"exceeds the context length", "exceeds the context window", "exceeds the maximum number of tokens")
}

// TooLarge reports whether the request is over a limit on its bytes, or over all the tokens allowed in a minute.
func (e *Error) TooLarge() bool {
	return e.Status == http.StatusRequestEntityTooLarge || e.says("request too large", "string too long")
}

// NoSuchModel reports whether the model is unknown or retired. A bare 404 counts, although a wrong
// base URL gives one too.
func (e *Error) NoSuchModel() bool {
	return e.Status == http.StatusNotFound || e.Status == http.StatusGone ||
		e.coded("model_not_found", "model_decommissioned", "model_not_available", "MODEL_NOT_FOUND", "5007", "5028") ||
		(e.says("model") && e.says("not found", "does not exist", "not a valid model", "invalid model", "no such model",
			"unknown model", "decommissioned", "has been deprecated", "no longer available"))
}

// OutOfCredit reports whether an allowance is spent, so that waiting a little would not help.
func (e *Error) OutOfCredit() bool {
	return e.Status == http.StatusPaymentRequired || e.coded("insufficient_quota", "3036") || e.says("credit balance")
}

// ToolsExcludeReasoning reports whether the model takes tools or reasons, but not both in this protocol.
func (e *Error) ToolsExcludeReasoning() bool {
	return e.Status == http.StatusBadRequest && e.says("tools with reasoning")
}

// Codes for a stream that a protocol has found to fail.
const (
	CodeBotchedCall = "tool_use_failed"
	CodeBlocked     = "prompt_blocked"
)

// BotchedCall reports whether the model wrote a tool call that the service could not read.
func (e *Error) BotchedCall() bool { return e.coded(CodeBotchedCall) }

// Blocked reports whether the service's filter would not let the model see the request.
func (e *Error) Blocked() bool { return e.coded(CodeBlocked, "content_filter") }

// Transient reports whether the same request may succeed shortly.
func (e *Error) Transient() bool {
	switch {
	case e.retry != "":
		return e.retry == "true"
	case e.OutOfCredit(), e.TooLong(), e.TooLarge():
		return false
	case e.says("--jinja", "not supported", "unknown format", "more system memory"):
		return false // llama.cpp and Ollama report permanent faults as 500
	case e.coded("overloaded_error", "api_error", "server_error", "rate_limit_error") && e.Status == 0:
		return true
	case e.BotchedCall(), e.coded("rate_limit_exceeded") && e.Status == 0:
		return true
	}
	return e.Status >= http.StatusInternalServerError ||
		slices.Contains([]int{http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}, e.Status)
}

// Rejects reports whether err finds fault with what the request holds, rather than with the key,
// the model or the moment.
func Rejects(err error) bool {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return errors.Is(err, errTooLong)
	}
	if e.TooLong() || e.Blocked() {
		return true
	}
	if e.Transient() {
		return false
	}
	malformed := e.Status == http.StatusBadRequest || e.Status == http.StatusRequestEntityTooLarge ||
		e.Status == http.StatusUnprocessableEntity
	hasOtherCause := e.BadKey() || e.NoSuchModel() || e.OutOfCredit()
	return e.says("image", "multimodal") || (malformed && !hasOtherCause)
}
