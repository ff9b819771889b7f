package web

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

func paragraphs(topic string, count int) string {
	return strings.Repeat("<p>This paragraph is about "+topic+", and it goes on for long enough, with commas, to be taken for real prose by anyone.</p>", count)
}

func TestStructureIsKept(t *testing.T) {
	page := readPage(t, `<title>Guide</title><base href="/v2/"><main>`+paragraphs("setting up", 5)+`
		<h2 id="cookies">Cookies</h2>
		<p>If a &lt; b, write &amp;lt; in <a href="next#top">the <b>next</b> step</a><img src="x.png" alt="logo">, run <code>go vet</code>, 10<sup>3</sup> a_b*c.</p>
		<div class="highlight"><pre><code class="language-go">if a &lt; b {
	<span class="comment">// why</span>


	f()
}</code></pre></div>
		<table><tr><td><pre>x  = 1</pre></td></tr></table>
		<ol><li>one<ul><li>inner</ul><li><a href="javascript:f()">two</a></ol>
		<table><tr><th>Flag<th>Use<tr><td>a|b<td><p>first<p>second<tr><td colspan=2>both</table></main>`)
	want.Equal(t, page.Title, "Guide")
	want.Equal(t, page.Links, []string{"https://example.com/v2/next"})
	want.Contains(t, page.Text, "## Cookies\n", "If a < b, write &lt; in the next step, run `go vet`, 10^3 a_b*c.",
		"```go\nif a < b {\n\t// why\n\n\n\tf()\n}\n```", "}\n```\n\n```\nx  = 1\n```", "1. one", "   - inner", "2. two",
		"| Flag | Use |\n|---|---|\n| a\\|b | first second |\n| both |")
	want.Lacks(t, page.Text, "logo", "x.png")
}

func TestClutterIsDropped(t *testing.T) {
	page := readPage(t, `<nav>NOISE</nav><div class="post tag-social"><p class="post-author">By NOISE</p>`+paragraphs("the start", 5)+`
		<p class="wp-caption-text">NOISE</p><p>Read more: <a href=/a>NOISE</a></p>
		<div class="relatedPosts">NOISE</div><p hidden>NOISE</p><p style="display: none">NOISE</p><script>NOISE</script>
		<h2><span id="Social_effects">Social effects</span></h2>`+paragraphs("the end", 5)+`
		</div><div id="comments">`+paragraphs("NOISE", 30)+`</div>`)
	want.Contains(t, page.Text, "the start", "## Social effects", "the end")
	want.Lacks(t, page.Text, "NOISE")
	want.Equal(t, len(page.Links), 0)
}

func TestPagesThatAreNotArticles(t *testing.T) {
	for name, source := range map[string]string{
		"short":      `<nav>NOISE</nav><h1>FIRST</h1><p>LAST<p hidden>NOISE`,
		"index":      `<nav>NOISE</nav><main><h1>FIRST</h1><ul>` + strings.Repeat(`<li><a href=/a>A chapter of the manual</a>`, 40) + `<li><a href=/z>LAST</a></ul></main>`,
		"navigation": `<nav><a href=/a>FIRST</a> <a href=/b>LAST</a></nav>`,
		"answers":    `<div class=question>FIRST</div><div><div class=answer><div>` + paragraphs("it", 20) + `</div></div><div class=answer>LAST</div></div>`,
		"discussion": `<h1>A topic</h1><div id=comments><div class=comment>` + paragraphs("FIRST", 9) + `</div><div class=comment>` + paragraphs("LAST", 1),
		"noscript":   `<div id=app>Loading...</div><noscript>` + paragraphs("FIRST and LAST", 3) + `</noscript>`,
		"layout":     `<table><tr><td>FIRST<td><table><tr><td>LAST</table></table>`,
	} {
		t.Run(name, func(t *testing.T) {
			text := readPage(t, source).Text
			want.Contains(t, text, "FIRST", "LAST")
			want.Lacks(t, text, "NOISE", "|")
		})
	}
	for _, shell := range want.Each(t, []string{"", "Loading…", "<noscript>You need to enable JavaScript to run this app.</noscript>"}) {
		_, err := fetchBody(t, "text/html", `<title>App</title><div id=root>`+shell+`</div><script>render("text")</script>`)
		want.Equal(t, errors.Is(err, errNoText), true)
	}
}

// hostilePages would each take minutes or gigabytes without one of the bounds.
func hostilePages() map[string]string {
	repeat := strings.Repeat
	var unclosed strings.Builder
	for i := range 200 {
		fmt.Fprintf(&unclosed, "<b id=%d><code id=%[1]d>", i)
	}
	return map[string]string{
		"deep":           repeat("<div>", 50_000) + "END",
		"deep and long":  repeat("<div>x, y", 500) + paragraphs("END", 10_000),
		"many tags":      repeat("<p>x", 1_000_000) + "END",
		"end tags":       repeat("x</p>", 1_000_000) + "END",
		"many images":    repeat("some text and some more text and on<img>", 100_000) + "END",
		"many siblings":  repeat("<span>x, y</span>", 14_000) + "END",
		"many breaks":    repeat("x<br><br>", 7_000) + "END",
		"many towers":    repeat(repeat("<div>some text, ", 60)+repeat("</div>", 60), 240) + "END",
		"many links":     repeat("<a href=x>some text</a> ", 59_000) + "END",
		"reopened":       "<p>" + unclosed.String() + repeat("<p>x", 30_000) + "END",
		"quotations":     repeat("<blockquote><ul><li>", 150) + "<pre>" + repeat("x\n", 300_000) + "END",
		"spans":          "<table>" + repeat("<tr><td colspan=99999 rowspan=99999>x<td>y", 2_000) + "END",
		"nested tables":  repeat("<table><tr><td>a<tr><td>", 100) + repeat("word ", 200_000) + "END",
		"long attribute": "<p class='" + repeat("a ", 1_000_000) + "'>END",
		"long title":     "<title>" + repeat("a - ", 500_000) + "</title>" + repeat("<h2>a b</h2>", 5_000) + "END",
	}
}

func TestHostileMarkupIsRead(t *testing.T) {
	for name, source := range hostilePages() {
		t.Run(name, func(t *testing.T) {
			text := readPage(t, source).Text
			want.Contains(t, text, "END")
			want.Equal(t, len(text) < 8*len(source), true)
		})
	}
}

func FuzzRead(f *testing.F) {
	seeds := []string{
		"<table><tr><td rowspan=2><pre><code>a<br><br></code></pre><tr><td>b<td>c</table><math><annotation>x</math>",
		"<frameset><svg><title/><template><ol start=9><li><a href=#>¶</a><sup>2</sup>" + paragraphs("it", 6),
		`<meta charset=latin1><meta http-equiv=refresh content="0;url=/b"><base href=//c/><nav>x</nav><main><h1>A</h1><img alt=b src=c><dl><dt>d<dd>e</dl></main>`,
	}
	mutate.Fuzz(f, seeds, 300, func(t *testing.T, source string, _ *rand.Rand) {
		page, err := read(&url.URL{Scheme: "https", Host: "example.com"}, "text/html", []byte(source))
		want.Equal(t, err != nil, page.Text == "" && page.refresh == nil)
		want.Equal(t, utf8.ValidString(page.Text), true)
	})
}
