package web

import (
	"cmp"
	"encoding/xml"
	"io"
	"net/url"
	"slices"
	"strings"

	"nacre/internal/tools/web/plain"
)

// feed is the union of RSS 1.0, RSS 2.0 and Atom.
type feed struct {
	Title        string      `xml:"title"`
	ChannelTitle string      `xml:"channel>title"`
	ChannelItems []feedEntry `xml:"channel>item"`
	Items        []feedEntry `xml:"item"`
	Entries      []feedEntry `xml:"entry"`
}

type feedEntry struct {
	Title string `xml:"title"`
	Links []struct {
		Href string `xml:"href,attr"`
		Text string `xml:",chardata"`
	} `xml:"link"`
	PubDate     string   `xml:"pubDate"`
	Updated     string   `xml:"updated"`
	Encoded     feedText `xml:"encoded"`
	Content     feedText `xml:"content"`
	Description feedText `xml:"description"`
	Summary     feedText `xml:"summary"`
}

// feedText is HTML, either escaped or as child elements.
type feedText struct {
	Escaped string `xml:",chardata"`
	Div     struct {
		Markup string `xml:",innerxml"`
	} `xml:"div"`
}

func (t feedText) markup() string { return cmp.Or(t.Div.Markup, strings.TrimSpace(t.Escaped)) }

// readFeed returns a section for each entry, or false if source is some other XML.
func readFeed(address *url.URL, source string) (Page, bool) {
	decoder := xml.NewDecoder(strings.NewReader(source))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var parsed feed
	if decoder.Decode(&parsed) != nil {
		return Page{}, false
	}
	title := plain.Line(cmp.Or(parsed.ChannelTitle, parsed.Title))
	links := newLinkSet(address)
	var parts []string
	for _, entry := range slices.Concat(parsed.ChannelItems, parsed.Items, parsed.Entries) {
		if heading := plain.Line(entry.Title); heading != "" {
			parts = append(parts, "## "+heading)
		}
		body := cmp.Or(entry.Encoded.markup(), entry.Content.markup(),
			entry.Description.markup(), entry.Summary.markup())
		parts = append(parts, plain.Line(cmp.Or(entry.PubDate, entry.Updated)), flatText(body))
		for _, link := range entry.Links {
			links.add(cmp.Or(link.Href, link.Text))
		}
	}
	text := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
	return Page{Title: title, Text: text, Links: links.list}, title != "" && text != ""
}
