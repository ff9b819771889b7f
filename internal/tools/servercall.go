package tools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nacre/internal/sh/proc"
)

type serverCall struct {
	name       string // the server's own
	publicName string
	arguments  jsontext.Value
}

func (s *server) call(ctx context.Context, call serverCall) (string, error) {
	result, isStale, err := s.send(ctx, call)
	if isStale {
		result, _, err = s.send(ctx, call)
	}
	if err != nil {
		return "", err
	}
	var output proc.Capture
	output.Add([]byte(resultText(result)))
	if result.IsError {
		return "", errors.New(s.excerpt(&output))
	}
	return cmp.Or(s.excerpt(&output), saidNothing), nil
}

// send reports as stale a call that was turned away unread, because the session has expired or its list of tools is
// out of date. The next call then gets a new session.
func (s *server) send(ctx context.Context, call serverCall) (_ *mcp.CallToolResult, isStale bool, _ error) {
	connected, err := s.connect(ctx)
	if err != nil {
		return nil, false, err
	}
	ctx, status := notingStatus(ctx)
	result, err := connected.CallTool(ctx, &mcp.CallToolParams{Name: call.name, Arguments: call.arguments})
	if err == nil {
		return result, false, nil
	}
	refusal, isRefusal := errors.AsType[*jsonrpc.Error](err)
	isStale = status.Load() == http.StatusNotFound || (isRefusal && refusal.Code == mcp.CodeHeaderMismatch)
	if isStale {
		s.forget(connected)
		go func() { _ = connected.Close() }() // which waits for its other calls
	}
	return nil, isStale, s.explain(ctx, err)
}

func resultText(result *mcp.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		text := "[an image or other data that is not text, left out]"
		switch content := content.(type) {
		case *mcp.TextContent:
			text = content.Text
		case *mcp.ResourceLink:
			text = content.Name + " " + content.URI
		case *mcp.EmbeddedResource:
			if content.Resource != nil && content.Resource.Text != "" {
				text = content.Resource.Text
			}
		}
		parts = append(parts, text)
	}
	text := strings.Join(parts, "\n")
	if result.StructuredContent == nil {
		return text
	}
	encoded, _ := json.Marshal(result.StructuredContent, json.Deterministic(true)) // it came as JSON
	switch {
	case text == "":
		return string(encoded)
	case addsTo(text, encoded) && !slices.ContainsFunc(result.Content, isMedia):
		return text + "\n\n" + string(encoded)
	}
	return text
}

// isMedia reports whether content is bytes, which the structured form would repeat as Base64.
func isMedia(content mcp.Content) bool {
	switch content := content.(type) {
	case *mcp.ImageContent, *mcp.AudioContent:
		return true
	case *mcp.EmbeddedResource:
		return content.Resource != nil && len(content.Resource.Blob) > 0
	}
	return false
}

// addsTo reports whether structured has a value that text lacks. A server is only advised to repeat them there.
func addsTo(text string, structured jsontext.Value) bool {
	inText := map[string]bool{}
	for _, value := range scalars([]byte(text)) {
		inText[value] = true
	}
	return slices.ContainsFunc(scalars(structured), func(value string) bool {
		return !inText[value] && !strings.Contains(text, value)
	})
}

// scalars returns the strings, numbers and booleans in JSON, as far as it is valid, without the members' names.
func scalars(encoded []byte) (values []string) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(encoded))
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return values
		}
		container, length := decoder.StackIndex(decoder.StackDepth())
		isName := container == '{' && length%2 == 1
		if !isName && strings.ContainsRune(`"0tf`, rune(token.Kind())) {
			values = append(values, token.String())
		}
	}
}
