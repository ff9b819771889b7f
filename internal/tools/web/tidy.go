package web

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"nacre/internal/base/lazy"
	"nacre/internal/tools/web/plain"
)

// deepest bounds the work of the steps that go over a subtree once for each of its ancestors.
const deepest = 64

var codeLanguage = lazy.Regexp(`(?:language-|lang-|highlight-source-|highlight-|brush: ?)([\w+#]+)`)

// tidy removes what is never text, and puts code, formulas and tables into one plain form each.
func tidy(root *html.Node) {
	flattenBelow(root, deepest)
	removeIf(root, func(n *html.Node) bool {
		return is(n, atom.Svg, atom.Template, atom.Select, atom.Input, atom.Video, atom.Audio, atom.Canvas,
			atom.Object, atom.Rt, atom.Rp)
	})
	for _, n := range all(root, atom.Samp, atom.Pre, atom.Math, atom.Img, atom.Sup) {
		switch n.DataAtom {
		case atom.Samp:
			rename(n, atom.Code)
		case atom.Pre:
			tidyCode(n)
		case atom.Math:
			if source := all(n, atom.Annotation); len(source) > 0 {
				setText(n, textOf(source[0]))
			}
		case atom.Img:
			if hasClass(n, "math", "latex", "tex") {
				setText(n, plain.Attribute(n, "alt"))
				rename(n, atom.Span)
				n.Attr = nil
			}
		case atom.Sup: // or 10<sup>3</sup> would read as 103
			if text := n.FirstChild; isText(text) && strings.Trim(text.Data, "-−0123456789") == "" {
				text.Data = "^" + text.Data
			}
		}
	}
	for _, n := range all(root, atom.Table) {
		if !holdsData(n) {
			unmakeTable(n)
		}
	}
}

func flattenBelow(n *html.Node, depth int) {
	if depth == 0 && n.FirstChild != nil {
		setText(n, textOf(n))
		return
	}
	for child := range n.ChildNodes() {
		flattenBelow(child, depth-1)
	}
}

// tidyCode leaves a code block with only its text and language, since a highlighter's classes, such
// as "comment", would be taken for clutter.
func tidyCode(pre *html.Node) {
	if pre.Parent == nil {
		return
	}
	var classes string
	for _, n := range []*html.Node{pre.FirstChild, pre, pre.Parent, pre.Parent.Parent} {
		if n != nil {
			classes += plain.Attribute(n, "class") + " "
		}
	}
	setText(pre, strings.Trim(strings.ReplaceAll(textOf(pre), "\u00a0", " "), "\n"))
	pre.Attr = nil
	if match := codeLanguage().FindStringSubmatch(classes); match != nil {
		pre.Attr = []html.Attribute{{Key: "class", Val: "language-" + match[1]}}
	}
}

// holdsData tells a table that Markdown can show from one that lays out a page.
func holdsData(table *html.Node) bool {
	const (
		longestCell = 1000
		mostSlots   = 100_000
		widest      = 64
	)
	rows := all(table, atom.Tr)
	if plain.Attribute(table, "role") == "presentation" || len(rows) < 2 ||
		len(all(table, atom.Table, atom.Pre, atom.H1, atom.H2, atom.H3, atom.Form)) > 0 {
		return false
	}
	var columns, cells, slots int
	for _, row := range rows {
		width := 0
		for _, cell := range all(row, atom.Td, atom.Th) {
			if weight(textOf(cell)) > longestCell {
				return false
			}
			across := span(cell, "colspan", widest)
			width += across
			cells++
			slots += across * span(cell, "rowspan", len(rows))
		}
		columns = max(columns, width)
	}
	// A few cells must not be able to ask for a vast grid.
	return columns > 1 && columns <= widest && max(slots, columns*len(rows)) <= min(8*cells, mostSlots)
}

// span returns how many columns or rows a cell covers, after correcting a value that is out of range.
func span(cell *html.Node, key string, most int) int {
	at := slices.IndexFunc(cell.Attr, func(a html.Attribute) bool { return a.Key == key })
	if at < 0 {
		return 1
	}
	count, err := strconv.Atoi(cell.Attr[at].Val)
	if err != nil || count < 1 {
		count = 1
	}
	count = min(count, most)
	cell.Attr[at].Val = strconv.Itoa(count)
	return count
}

// unmakeTable turns a table, but not those inside it, into plain blocks.
func unmakeTable(n *html.Node) {
	rename(n, atom.Div)
	for child := range n.ChildNodes() {
		if is(child, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th, atom.Caption) {
			unmakeTable(child)
		}
	}
}
