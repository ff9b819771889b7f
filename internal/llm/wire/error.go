package wire

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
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

// errorBody is the union of every service's error shape. Some wrap it in "error", some do not.
type errorBody struct {
	Error    jsontext.Value `json:"error"`
	Errors   []errorBody    `json:"errors"`
	Message  Scalar         `json:"message"`
	Detail   Scalar         `json:"detail"`
	Title    Scalar         `json:"title"`
	Type     Scalar         `json:"type"`
	Code     Scalar         `json:"code"`
	Reason   Scalar         `json:"reason"`
	Param    Scalar         `json:"param"`
	Metadata struct {
		Raw Scalar `json:"raw"`
	} `json:"metadata"`
	Details []struct {
		Reason     string `json:"reason"`
		RetryDelay string `json:"retryDelay"`
	} `json:"details"`
}

// StreamError returns the error that an event's "error" field holds, or nil if it holds none.
func StreamError(field jsontext.Value) error {
	if len(field) == 0 || field.Kind() == 'n' {
		return nil
	}
	failure := parseError(field)
	failure.Message = cmp.Or(failure.Message, "the service reported an error without a message")
	for _, code := range failure.Codes {
		if status, err := strconv.Atoi(code); err == nil && status >= 400 && status < 600 {
			failure.Status = status
		}
	}
	return failure
}

func responseError(response *http.Response, body []byte) *Error {
	failure := parseError(body)
	if text := strings.TrimSpace(string(body)); failure.Message == "" && text != "{}" && !strings.Contains(text, "<") {
		failure.Message = shorten(text)
	}
	failure.Status = response.StatusCode
	failure.Message = cmp.Or(failure.Message, http.StatusText(response.StatusCode), "the request failed")
	failure.RetryAfter = cmp.Or(retryAfter(response.Header), failure.RetryAfter)
	failure.retry = response.Header.Get("X-Should-Retry")
	return failure
}

// parseError reads what it can. The result has no Message if data is not an error body.
func parseError(data jsontext.Value) *Error {
	switch data.Kind() {
	case '"':
		text, _ := Decode[string](data)
		return &Error{Message: shorten(text)}
	case '[':
		if list, _ := Decode[[]jsontext.Value](data); len(list) > 0 {
			return parseError(list[0])
		}
	}
	body, _ := Decode[errorBody](data) // a field of an unexpected type still leaves those before it
	if kind := body.Error.Kind(); kind == '{' || (kind == '"' && body.Message == "") {
		return parseError(body.Error)
	}
	if len(body.Errors) > 0 {
		body = body.Errors[0]
	}
	failure := &Error{
		Message: string(cmp.Or(body.Message, body.Detail, body.Title)),
		Codes:   []string{string(body.Type), string(body.Code), string(body.Reason)},
		Param:   string(body.Param),
	}
	if raw := string(body.Metadata.Raw); raw != "" {
		failure.Message += ": " + cmp.Or(parseError([]byte(raw)).Message, raw)
	}
	failure.Message = shorten(failure.Message)
	for _, detail := range body.Details {
		failure.Codes = append(failure.Codes, detail.Reason)
		if delay, err := time.ParseDuration(detail.RetryDelay); err == nil {
			failure.RetryAfter = delay
		}
	}
	return failure
}

// shorten puts text on one line and cuts it between words, so that an echoed key is either whole,
// and can be masked, or absent.
func shorten(text string) string {
	const longest = 600
	text = strings.Join(strings.Fields(text), " ")
	if len(text) <= longest {
		return text
	}
	return text[:strings.LastIndex(text[:longest], " ")+1] + "…"
}

func retryAfter(header http.Header) time.Duration {
	if wait, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return wait
	}
	value := header.Get("Retry-After")
	if wait, err := time.ParseDuration(value + "s"); err == nil {
		return wait
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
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
		e.says("prompt is too long", "prompt too long", "maximum context length", "context size", "exceeds the context length",
			"exceeds the context window", "exceeds the maximum number of tokens")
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

// Transient reports whether the same request may succeed shortly.
func (e *Error) Transient() bool {
	switch {
	case e.retry != "":
		return e.retry == "true"
	case e.OutOfCredit(), e.TooLong(), e.says("--jinja", "not supported", "unknown format", "more system memory"):
		return false // llama.cpp and Ollama report permanent faults as 500
	case e.coded("overloaded_error", "api_error", "server_error", "rate_limit_error") && e.Status == 0, e.coded("tool_use_failed"):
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
	malformed := slices.Contains([]int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}, e.Status)
	return e.TooLong() || e.says("image", "multimodal") && !e.Transient() ||
		(malformed && !e.BadKey() && !e.NoSuchModel() && !e.OutOfCredit() && !e.Transient())
}
