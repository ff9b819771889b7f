package wire

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/lazy"
	"nacre/internal/message"
)

// ErrCallAsText is the failure of a reply in which the server left a tool call that cannot be read.
var ErrCallAsText = errors.New("the model tried to call a tool, but the server left the call as text")

// callMarkers are what model families begin a tool call with. A server that lacks the family's parser
// leaves them in the answer.
var callMarkers = []string{
	"<tool_call>", // Hermes, Qwen, GLM
	"<tool_calls>", "<function_calls>", "<function=", "<|tool_call|>", "<|tool_call>", "<TOOLCALL>",
	"[TOOL_CALLS]",                    // Mistral
	"<|python_tag|>",                  // Llama
	"<｜tool▁calls▁begin｜>", "<｜DSML｜", // DeepSeek
	"<|tool_calls_section_begin|>", // Kimi
	"<minimax:tool_call>", "<seed:tool_call>", "<|START_ACTION|>",
}

// callSpotter holds back an answer from where a tool call may begin: at a marker outside code, or at a brace
// that opens the answer.
type callSpotter struct {
	held    []byte
	holding bool // held begins with a whole marker, and not just the start of one
	begun   bool // some of the answer that is not white space has been passed on
	midLine bool
	inCode  bool
	last    byte
}

// write takes the next text, and returns what can be shown.
func (s *callSpotter) write(text string) string {
	if s.holding {
		s.held = append(s.held, text...)
		return ""
	}
	text = string(s.held) + text
	s.held = s.held[:0]
	for at, char := range []byte(text) {
		mayBeMarker := (char == '<' || char == '[') && !s.inCode
		if mayBeMarker || (char == '{' && !s.begun) {
			rest := text[at:]
			s.holding = char == '{' || startsWithMarker(rest)
			isStart := func(marker string) bool { return strings.HasPrefix(marker, rest) }
			if s.holding || slices.ContainsFunc(callMarkers, isStart) {
				s.held = append(s.held, rest...)
				return text[:at]
			}
		}
		s.pass(char)
	}
	return text
}

func startsWithMarker(text string) bool {
	return slices.ContainsFunc(callMarkers, func(marker string) bool { return strings.HasPrefix(text, marker) })
}

func (s *callSpotter) pass(char byte) {
	if char == '`' && s.last != '`' {
		s.inCode = !s.inCode
	}
	s.last = char
	if char == '\n' {
		s.midLine = false
	} else if char > ' ' {
		s.midLine = true
		s.begun = true
	}
}

// close decides what the held text was: calls, more of the answer, or both.
func (s *callSpotter) close(tools []message.ToolSpec) (calls []message.Call, answer string, err error) {
	held := string(s.held)
	if !s.holding || EndsReasoning(held) { // then it was a draft
		return nil, held, nil
	}
	calls, rest := parseCalls(held, tools)
	isUnknown := func(call message.Call) bool { return findTool(tools, call.Name).Name == "" }
	isBare := held[0] == '{'
	switch {
	case len(calls) == 0 && (isBare || !opensCall().MatchString(held)):
		return nil, held, nil
	case len(calls) == 0, startsWithMarker(rest):
		return nil, "", ErrCallAsText
	case isBare && slices.ContainsFunc(calls, isUnknown), rest != "" && (isBare || s.midLine):
		return nil, held, nil // the answer is about calls
	}
	return calls, rest, nil
}

