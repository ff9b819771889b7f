package web

import (
	"cmp"
	"net/url"
	"strings"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"nacre/internal/base/lazy"
	"nacre/internal/tools/web/plain"
)

const (
	// enough is the weight of text below which a result may have missed the point of the page.
	enough = 300
	// mostScored is how many elements readability is given. A larger page is a manual or a listing.
	mostScored   = 15_000
	longestTitle = 300
)

var (
	placeholder = lazy.Regexp(`(?i)\b(enable|requires?|needs?|turn on|without)\b.{0,20}javascript|` +
		`javascript.{0,20}(required|disabled|enabled)|^\W*loading\W*$`)
	refreshTarget = lazy.Regexp(`(?i)^\s*(?:\d|10)\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)`)
)

// readHTML returns the page without its URL. Text is empty if there is nothing to read.
func readHTML(address *url.URL, source string) Page {
	sifted, manageable := sift(source)
	document := parse(sifted)
	if !manageable || document == nil {
		return Page{Text: flatText(source)}
	}
	base, title, refresh := readHead(document, address)
	removeHidden(document)
	content, headline := contentOf(document, base)
	page := pageOf(content, base)
	if weight(page.Text) < enough {
		if refresh != nil {
			return Page{refresh: refresh}
		}
		// The page may be all navigation, or keep its text hidden until a script runs.
		whole := parse(sifted)
		if isPlaceholder(page.Text) || measure(whole)[whole].prose() > 10*enough {
			page = pageOf(bodyOf(whole), base)
		}
	}
	if isPlaceholder(page.Text) {
		return Page{}
	}
	page.Title = prefix(plain.Line(cmp.Or(plain.Line(title), headline)), longestTitle)
	return page
}

// parse returns nil for markup that is nested too deeply.
func parse(sifted string) *html.Node {
	document, err := html.ParseWithOptions(strings.NewReader(sifted), html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil
	}
	tidy(document)
	return document
}

func isPlaceholder(text string) bool {
	return text == "" || (weight(text) < enough/2 && placeholder().MatchString(text))
}

// readHead returns the address that links are relative to, the title, and any redirect.
func readHead(document *html.Node, address *url.URL) (base *url.URL, title string, refresh *url.URL) {
	base = address
	for _, n := range all(document, atom.Base, atom.Title, atom.Meta) {
		switch {
		case is(n, atom.Title):
			title = cmp.Or(title, textOf(n))
		case is(n, atom.Base):
			if declared, err := address.Parse(plain.Attribute(n, "href")); err == nil {
				base = declared
			}
		case strings.EqualFold(plain.Attribute(n, "http-equiv"), "refresh") && !is(n.Parent, atom.Noscript):
			if match := refreshTarget().FindStringSubmatch(plain.Attribute(n, "content")); match != nil {
				if to, err := base.Parse(strings.TrimSpace(match[1])); err == nil && *to != *address {
					refresh = to
				}
			}
		}
	}
	return base, title, refresh
}

// contentOf returns the article and its headline. If the page is not one article, such as a manual,
// an index or a question with answers, it returns the whole main region.
func contentOf(document *html.Node, base *url.URL) (content *html.Node, headline string) {
	removeClutter(bodyOf(document))
	region := mainRegion(document)
	if answers := matching(region, func(n *html.Node) bool { return hasClass(n, "answer") }); len(answers) > 1 {
		return region, "" // readability would keep only the longest
	}
	shortenTitles(document)
	parser := readability.NewParser()
	parser.KeepClasses = true
	parser.MaxElemsToParse = mostScored
	article, err := parser.ParseDocument(document, base)
	if err != nil || article.Node == nil {
		return region, ""
	}
	whole, part := measure(region)[region], measure(article.Node)[article.Node]
	if part.prose() < enough || part.code < whole.code {
		return region, article.Title()
	}
	return article.Node, article.Title()
}

// shortenTitles bounds whatever readability may take for the title, which it compares with each heading.
func shortenTitles(document *html.Node) {
	for _, n := range all(document, atom.Title, atom.H1, atom.Meta) {
		for i := range n.Attr {
			n.Attr[i].Val = prefix(n.Attr[i].Val, longestTitle)
		}
		switch text := plain.Line(textOf(n)); {
		case length(text) <= longestTitle:
		case is(n, atom.H1):
			rename(n, atom.Div)
		default:
			setText(n, prefix(text, longestTitle))
		}
	}
}

// mainRegion returns the element that is marked as the content, if it has much of the prose, or else the body.
func mainRegion(document *html.Node) *html.Node {
	body := bodyOf(document)
	measured := measure(body)
	for _, n := range matching(body, isMain) {
		if measured[n].hasMuchOf(measured[body]) {
			return n
		}
	}
	return body
}

func bodyOf(document *html.Node) *html.Node {
	return append(all(document, atom.Body), document)[0]
}

// pageOf consumes content.
func pageOf(content *html.Node, base *url.URL) Page {
	links := newLinkSet(base)
	for _, anchor := range all(content, atom.A) {
		links.add(plain.Attribute(anchor, "href"))
	}
	return Page{Text: markdown(content), Links: links.list}
}
