package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"nacre/internal/base/lazy"
	"nacre/internal/tools/web/plain"
	"nacre/internal/tools/web/service"
)

const (
	searchHits = "6"
	// maxPagesTried bounds how many hits are opened in search of one that is an article.
	maxPagesTried = 3
)

var (
	// An edition's code becomes part of a host name.
	editionCode = lazy.Regexp(`^([a-z]{2,3}(-[a-z]{1,12}){0,2}|simple)$`)
	mayReferTo  = lazy.Regexp(`\A.{0,200}\n*.{0,200}\b(may|can)( also)? refer to:`)
	apiPath     = lazy.Regexp(`(/w)?/api\.php$|/$`)
)

// Article is a page of Wikipedia.
type Article struct {
	Title, URL string
	// Text is the whole article: paragraphs with blank lines between, and Markdown headings.
	Text string
	// Others are the titles of the other pages that matched, best first.
	Others []string
}

type wikiReply struct {
	Error *struct {
		Code string `json:"code"`
		Info string `json:"info"`
	} `json:"error"`
	Query *wikiResult `json:"query"`
}

type wikiResult struct {
	Info struct {
		Suggestion string `json:"suggestion"`
	} `json:"searchinfo"`
	Hits []struct {
		Title string `json:"title"`
	} `json:"search"`
	Pages map[string]wikiPage `json:"pages"`
}

type wikiPage struct {
	Title      string `json:"title"`
	Extract    string `json:"extract"` // empty for a missing page
	Properties struct {
		Disambiguation *string `json:"disambiguation"`
	} `json:"pageprops"`
}

// Wikipedia returns the article that best matches query in the edition lang, which is "en" if
// empty. It returns a disambiguation page only for want of an article, and then Text says so.
func (s Services) Wikipedia(ctx context.Context, query, lang string) (Article, error) {
	query = plain.Line(query)
	if query == "" {
		return Article{}, errors.New("the query is empty")
	}
	lang = cmp.Or(strings.ToLower(strings.TrimSpace(lang)), "en")
	if !editionCode().MatchString(lang) {
		return Article{}, fmt.Errorf("%q is not a Wikipedia language code such as en, de or zh-yue", lang)
	}
	article, err := s.article(ctx, query, lang)
	if errors.Is(err, service.ErrRateLimit) && !strings.ContainsAny(s.UserAgent, "@:") {
		err = fmt.Errorf("%w; Wikipedia allows far more to those who give a URL or e-mail address in web.contact", err)
	}
	if err != nil {
		return Article{}, fmt.Errorf("article on %q in Wikipedia (%s): %w", query, lang, err)
	}
	return article, nil
}

func (s Services) article(ctx context.Context, query, lang string) (Article, error) {
	api, err := service.Address(strings.ReplaceAll(s.WikipediaURL, "{lang}", lang), "/w/api.php")
	if err != nil {
		return Article{}, err
	}
	titles, suggestion, err := s.wikiSearch(ctx, api, query)
	if len(titles) == 0 && suggestion != "" {
		titles, _, err = s.wikiSearch(ctx, api, suggestion)
	}
	if err != nil {
		return Article{}, err
	}

	var fallback Article
	for _, title := range first(titles, maxPagesTried) {
		page, err := s.wikiPage(ctx, api, title)
		if err != nil {
			return Article{}, err
		}
		article := Article{Title: cmp.Or(page.Title, title), Text: extractText(page.Extract)}
		article.URL = articleURL(api, article.Title)
		article.Others = slices.DeleteFunc(slices.Clone(titles), func(other string) bool {
			return other == title || other == article.Title
		})
		switch {
		case article.Text == "":
		case page.Properties.Disambiguation == nil && !mayReferTo().MatchString(article.Text):
			return article, nil
		case fallback.Text == "":
			fallback = article
			fallback.Text = "This is a disambiguation page: search again for one of the meanings below.\n\n" +
				article.Text
		}
	}
	if fallback.Text == "" {
		return Article{}, ErrNotFound
	}
	return fallback, nil
}

func (s Services) wikiSearch(
	ctx context.Context, api *url.URL, query string,
) (titles []string, suggestion string, err error) {
	result, err := s.wikiQuery(ctx, api, url.Values{"list": {"search"}, "srsearch": {query}, "srlimit": {searchHits}})
	if err != nil {
		return nil, "", err
	}
	for _, hit := range result.Hits {
		titles = append(titles, hit.Title)
	}
	return titles, result.Info.Suggestion, nil
}

func (s Services) wikiPage(ctx context.Context, api *url.URL, title string) (wikiPage, error) {
	result, err := s.wikiQuery(ctx, api, url.Values{
		"titles": {title}, "redirects": {"1"},
		"prop": {"extracts|pageprops"}, "explaintext": {"1"}, "exsectionformat": {"wiki"}, "ppprop": {"disambiguation"},
	})
	if err != nil {
		return wikiPage{}, err
	}
	for _, page := range result.Pages { // there is one, under its id
		return page, nil
	}
	return wikiPage{}, nil
}

func (s Services) wikiQuery(ctx context.Context, api *url.URL, parameters url.Values) (*wikiResult, error) {
	parameters.Set("action", "query")
	parameters.Set("format", "json")
	reply, err := s.get(ctx, service.WithQuery(api, parameters))
	if err != nil {
		return nil, err
	}
	data, _ := service.Decode[wikiReply](reply.Body)
	if data.Error != nil {
		return nil, fmt.Errorf("API error %.100s: %.300s", plain.Line(data.Error.Code), plain.Line(data.Error.Info))
	}
	if reply.Err() != nil || data.Query == nil {
		return nil, cmp.Or(reply.Err(), errUnrecognised)
	}
	return data.Query, nil
}

func articleURL(api *url.URL, title string) string {
	path := apiPath().ReplaceAllString(api.Path, "") + "/wiki/" + strings.ReplaceAll(title, " ", "_")
	return (&url.URL{Scheme: api.Scheme, Host: api.Host, Path: path}).String()
}
