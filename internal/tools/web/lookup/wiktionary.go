package lookup

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"nacre/internal/tools/web/plain"
	"nacre/internal/tools/web/service"
)

// wiktionaryUsage is a word's use as one part of speech. Its texts are HTML.
type wiktionaryUsage struct {
	PartOfSpeech string `json:"partOfSpeech"`
	Definitions  []struct {
		Definition string `json:"definition"`
		Examples   []struct {
			Example string `json:"example"`
		} `json:"parsedExamples"`
	} `json:"definitions"`
}

// defineFromWiktionary has no pronunciations or synonyms, which is why it is only the fallback.
func (s Services) defineFromWiktionary(ctx context.Context, word string) (string, error) {
	base, err := service.Address(s.WiktionaryURL, "/api/rest_v1/page/definition/")
	if err != nil {
		return "", err
	}
	title := strings.ReplaceAll(word, " ", "_")
	reply, err := s.get(ctx, service.WithSegment(base, title))
	switch lower := strings.ToLower(word); {
	case err != nil:
		return "", err
	case reply.Status == http.StatusNotFound && lower != word: // its titles keep their case
		return s.defineFromWiktionary(ctx, lower)
	case reply.Status == http.StatusNotFound:
		return "", ErrNotFound
	}
	byLanguage, ok := service.Decode[map[string][]wiktionaryUsage](reply.Body)
	if reply.Err() != nil || !ok {
		return "", cmp.Or(reply.Err(), errUnrecognised)
	}
	page := url.URL{Scheme: base.Scheme, Host: base.Host, Path: "/wiki/" + title}
	found := entry{Word: word, Sources: []string{page.String()}}
	for _, usage := range byLanguage["en"] {
		found.Meanings = append(found.Meanings, usage.meaning())
	}
	return describe([]entry{found})
}

func (u wiktionaryUsage) meaning() meaning {
	m := meaning{PartOfSpeech: strings.ToLower(u.PartOfSpeech)}
	for _, definition := range u.Definitions {
		next := sense{Definition: withoutMarkup(definition.Definition)}
		if len(definition.Examples) > 0 {
			next.Example = withoutMarkup(definition.Examples[0].Example)
		}
		if next.Definition != "" {
			m.Senses = append(m.Senses, next)
		}
	}
	return m
}

// withoutMarkup also leaves out a nested list, whose senses Wiktionary repeats as definitions of their own.
func withoutMarkup(fragment string) string {
	document, err := html.Parse(strings.NewReader(fragment))
	if err != nil {
		return ""
	}
	var text strings.Builder
	var collect func(*html.Node)
	collect = func(parent *html.Node) {
		for node := range parent.ChildNodes() {
			if node.Type == html.TextNode {
				text.WriteString(node.Data)
			} else if node.Data != "ol" && node.Data != "style" {
				collect(node)
			}
		}
	}
	collect(document)
	return plain.Line(text.String())
}
