package web

import (
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"nacre/internal/tools/web/plain"
)

// deepestIndent bounds nested lists and quotations, each of which lengthens every line inside it.
const deepestIndent = 6

// markdown returns content as text for a model, which needs neither escapes nor decoration. It
// changes content.
func markdown(content *html.Node) string {
	removeIf(content, func(n *html.Node) bool { return is(n, atom.Img, atom.Title, atom.Meta, atom.Link) })
	simplify(content, 0)
	convert := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false)),
		table.NewTablePlugin(table.WithHeaderPromotion(true), table.WithSkipEmptyRows(true),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal)),
	))
	// The base plugin writes < and > as entities whatever the escape mode; these two undo just that.
	convert.Register.TextTransformer(replacing("&", "&amp;"), converter.PriorityEarly)
	convert.Register.TextTransformer(replacing("&lt;", "<", "&gt;", ">", "&amp;", "&"), converter.PriorityLate)
	text, err := convert.ConvertNode(content)
	if err != nil {
		return strings.TrimSpace(textOf(content))
	}
	return string(text)
}

func replacing(pairs ...string) converter.HandleTextTransformFunc {
	replacer := strings.NewReplacer(pairs...)
	return func(_ converter.Context, text string) string { return replacer.Replace(text) }
}

// simplify rewrites what the converter would decorate, drop or run together.
func simplify(n *html.Node, indent int) {
	switch {
	case n.Type == html.TextNode:
		n.Data = strings.Map(plainCharacter, n.Data)
	case is(n, atom.A, atom.Var, atom.Noscript):
		rename(n, atom.Span)
	case is(n, atom.Code, atom.Kbd) && !strings.Contains(strings.TrimSpace(textOf(n)), " "):
		rename(n, atom.Span) // a single word needs no quoting
	case is(n, atom.Dt, atom.Dd, atom.Summary, atom.Center, atom.Hr):
		rename(n, atom.Div)
	case is(n, atom.Td, atom.Th):
		setText(n, strings.ReplaceAll(plain.Line(textOf(n)), "|", `\|`))
	case is(n, atom.Ul, atom.Ol, atom.Blockquote):
		indent++
		if indent > deepestIndent {
			rename(n, atom.Div)
		}
	}
	for child := range n.ChildNodes() {
		simplify(child, indent)
	}
	joinText(n)
}

// joinText merges the neighbouring text nodes under parent, which the converter does in quadratic time.
func joinText(parent *html.Node) {
	for first := range parent.ChildNodes() {
		if !isText(first) || !isText(first.NextSibling) {
			continue
		}
		parts := []string{first.Data}
		for next := first.NextSibling; isText(next); next = first.NextSibling {
			parts = append(parts, next.Data)
			parent.RemoveChild(next)
		}
		first.Data = strings.Join(parts, "")
	}
}

// plainCharacter drops soft hyphens and zero-width spaces, and makes a no-break space an ordinary one.
func plainCharacter(r rune) rune {
	switch r {
	case '\u00ad', '\u200b', '\ufeff':
		return -1
	case '\u00a0':
		return ' '
	}
	return r
}
