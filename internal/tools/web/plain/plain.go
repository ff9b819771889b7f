// Package plain gets plain text out of what pages and services send.
package plain

import (
	"strings"

	"golang.org/x/net/html"
)

// Line returns text as valid UTF-8 on one line, with each run of white space as one space.
func Line(text string) string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(text, "\uFFFD")), " ")
}

// Attribute returns the value of an element's attribute, or "".
func Attribute(element *html.Node, key string) string {
	for _, attribute := range element.Attr {
		if attribute.Key == key {
			return attribute.Val
		}
	}
	return ""
}
