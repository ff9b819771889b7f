package web

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

const (
	codeBlock = "```sh\nnacre setup\n\n# then\nnacre doctor\n```"
	filler    = "Nothing of note is said in this paragraph, which only takes up room.\n\n"
)

func manual() string {
	gap := strings.Repeat(filler, 20)
	return "Welcome.\n\n" + gap + "## Installation\n\nRun these:\n\n" + codeBlock + "\n\n## Other\n\n" + gap +
		"## Network\n\nProxies are configured with variables.\n\n## More\n\n" + gap + "东京的天气今天很好。\n\n" + gap
}

func TestExcerpt(t *testing.T) {
	want.Equal(t, Excerpt("héllo", "other", 5), "héllo")

	got := Excerpt(manual(), "how do I configure a proxy, and install it?", 220)
	want.Equal(t, got, "[…]\n\n## Installation\n\nRun these:\n\n"+codeBlock+"\n\n[…]\n\n## Network\n\nProxies are configured with variables.\n\n[…]")
	want.Contains(t, Excerpt(manual(), "东京天气", 100), "东京的天气今天很好。")

	for _, query := range want.Each(t, []string{"", "zebra"}) {
		want.Equal(t, Excerpt(manual(), query, 240), "Welcome.\n\n"+strings.Repeat(filler, 3)+omission)
	}
}

func TestAnExcerptOfALongBlockKeepsItsFrame(t *testing.T) {
	var rows strings.Builder
	for i := range 500 {
		fmt.Fprintf(&rows, "| row%d | value |\n", i)
	}
	want.Contains(t, Excerpt("| Name | Value |\n|---|---|\n"+rows.String(), "row300", 400), "| Name | Value |\n|---|---|\n\n[…]\n\n| row", "| row300 | value |\n")
	code := Excerpt("```go\n"+rows.String()+"```", "row300", 400)
	want.Contains(t, code, "[…]\n\n```go\n| row", "| row300 | value |\n", "|\n```\n\n[…]")
}

func FuzzExcerpt(f *testing.F) {
	seeds := []string{manual(), strings.Repeat("字", 4000), "```\n" + strings.Repeat("a  b\n", 900), "# A\n\n|a|b|\n|-|-|\n|proxy|2|\n\n- b\n- c. D"}
	mutate.Fuzz(f, seeds, 100, func(t *testing.T, text string, random *rand.Rand) {
		query, budget := []string{"proxy paragraph", "字", ""}[random.IntN(3)], random.IntN(2<<random.IntN(12))-1
		got := Excerpt(text, query, budget)
		if length(got) > max(budget, length(omission)) || utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Errorf("%q does not fit %d characters", got, budget)
		}
		if !strings.Contains(got, omission) && len(strings.Join(strings.Fields(got), "")) < len(strings.Join(strings.Fields(text), "")) {
			t.Errorf("%q was cut without a mark", got)
		}
	})
}

func TestRelevance(t *testing.T) {
	for _, test := range want.Each(t, []struct {
		text, query string
		share       float64
	}{
		{"Running queries in the cafe", "what is a query run at cafés?", 1},
		{"caching of classes", "cache class zebra lion", 0.5},
		{"Templates in C", "C++ templates", 0.5},
		{"set max_tokens", "ＭＡＸ tokens", 1},
		{"北京大学", "京都", 0},
		{"我的猫很好", "猫", 1},
		{"The Who", "the who", 1},
		{"anything", "?", 1},
	}) {
		want.Equal(t, Relevance(test.text, test.query), test.share)
	}
}
