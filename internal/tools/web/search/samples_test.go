package search

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestSavedPages(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(need.Shared(t, "data/search"), "*", "page.html"))
	want.NoError(t, err)
	want.Equal(t, len(pages) > 0, true)
	for _, path := range pages {
		folder := filepath.Dir(path)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			page, err := os.ReadFile(path)
			want.NoError(t, err)
			label, err := os.ReadFile(filepath.Join(folder, "expected.json"))
			want.NoError(t, err)
			var expected struct {
				Blocked bool
				Results []Hit
			}
			want.NoError(t, json.Unmarshal(label, &expected, json.MatchCaseInsensitiveNames(true)))
			engine := "duckduckgo"
			if strings.HasPrefix(filepath.Base(folder), "startpage") {
				engine = "startpage"
			}
			for _, status := range want.Each(t, []int{http.StatusOK, http.StatusAccepted}) {
				s := searcher(serve(t, replying(status, string(page))).url, engine)
				if expected.Blocked {
					wantFailure(t, s, engine+": blocked by a bot check")
				} else {
					wantHits(t, s, expected.Results)
				}
			}
		})
	}
}
