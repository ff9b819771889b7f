package web

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"nacre/internal/message"
	"nacre/internal/tools/web/plain"
)

const (
	mostTags       = 120_000 // opening and closing; more are read without a tree
	mostAttributes = 16
	longestValue   = 300 // of an attribute other than a link
)

// tokens yields the tags and text of source, without scripts, styles and embedded documents.
func tokens(source string) iter.Seq[html.Token] {
	return func(yield func(html.Token) bool) {
		tokenizer := html.NewTokenizer(strings.NewReader(source))
		skipping := false
		for kind := tokenizer.Next(); kind != html.ErrorToken; kind = tokenizer.Next() {
			if kind == html.CommentToken || (kind == html.TextToken && skipping) {
				continue
			}
			token := tokenizer.Token()
			if kind == html.SelfClosingTagToken || token.DataAtom == atom.Noscript {
				tokenizer.NextIsNotRawText()
			}
			skipping = false
			switch token.DataAtom {
			case atom.Script, atom.Style, atom.Iframe, atom.Noembed, atom.Noframes, atom.Textarea:
				skipping = kind == html.StartTagToken
				continue
			case atom.Xmp, atom.Plaintext, atom.Listing:
				token.DataAtom, token.Data = atom.Pre, "pre"
			}
			if !yield(token) {
				return
			}
		}
	}
}

// sift returns source with only the markup that extraction uses, or false if that is still too much.
//
// Formatting elements are dropped, and code is renamed, because the parser reopens every unclosed one
// in each later paragraph: a small page could ask for millions of nodes.
func sift(source string) (string, bool) {
	var sifted strings.Builder
	tags := 0
	for token := range tokens(source) {
		switch token.DataAtom {
		case atom.B, atom.Big, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small,
			atom.Strike, atom.Strong, atom.U, atom.Wbr:
			continue
		case atom.Title:
			if token.Type == html.SelfClosingTagToken {
				continue
			}
		case atom.Code, atom.Tt:
			token.Data = "samp"
		}
		if token.Type != html.TextToken {
			tags++
		}
		if tags > mostTags {
			return "", false
		}
		token.Attr = slices.DeleteFunc(token.Attr, func(a html.Attribute) bool { return !usefulAttribute(a) })
		token.Attr = token.Attr[:min(len(token.Attr), mostAttributes)]
		for i, a := range token.Attr {
			if a.Key != "href" && a.Key != "content" {
				token.Attr[i].Val = prefix(a.Val, longestValue)
			}
		}
		sifted.WriteString(token.String())
	}
	return sifted.String(), true
}

func usefulAttribute(a html.Attribute) bool {
	switch a.Key {
	case "href", "content":
		return len(a.Val) <= longestURL
	case "class", "id", "role", "itemprop", "style", "hidden", "aria-hidden", "src", "alt",
		"name", "property", "http-equiv", "colspan", "rowspan", "start":
		return true
	}
	return false
}

// flatText returns all the text of source in paragraphs and code blocks. It builds no tree, so its
// cost is linear whatever the markup.
func flatText(source string) string {
	var parts []string
	var pending strings.Builder
	inCode := false
	flush := func() {
		text := pending.String()
		pending.Reset()
		if strings.TrimSpace(text) == "" {
			return
		}
		if inCode {
			parts = append(parts, message.Fenced(strings.Trim(text, "\n")))
		} else {
			parts = append(parts, plain.Line(text))
		}
	}
	for token := range tokens(source) {
		switch {
		case token.Type == html.TextToken:
			pending.WriteString(token.Data)
		case token.DataAtom == atom.Pre:
			flush()
			inCode = token.Type == html.StartTagToken
		case token.DataAtom == atom.Br:
			pending.WriteByte('\n')
		case token.DataAtom == atom.Td || token.DataAtom == atom.Th:
			pending.WriteByte(' ')
		case !inCode && isBlock(token.DataAtom):
			flush()
		}
	}
	flush()
	return strings.Join(parts, "\n\n")
}
