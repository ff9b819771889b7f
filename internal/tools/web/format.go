package web

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"nacre/internal/base/lazy"
)

type format int

const (
	formatUnknown format = iota // the content has to tell
	formatHTML
	formatXML
	formatText // JSON, Markdown and source code too
)

// errNoText reports a page that was fetched but has nothing to read.
var errNoText = errors.New("the page has no readable text; it may need JavaScript or a login")

var binaryType = lazy.Regexp(`^(image|audio|video|font)/|pdf|zip|compressed|officedocument|opendocument|msword|wasm`)

// formatOf returns the format that a Content-Type names, or an error if it is not text.
func formatOf(contentType string) (format, error) {
	media, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	switch media = strings.TrimSpace(media); {
	case binaryType().MatchString(media):
		return 0, fmt.Errorf("the address holds %.80s, which is not text; "+
			"only HTML, plain text, JSON and XML can be read", media)
	case strings.Contains(media, "html"):
		return formatHTML, nil
	case strings.HasSuffix(media, "xml"):
		return formatXML, nil
	case strings.HasPrefix(media, "text/"), strings.HasSuffix(media, "json"):
		return formatText, nil
	}
	return formatUnknown, nil
}

// read turns a body into a Page.
func read(address *url.URL, contentType string, data []byte) (Page, error) {
	kind, err := formatOf(contentType)
	if err != nil {
		return Page{}, err
	}
	text := decode(data, contentType)
	if binary := looksBinary(text); binary || kind == formatUnknown {
		sniffed, err := formatOf(http.DetectContentType(data))
		switch {
		case binary && err != nil:
			return Page{}, err
		case binary:
			return Page{}, errors.New("the address holds binary data, which is not text")
		}
		kind = sniffed
	}

	page := Page{Text: strings.TrimRight(strings.TrimLeft(text, "\n"), " \t\n")}
	switch kind {
	case formatHTML:
		page = readHTML(address, text)
	case formatXML:
		if feed, ok := readFeed(address, text); ok {
			page = feed
		}
	}
	if page.Text == "" && page.refresh == nil {
		return Page{}, errNoText
	}
	page.URL = address.String()
	return page, nil
}

// looksBinary tolerates a stray NUL, which real pages have.
func looksBinary(text string) bool {
	head := text[:min(len(text), 1024)]
	nuls := strings.Count(head, "\x00")
	return strings.HasPrefix(head, "%PDF-") || nuls > max(1, len(head)/500)
}
