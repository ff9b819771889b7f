package display

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/safetext"
	"nacre/internal/term"
)

// showMembers shows each member of a valid object or array, under a name such as edits[0].old. Nothing is left out,
// and what would be invisible is escaped.
func showMembers(out *term.Output, name string, container jsontext.Value) {
	decoder := jsontext.NewDecoder(bytes.NewReader(container))
	_, err := decoder.ReadToken()
	for i := 0; err == nil && !strings.ContainsRune("]}", rune(decoder.PeekKind())); i++ {
		member := fmt.Sprintf("%s[%d]", name, i)
		if container.Kind() == '{' {
			key, _ := decoder.ReadToken()
			member = name + "." + key.String()
			if name == "" {
				member = key.String()
			}
		}
		var value jsontext.Value
		value, err = decoder.ReadValue()
		showValue(out, member, value.Clone())
	}
}

// showValue puts text of several lines behind a bar, so that none of them can pass for another argument.
func showValue(out *term.Output, name string, value jsontext.Value) {
	const longestJSON = 60
	label := term.Dim.Span(safetext.Name("  " + name + ":"))
	_ = value.Format(jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true)) // it is valid
	text, notText := jsontext.AppendUnquote(nil, value)
	isContainer := value.Kind() == '{' || value.Kind() == '['
	switch {
	case isContainer && (len(value) > longestJSON || bytes.Contains(value, []byte(`\n`))):
		showMembers(out, name, value)
	case notText == nil && bytes.ContainsRune(text, '\n'):
		out.Line(label)
		for line := range strings.Lines(string(text)) {
			out.Line(term.Dim.Text("  │ "), term.Plain.Span(safetext.Exact(strings.TrimSuffix(line, "\n"))))
		}
	case notText == nil && len(text) > 0 && len(bytes.TrimSpace(text)) == len(text):
		out.Line(label, term.Gap(1), term.Plain.Span(safetext.Exact(string(text))))
	default: // which keeps the quotes that show where blank text ends
		out.Line(label, term.Gap(1), term.Plain.Span(safetext.Exact(string(value))))
	}
}
