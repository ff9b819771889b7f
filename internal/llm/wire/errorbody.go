package wire

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/network"
)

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
	return errorEvent(field)
}

// errorEvent returns the error for data that a stream has marked as one, whether it is JSON or plain text.
func errorEvent(data jsontext.Value) *Error {
	failure := parseError(data)
	if !data.IsValid() {
		failure.Message = cmp.Or(failure.Message, shorten(string(data)))
	}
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
	failure.RetryAfter = cmp.Or(network.RetryAfter(response.Header), failure.RetryAfter)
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
