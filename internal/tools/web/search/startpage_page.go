package search

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/html"

	"nacre/internal/base/lazy"
	"nacre/internal/tools/web/plain"
	"nacre/internal/tools/web/service"
)

var startpageDataStart = lazy.Regexp(`React\.createElement\(\s*UIStartpage\.AppSerpWeb\s*,`)

// startpageData is the argument from which a script draws the page.
type startpageData struct {
	Render struct {
		Presenter struct {
			Regions struct {
				Mainline []startpageBlock `json:"mainline"`
			} `json:"regions"`
		} `json:"presenter"`
	} `json:"render"`
}

type startpageBlock struct {
	Type    string         `json:"display_type"`
	Results jsontext.Value `json:"results"` // its shape depends on Type
}

type startpageResult struct {
	URL         string `json:"clickUrl"`
	Title       string `json:"title"`       // HTML
	Description string `json:"description"` // HTML
}

// readStartpage prefers the page's data to its markup, which newer pages lack.
func readStartpage(reply service.Reply, page *html.Node) ([]Hit, error) {
	hits, understood := startpageDataHits(reply.Body)
	if len(hits) == 0 {
		hits = layout{
			links:    []string{"result-title"},
			snippets: []string{"description"},
			adverts:  []string{"gcsa-container"},
		}.hits(page)
	}
	return judge(reply, findings{
		hits:      hits,
		challenge: !understood && find(page, isStartpageChallenge) != nil,
		empty:     len(hits) == 0 && (understood || saysNothingFound(page)),
	})
}

func startpageDataHits(body []byte) (hits []Hit, understood bool) {
	for _, start := range startpageDataStart().FindAllIndex(body, 8) { // the query, repeated, can match too
		data, _ := service.Decode[startpageData](body[start[1]:])
		if blocks := data.Render.Presenter.Regions.Mainline; blocks != nil {
			return startpageBlockHits(blocks)
		}
	}
	return nil, false
}

func startpageBlockHits(blocks []startpageBlock) (hits []Hit, understood bool) {
	for _, block := range blocks {
		if !strings.HasPrefix(block.Type, "web-") {
			continue
		}
		results, ok := service.Decode[[]startpageResult](block.Results)
		if !ok {
			return nil, false
		}
		for _, result := range results {
			hits = append(hits, Hit{result.URL, textOf(parse(result.Title)), textOf(parse(result.Description))})
		}
	}
	return hits, true
}

func isStartpageChallenge(node *html.Node) bool {
	switch node.Data {
	case "script":
		return strings.HasPrefix(plain.Attribute(node, "id"), "anubis_")
	case "form":
		return strings.Contains(plain.Attribute(node, "action"), "/sp/captcha")
	case "title":
		title := textOf(node)
		return title == "Access Denied - Startpage" || strings.EqualFold(title, "Startpage Captcha")
	}
	return false
}
