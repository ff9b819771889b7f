package web

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
	"nacre/internal/tools/web/plain"
)

// sample is a saved page with either its whole article or strings that must and must not be found.
type sample struct {
	ContentType string   `json:"content_type"`
	With        []string `json:"with"`
	Without     []string `json:"without"`

	name, source, gold string
}

func samples(t testing.TB) (found []sample) {
	pages, err := filepath.Glob(filepath.Join(need.Shared(t, "data/pages"), "*", "page.html"))
	want.NoError(t, err)
	for _, page := range pages {
		content := func(name string) string {
			data, _ := os.ReadFile(filepath.Join(filepath.Dir(page), name)) // only some have gold.txt
			return string(data)
		}
		s := sample{name: filepath.Base(filepath.Dir(page)), source: content("page.html"), gold: content("gold.txt")}
		want.NoError(t, json.Unmarshal([]byte(content("expected.json")), &s))
		found = append(found, s)
	}
	return found
}

// shingles counts the runs of four words in text.
func shingles(text string) (counts map[string]int, total float64) {
	words := regexp.MustCompile(`[\pL\pN_]+`).FindAllString(text, -1)
	counts = map[string]int{}
	for i := 0; i+4 <= len(words); i++ {
		counts[strings.Join(words[i:i+4], " ")]++
	}
	return counts, float64(max(len(words)-3, 1))
}

// halves deals the samples that have a whole article, or those that have none, into two hands. A rule
// of extraction is tried out on the first, and earns its place only if it moves the score on the second.
func halves(t *testing.T, withArticle bool) (tried, setAside []sample) {
	for _, s := range samples(t) {
		switch {
		case (s.gold != "") != withArticle:
		case len(tried) == len(setAside):
			tried = append(tried, s)
		default:
			setAside = append(setAside, s)
		}
	}
	return tried, setAside
}

func TestArticlesAreExtracted(t *testing.T) {
	tried, setAside := halves(t, true)
	atLeast(t, "the pages tried", articleScore(t, tried), 0.97)
	atLeast(t, "the pages set aside", articleScore(t, setAside), 0.98)
}

func TestOtherPagesAreExtracted(t *testing.T) {
	tried, setAside := halves(t, false)
	atLeast(t, "the pages tried", stringScore(t, tried), 0.955)
	atLeast(t, "the pages set aside", stringScore(t, setAside), 0.975)
}

// articleScore is the F1 of the mean precision and recall of shingles.
func articleScore(t *testing.T, pages []sample) float64 {
	var precision, recall float64
	for _, s := range pages {
		page, err := fetchBody(t, s.ContentType, s.source)
		want.NoError(t, err)
		got, extracted := shingles(page.Text)
		gold, expected := shingles(s.gold)
		shared := 0.0
		for run, count := range got {
			shared += float64(min(count, gold[run]))
		}
		t.Logf("%-24s precision %.3f, recall %.3f", s.name, shared/extracted, shared/expected)
		precision += shared / extracted
		recall += shared / expected
	}
	return 2 * precision * recall / (precision + recall) / float64(len(pages))
}

// stringScore is the F1 over the strings that must and must not be found.
func stringScore(t *testing.T, pages []sample) float64 {
	var found, wrong float64
	for _, s := range want.Each(t, pages) {
		page, err := fetchBody(t, s.ContentType, s.source)
		want.NoError(t, err)
		want.Lacks(t, page.Text, "\uFFFD")
		text := plain.Line(page.Text)
		for i, part := range append(s.With, s.Without...) {
			switch held, wanted := strings.Contains(text, plain.Line(part)), i < len(s.With); {
			case held != wanted:
				wrong++
				t.Logf("%s: holds %q: %v", s.name, part, held)
			case held:
				found++
			}
		}
	}
	return 2 * found / (2*found + wrong)
}

func atLeast(t *testing.T, pages string, f1, floor float64) {
	t.Helper()
	t.Logf("F1 on %s is %.4f", pages, f1)
	if !(f1 >= floor) { // no samples give NaN
		t.Errorf("F1 on %s is %.4f, below the floor of %.3f", pages, f1, floor)
	}
}

func BenchmarkExtraction(b *testing.B) {
	pages, address := samples(b), &url.URL{Scheme: "https", Host: "example.com"}
	for b.Loop() {
		for _, s := range pages {
			_, err := read(address, s.ContentType, []byte(s.source))
			want.NoError(b, err)
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*len(pages)), "ms/page")
}
