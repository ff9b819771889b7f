package lookup

import (
	"cmp"
	"net/http"
	"testing"

	"nacre/internal/testkit/want"
)

// wiki answers each search and each title with the reply under that name.
func wiki(t *testing.T, replies map[string]string) Services {
	return serve(t, func(r *http.Request) (int, string) {
		return 200, cmp.Or(replies[r.FormValue("srsearch")+r.FormValue("titles")], `{"query":{"pages":{"-1":{"missing":""}}}}`)
	})
}

func page(fields string) string { return `{"query":{"pages":{"1":{` + fields + `}}}}` }

func TestWikipediaChoosesAnArticle(t *testing.T) {
	s := wiki(t, map[string]string{
		"mercry":  `{"query":{"searchinfo":{"suggestion":"mercury"},"search":[]}}`,
		"mercury": `{"query":{"search":[{"title":"Mercury"},{"title":"Merkur"},{"title":"Hg"},{"title":"Freddie"}]}}`,
		"vague":   `{"query":{"search":[{"title":"Gone"},{"title":"Mercury"}]}}`,
		"gone":    `{"query":{"search":[{"title":"Gone"}]}}`,
		"circle":  `{"query":{"searchinfo":{"suggestion":"circle"},"search":[]}}`,
		"Mercury": page(`"extract":"Mercury may refer to:\nA planet"`),
		"Merkur":  page(`"extract":"Merkur steht für:","pageprops":{"disambiguation":""}`),
		"Hg":      page(`"title":"What is Hg?","extract":"A metal."`),
	})
	article, err := s.Wikipedia(t.Context(), "mercry", "")
	want.NoError(t, err)
	want.Equal(t, article, Article{"What is Hg?", s.WikipediaURL + "/wiki/What_is_Hg%3F", "A metal.", []string{"Mercury", "Merkur", "Freddie"}})

	article, err = s.Wikipedia(t.Context(), "vague", "")
	want.NoError(t, err)
	want.Contains(t, article.Text, "disambiguation page", "A planet")

	for _, query := range want.Each(t, []string{"gone", "circle"}) {
		_, err = s.Wikipedia(t.Context(), query, "")
		wantFailure(t, err, "not found")
	}
}

func TestWikipediaFailures(t *testing.T) {
	for _, c := range want.Each(t, []failure{
		{200, `{"error":{"code":"maxlag","info":"Waiting\nfor a database"}}`, "API error maxlag: Waiting for a database"},
		{403, "<html>", "HTTP 403"},
		{429, "", "rate limit"},
		{200, "<html>", "unrecognised"},
	}) {
		_, err := replying(t, c.status, c.body).Wikipedia(t.Context(), "a", "")
		wantFailure(t, err, c.cause)
	}
}

func TestExtractText(t *testing.T) {
	for extract, text := range want.Cases(t, map[string]string{
		"Use <p> and </p>.\nIf a == b == c\n\n\n== One ==\n=== Two ===\nEnd":                    "Use <p> and </p>.\n\nIf a == b == c\n\n## One\n\n### Two\n\nEnd",
		"<p>A &amp;\n<b>B</b></p><style>p{}</style><h3><span>C</span></h3><ul><li>D<li>E</ul>":  "A & B\n\n### C\n\nD\n\nE",
		"So \n  \n    \n      x\n      +\n    \n    {\\displaystyle x+1}\n  \n grows.\nThe end": "So $x+1$ grows.\n\nThe end",
	}) {
		want.Equal(t, extractText(extract), text)
	}
}