var (
	// opensCall matches a marker that is followed by markup or a function's name, and not by a sentence.
	opensCall = lazy.Regexp(`^(?:<[^>]*>|\[\w+\])(?:\s*[{<\[]|\s*[\w.:-]+\s*[({<\[]|\s*$)`)
	// wrapping matches what only opens or closes calls.
	wrapping = lazy.Regexp(`^(?:[\s;,]|</?(?:seed:)?tool_calls?>|</?TOOLCALL>|</function>|\[TOOL_CALLS\]|` +
		`<\|(?:tool_call|python_tag|eom_id|eot_id)\|>)*`)
	// nameFirst matches the forms in which the arguments come after the name.
	nameFirst = lazy.Regexp(`^(?:<function=([\w.-]+)>|([\w.-]+)(?:\[ARGS\]|\s*<arg_key>|\{))\s*`)
	argument  = lazy.Regexp(`(?s)^\s*(?:<parameter=([^>]+)>\n?(.*?)\n?</parameter>|` +
		`<arg_key>(.*?)</arg_key>\s*<arg_value>(.*?)</arg_value>)`)
)

// parseCalls reads the calls that text begins with. Its rest begins with a marker if a further one is unreadable.
func parseCalls(text string, tools []message.ToolSpec) (calls []message.Call, rest string) {
	for {
		opening := wrapping().FindString(text)
		more, after := parseCall(text[len(opening):], tools)
		if more == nil {
			if at, _ := indexAny(opening, callMarkers); at >= 0 {
				return calls, text[at:]
			}
			return calls, text[len(opening):]
		}
		calls = append(calls, more...)
		text = after
	}
}

// parseCall reads one call, or one JSON list of them, from the start of text.
func parseCall(text string, tools []message.ToolSpec) (calls []message.Call, rest string) {
	named := nameFirst().FindStringSubmatch(text)
	if named == nil {
		value, rest := cutJSON(text)
		return callsIn(value), rest
	}
	name := named[1] + named[2]
	rest = strings.TrimPrefix(strings.TrimPrefix(text, "<function="), name)
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, ">"), "[ARGS]")
	if value, after := cutJSON(rest); value.Kind() == '{' {
		return []message.Call{{Name: name, Arguments: string(value)}}, after
	}
	properties := ParseObject(ParseObject(findTool(tools, name).Parameters).Get("properties"))
	var arguments Object
	for found := argument().FindStringSubmatch(rest); found != nil; found = argument().FindStringSubmatch(rest) {
		key, value := found[1]+found[3], jsontext.Value(found[2]+found[4])
		if string(ParseObject(properties.Get(key)).Get("type")) == `"string"` || !value.IsValid() {
			value = Encode(string(value))
		}
		arguments = append(arguments, Member{key, value})
		rest = rest[len(found[0]):]
	}
	if !strings.HasPrefix(strings.TrimSpace(rest), "</") { // it was cut, or is in some other form
		return nil, text
	}
	return []message.Call{{Name: name, Arguments: string(Encode(arguments))}}, rest
}

// cutJSON returns the JSON value that text begins with, or nil.
func cutJSON(text string) (value jsontext.Value, rest string) {
	decoder := jsontext.NewDecoder(bytes.NewBufferString(text), lenient)
	value, err := decoder.ReadValue()
	if err != nil {
		return nil, text
	}
	return value, text[decoder.InputOffset():]
}

// callsIn returns the calls in an object with a name and arguments, or in a list of nothing else.
func callsIn(value jsontext.Value) []message.Call {
	if value.Kind() == '{' {
		value = slices.Concat([]byte("["), value, []byte("]"))
	}
	listed, _ := Decode[[]struct {
		Name       string `json:"name"`
		Arguments  Scalar `json:"arguments"`
		Parameters Scalar `json:"parameters"`
	}](value)
	var calls []message.Call
	for _, call := range listed {
		if call.Name == "" || (call.Arguments == "") == (call.Parameters == "") {
			return nil
		}
		calls = append(calls, message.Call{Name: call.Name, Arguments: string(call.Arguments + call.Parameters)})
	}
	return calls
}

func findTool(tools []message.ToolSpec, name string) message.ToolSpec {
	if at := slices.IndexFunc(tools, func(tool message.ToolSpec) bool { return tool.Name == name }); at >= 0 {
		return tools[at]
	}
	return message.ToolSpec{}
}
