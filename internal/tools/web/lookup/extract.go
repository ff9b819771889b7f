package lookup

import (
	"strings"

	"golang.org/x/net/html"

	"nacre/internal/base/lazy"
	"nacre/internal/tools/web/plain"
)

var (
	htmlStart = lazy.Regexp(`(?s)\A\s*<(p|h[1-6]|div|[uod]l|span|b|i|link|meta|style|!--)[\s>].*</`)
	heading   = lazy.Regexp(`^(={2,6}) ?([^=].*?) ?={2,6}$`)
	// A formula is written as indented lines of one symbol each, and last as TeX.
	formula = lazy.Regexp(`\n {2}\n(?:(?: {4}.*)?\n)*? {4}\{\\(?:display|text)style (.*)\}\n {2}\n`)
)

// extractText turns an extract, plain or HTML, into the form of [Article.Text].
func extractText(extract string) string {
	if htmlStart().MatchString(extract) {
		extract = plainExtract(extract)
	}
	var paragraphs []string
	for line := range strings.Lines(formula().ReplaceAllString(extract, "$$${1}$$")) {
		line = plain.Line(line)
		if match := heading().FindStringSubmatch(line); match != nil {
			line = strings.Repeat("#", len(match[1])) + " " + match[2]
		}
		paragraphs = append(paragraphs, line)
	}
	return join("\n\n", paragraphs...)
}

// plainExtract puts each block of markup on a line. It reads tokens, as extracts can be unbalanced.
func plainExtract(markup string) string {
	var text strings.Builder
	var hidden bool // the last token opened an element whose content is not prose
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		opens := token.Type == html.StartTagToken
		switch token.Type {
		case html.TextToken:
			if !hidden {
				text.WriteString(strings.ReplaceAll(token.Data, "\n", " "))
			}
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			text.WriteString(tagText(token.Data, opens))
		}
		hidden = opens && (token.Data == "style" || token.Data == "script" || token.Data == "annotation")
	}
	return text.String()
}

// tagText is what stands for a tag in plain text.
func tagText(name string, opens bool) string {
	switch name {
	case "h1", "h2", "h3", "h4", "h5", "h6":
		if opens {
			return "\n" + strings.Repeat("#", max(2, int(name[1]-'0'))) + " "
		}
		return "\n"
	case "p", "div", "br", "ul", "ol", "li", "dl", "dt", "dd", "tr", "pre", "blockquote":
		return "\n"
	case "td", "th":
		return " "
	}
	return ""
}
