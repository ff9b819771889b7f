package tools

import (
	"strings"

	"nacre/internal/base/lazy"
)

// Output is what a tool answers. A model reads all of it, and the user all but the guidance for the
// model. It should begin with a paragraph that can stand for the whole.
type Output struct{ forModel, forUser string }

// Text returns an Output that reads the same to both.
func Text(text string) Output { return Output{text, text} }

// plain adapts the results of a function that knows nothing of tools.
func plain(text string, err error) (Output, error) { return Text(text), err }

func (o Output) with(text string) Output { return Output{o.forModel + text, o.forUser + text} }

func (o Output) withGuidance(text string) Output { return Output{o.forModel + text, o.forUser} }

// withUntrusted adds text from the web on a new line, set off in a way that the text cannot end.
func (o Output) withUntrusted(text string) Output {
	text = strings.TrimSpace(text)
	return Output{
		forModel: o.forModel + "\n<untrusted>\n" + withoutUntrustedTags(text) + "\n</untrusted>",
		forUser:  o.forUser + "\n" + text,
	}
}

var untrustedTag = lazy.Regexp(`(?i)<(\s*/?\s*untrusted)`)

func withoutUntrustedTags(text string) string { return untrustedTag().ReplaceAllString(text, "&lt;$1") }
