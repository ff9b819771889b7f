package notation

import (
	"encoding/xml"
	"html"
	"net/url"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
)

// layer is one level of quoting. Layers with the same name are read in the same way.
type layer struct {
	name  string
	write writer
	// read undoes write, and is lenient. It is nil if nothing is escaped.
	read func(written string) string
	// requote, unless it is nil, writes a whole string with quotes of its own choice.
	requote writer
	isShell bool
}

// writer returns false for a value that it cannot write.
type writer func(value string) (written string, possible bool)

// isPlain reports whether value has only characters that no common syntax treats specially inside a word.
func isPlain(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+=.:/@", r)
	})
}

func hasControl(value string) bool { return strings.ContainsFunc(value, unicode.IsControl) }

// plainOnly is for a place whose rules are not known.
func plainOnly() layer {
	return layer{name: "unknown", write: func(value string) (string, bool) { return value, isPlain(value) }}
}

// without is for a place that has no escapes for the characters of special.
func without(special string) layer {
	return layer{name: "without " + special, write: func(value string) (string, bool) {
		return value, !hasControl(value) && !strings.ContainsAny(value, special)
	}}
}

// escapedBy puts escape before itself, and before each character of special.
func escapedBy(escape, special string) layer {
	var adding, removing []string
	for _, character := range strings.Split(escape+special, "") {
		adding = append(adding, character, escape+character)
		removing = append(removing, escape+character, character)
	}
	return layer{
		name:  escape + " before " + special,
		write: func(value string) (string, bool) { return strings.NewReplacer(adding...).Replace(value), true },
		read:  func(written string) string { return strings.NewReplacer(removing...).Replace(written) },
	}
}

// doubled writes quote twice.
func doubled(quote string) layer { return escapedBy(quote, "") }

// unless returns l without the values that refused accepts.
func (l layer) unless(refused func(value string) bool) layer {
	write := l.write
	l.write = func(value string) (string, bool) {
		if refused(value) {
			return "", false
		}
		return write(value)
	}
	return l
}

func containing(parts ...string) func(string) bool {
	return func(value string) bool {
		for _, part := range parts {
			if strings.Contains(value, part) {
				return true
			}
		}
		return false
	}
}

// jsonString has escapes that double quotes also have in YAML, TOML and most programming languages.
func jsonString() layer {
	return layer{
		name: "JSON string",
		write: func(value string) (string, bool) {
			quoted, err := jsontext.AppendQuote(nil, value)
			return string(quoted[1 : len(quoted)-1]), err == nil
		},
		read: func(written string) string {
			value, err := jsontext.AppendUnquote(nil, `"`+written+`"`)
			if err != nil {
				return written
			}
			return string(value)
		},
	}
}

// enclosed writes a value through l, between two of quote.
func enclosed(quote string, l layer) writer {
	return func(value string) (string, bool) {
		written, possible := l.write(value)
		return quote + written + quote, possible
	}
}

func xmlText() layer {
	return layer{name: "XML", read: html.UnescapeString, write: func(value string) (string, bool) {
		var written strings.Builder
		err := xml.EscapeText(&written, []byte(value))
		return written.String(), err == nil && html.UnescapeString(written.String()) == value
	}}
}

func percentEncoded() layer {
	return layer{
		name: "URL",
		// A plus is a space only in a query.
		write: func(value string) (string, bool) {
			return strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), true
		},
		read: func(written string) string {
			value, err := url.PathUnescape(written)
			if err != nil {
				return written
			}
			return value
		},
	}
}

// indented begins each further line of a value with margin.
func indented(margin string) layer {
	return layer{
		name:  "indented by " + margin,
		write: func(value string) (string, bool) { return strings.ReplaceAll(value, "\n", "\n"+margin), true },
		read:  func(written string) string { return strings.ReplaceAll(written, "\n"+margin, "\n") },
	}
}
