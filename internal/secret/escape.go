package secret

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// needsEscapes reports whether value would mean something else inside a JSON string.
func needsEscapes(value string) bool {
	return strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' })
}

// inJSONString reports whether a string is open at the end of before, as the value of a member or an
// item of a list.
func inJSONString(before string) bool {
	const longestLook = 512
	before = lastOf(before, longestLook)
	line := before[strings.LastIndexByte(before, '\n')+1:]
	opening := strings.LastIndexByte(line, '"')
	if opening < 0 {
		return false
	}
	lead := strings.TrimRight(line[:opening], " ")
	return strings.HasSuffix(lead, `":`) || strings.HasSuffix(lead, `",`) || strings.HasSuffix(lead, "[")
}

// after returns the value as it has to be written after some text. Only one that a model has moved
// into JSON changes: where it was found in JSON, it has its escapes already.
func (s *secret) after(before string) string {
	if s.escaped || s.fromModel || !needsEscapes(s.value) || !inJSONString(before) {
		return s.value
	}
	quoted, _ := jsontext.AppendQuote(nil, s.value) // it mends invalid UTF-8, which JSON cannot hold
	return string(quoted[1 : len(quoted)-1])
}
