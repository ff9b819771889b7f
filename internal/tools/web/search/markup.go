package search

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"nacre/internal/base/lazy"
	"nacre/internal/tools/web/plain"
)

var nothingFound = lazy.Regexp(`(?i)\bno (more )?results\b|did not match any|couldn.t find any results`)

// layout names the classes that mark the parts of a page of results.
type layout struct {
	links, snippets, adverts []string
}

// hits pairs each result link with the first snippet after it. A snippet counts only inside the
// link's box of class "result", where it has one, so that a result without one borrows no other text.
func (l layout) hits(page *html.Node) []Hit {
	var hits []Hit
	var box *html.Node // around the last link, while that still lacks a snippet
	for node := range page.Descendants() {
		isLink := node.Data == "a" && hasClass(node, l.links...)
		switch {
		case !isLink && !hasClass(node, l.snippets...):
		case enclosing(node, l.adverts...) != nil:
			box = nil
		case isLink:
			title := find(node, func(n *html.Node) bool { return n.Data == "h2" })
			if title == nil {
				title = node
			}
			hits = append(hits, Hit{URL: plain.Attribute(node, "href"), Title: textOf(title)})
			box = cmp.Or(enclosing(node, "result"), page)
		case slices.Contains(slices.Collect(node.Ancestors()), box):
			hits[len(hits)-1].Snippet, box = textOf(node), nil
		}
	}
	return hits
}

// saysNothingFound reports whether a page without results explains that nothing matched.
func saysNothingFound(page *html.Node) bool {
	return find(page, func(n *html.Node) bool {
		saysSo := n.Data == "body" && nothingFound().MatchString(textOf(n))
		return saysSo || hasClass(n, "no-results", "result--no-result")
	}) != nil
}

// parse returns an empty document for markup that is nested too deeply to read.
func parse(markup string) *html.Node {
	page, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		return &html.Node{Type: html.DocumentNode}
	}
	return page
}

// find returns the first element under root that matches, or nil.
func find(root *html.Node, matches func(*html.Node) bool) *html.Node {
	for node := range root.Descendants() {
		if node.Type == html.ElementNode && matches(node) {
			return node
		}
	}
	return nil
}

// enclosing returns the nearest element around node that has one of classes, or nil.
func enclosing(node *html.Node, classes ...string) *html.Node {
	for outer := range node.Ancestors() {
		if hasClass(outer, classes...) {
			return outer
		}
	}
	return nil
}

func hasClass(node *html.Node, anyOf ...string) bool {
	for class := range strings.FieldsSeq(plain.Attribute(node, "class")) {
		if slices.Contains(anyOf, class) {
			return true
		}
	}
	return false
}

// textOf returns the text that a reader sees in root, on one line.
func textOf(root *html.Node) string {
	var text strings.Builder
	for node := range root.Descendants() {
		switch {
		case node.Type == html.ElementNode && node.Data == "br":
			text.WriteByte(' ')
		case node.Type == html.TextNode && !slices.Contains([]string{"style", "script", "noscript"}, node.Parent.Data):
			text.WriteString(node.Data)
		}
	}
	return plain.Line(text.String())
}
