package web

import (
	"slices"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"nacre/internal/tools/web/plain"
)

func is(n *html.Node, tags ...atom.Atom) bool {
	return n != nil && n.Type == html.ElementNode && slices.Contains(tags, n.DataAtom)
}

func isText(n *html.Node) bool { return n != nil && n.Type == html.TextNode }

func isBlock(tag atom.Atom) bool {
	switch tag {
	case atom.P, atom.Div, atom.Section, atom.Article, atom.Main, atom.Header, atom.Footer, atom.Aside, atom.Nav,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Ul, atom.Ol, atom.Li, atom.Dl, atom.Dt,
		atom.Dd, atom.Table, atom.Tr, atom.Td, atom.Th, atom.Pre, atom.Blockquote, atom.Figure, atom.Figcaption,
		atom.Form, atom.Details, atom.Summary, atom.Center, atom.Address, atom.Hr, atom.Title:
		return true
	}
	return false
}

// all returns the elements under root that have one of tags.
func all(root *html.Node, tags ...atom.Atom) []*html.Node {
	return matching(root, func(n *html.Node) bool { return is(n, tags...) })
}

func matching(root *html.Node, match func(*html.Node) bool) (found []*html.Node) {
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && match(n) {
			found = append(found, n)
		}
	}
	return found
}

// removeIf removes the elements under root that match, asking about each parent before its children.
func removeIf(root *html.Node, match func(*html.Node) bool) {
	for _, child := range slices.Collect(root.ChildNodes()) {
		if child.Type == html.ElementNode && match(child) {
			root.RemoveChild(child)
		} else {
			removeIf(child, match)
		}
	}
}

func rename(n *html.Node, tag atom.Atom) { n.DataAtom, n.Data = tag, tag.String() }

func setText(n *html.Node, text string) {
	n.FirstChild, n.LastChild = nil, nil
	n.AppendChild(&html.Node{Type: html.TextNode, Data: text})
}

// textOf returns the text under n as it was written, with each block on lines of its own.
func textOf(n *html.Node) string {
	var text []byte
	endLine := func(n *html.Node) {
		if isBlock(n.DataAtom) && len(text) > 0 && text[len(text)-1] != '\n' {
			text = append(text, '\n')
		}
	}
	var visit func(*html.Node)
	visit = func(n *html.Node) {
		if n.Type == html.TextNode {
			text = append(text, n.Data...)
		} else if is(n, atom.Br) {
			text = append(text, '\n')
		}
		endLine(n)
		for child := range n.ChildNodes() {
			visit(child)
		}
		endLine(n)
	}
	visit(n)
	return string(text)
}

// size is how much an element holds. Text is counted without white space, and a character of a script
// without spaces counts as a short word.
type size struct {
	text, linked int
	code         int  // the text in code blocks
	blocks       int  // the block elements inside
	landmark     bool // it is or holds the page's main heading or content
}

// prose is the text that is not in links.
func (s size) prose() int { return s.text - s.linked }

// hasMuchOf reports whether s has over two fifths of the prose of whole.
func (s size) hasMuchOf(whole size) bool { return s.prose()*5 > whole.prose()*2 }

type sizes map[*html.Node]size

// measure returns the size of root and of every element under it.
func measure(root *html.Node) sizes {
	measured := sizes{}
	measured.add(root)
	return measured
}

func (m sizes) add(n *html.Node) (s size) {
	if n.Type == html.TextNode {
		return size{text: weight(n.Data)}
	}
	for child := range n.ChildNodes() {
		c := m.add(child)
		s.text += c.text
		s.linked += c.linked
		s.code += c.code
		s.blocks += c.blocks
		s.landmark = s.landmark || c.landmark
		if isBlock(child.DataAtom) {
			s.blocks++
		}
	}
	switch {
	case is(n, atom.A) && plain.Attribute(n, "href") != "":
		s.linked = s.text
	case is(n, atom.Pre):
		s.code = s.text
	case is(n, atom.H1) || isMain(n) || plain.Attribute(n, "itemprop") == "articleBody":
		s.landmark = true
	}
	m[n] = s
	return s
}

func isMain(n *html.Node) bool { return is(n, atom.Main) || plain.Attribute(n, "role") == "main" }

func weight(text string) (total int) {
	for _, r := range text {
		if isUnspaced(r) {
			total += 2
		} else if !unicode.IsSpace(r) {
			total++
		}
	}
	return total
}
