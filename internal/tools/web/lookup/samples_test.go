package lookup

import (
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
	"nacre/internal/tools/web/plain"
	"nacre/internal/tools/web/service"
)

// TestSavedReplies reads what it expects from each reply, through untyped JSON.
func TestSavedReplies(t *testing.T) {
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(need.Shared(t, "data/services"), name))
		want.NoError(t, err)
		return data
	}
	index, _ := service.Decode[[]struct {
		File   string `json:"file"`
		Status int    `json:"status"`
	}](read("index.json"))
	want.Equal(t, len(index) > 0, true)
	checks := map[string]func(*testing.T, int, string, any){"wttr": checkWeather, "dictionary": checkDefinition, "wikipedia": checkWikipedia}
	for _, sample := range index {
		body := read(sample.File)
		data, _ := service.Decode[any](body)
		t.Run(sample.File, func(t *testing.T) { checks[path.Dir(sample.File)](t, sample.Status, string(body), data) })
	}
}

// values returns each string under the given names in turn, looking through arrays. "*" is any name.
func values(data any, names ...string) (found []string) {
	switch data := data.(type) {
	case string:
		found = append(found, plain.Line(data))
	case []any:
		for _, item := range data {
			found = append(found, values(item, names...)...)
		}
	case map[string]any:
		for name, member := range data {
			if len(names) > 0 && (names[0] == name || names[0] == "*") {
				found = append(found, values(member, names[1:]...)...)
			}
		}
	}
	return found
}

func checkWeather(t *testing.T, status int, body string, data any) {
	text, err := replying(t, status, body).Weather(t.Context(), "somewhere")
	if status != http.StatusOK {
		wantFailure(t, err, "location not found")
		return
	}
	want.NoError(t, err)
	t.Log(text)
	if wrapped, ok := data.(map[string]any)["data"]; ok {
		data = wrapped
	}
	summary, _, _ := strings.Cut(text, "\n")
	want.Contains(t, summary, values(data, "nearest_area", "areaName", "value")[0], values(data, "nearest_area", "country", "value")[0],
		values(data, "current_condition", "weatherDesc", "value")[0],
		values(data, "current_condition", "temp_C")[0]+"°C", values(data, "current_condition", "temp_F")[0]+"°F")
	for i, date := range want.Each(t, values(data, "weather", "date")) {
		want.Contains(t, text, date+": "+values(data, "weather", "mintempC")[i]+" to "+values(data, "weather", "maxtempC")[i]+"°C")
	}
}

func checkDefinition(t *testing.T, status int, body string, data any) {
	text, err := replying(t, status, body).Define(t.Context(), "word")
	if status != http.StatusOK {
		wantFailure(t, err, "not found")
		return
	}
	want.NoError(t, err)
	t.Log(text)
	summary, _, _ := strings.Cut(text, "\n")
	definitions := values(data, "meanings", "definitions", "definition")
	want.Contains(t, summary, append(values(data, "phonetics", "text"), values(data, "word")[0], definitions[0])...)
	want.Contains(t, text, values(data, "meanings", "partOfSpeech")...)
	want.Contains(t, text, first(values(data, "meanings", "synonyms"), 3)...)
	want.Contains(t, text, first(values(data, "meanings", "antonyms"), 3)...)
	if !strings.Contains(text, "not shown") {
		want.Contains(t, text, append(definitions, values(data, "meanings", "definitions", "example")...)...)
	}
}

func checkWikipedia(t *testing.T, _ int, body string, data any) {
	const foundPage = `{"query":{"search":[{"title":"Page"}]}}`
	hits, pages := values(data, "query", "search", "title"), values(data, "query", "pages", "*", "title")
	replies, title := map[string]string{"query": body}, ""
	switch suggestion := values(data, "query", "searchinfo", "suggestion"); {
	case len(hits) > 0:
		title, replies[hits[0]] = hits[0], page(`"extract":"Text."`)
	case len(suggestion) > 0:
		title, replies[suggestion[0]], replies["Page"] = "Page", foundPage, page(`"extract":"Text."`)
	case len(pages) > 0:
		replies["query"], replies["Page"] = foundPage, body
		if len(values(data, "query", "pages", "*", "extract")) > 0 {
			title = pages[0]
		}
	}
	article, err := wiki(t, replies).Wikipedia(t.Context(), "query", "en")
	if info := values(data, "error", "info"); len(info) > 0 {
		wantFailure(t, err, info[0])
		return
	}
	if title == "" {
		wantFailure(t, err, "not found")
		return
	}
	want.NoError(t, err)
	want.Equal(t, article.Title, title)
	want.Equal(t, len(article.Others), max(0, len(hits)-1))
	want.Lacks(t, article.Text, "</", "<p", "&amp;", "\n==", "\n\n\n")
	for _, extract := range want.Each(t, values(data, "query", "pages", "*", "extract")) {
		want.Equal(t, strings.Count(article.Text, "\n## "), strings.Count(body, "<h2")+strings.Count(body, `\n== `))
		want.Equal(t, len(article.Text) > len(extract)*8/10, true)
	}
}
