package markdown

import (
	"bytes"
	"html"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/unicode/norm"

	"nacre/internal/term"
	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// checkStreaming draws source in pieces of up to longest bytes. What is settled must be what drawing
// it whole gives, style for style, and no draft may leave its line.
func checkStreaming(t *testing.T, source string, width, longest int, random *rand.Rand) {
	t.Helper()
	var streamed page
	keep := func(spans []term.Span) {
		for _, span := range spans {
			streamed.add(span.Style(), span.String())
		}
	}
	r := New(Options{})
	for rest := source; rest != ""; {
		size := min(1+random.IntN(longest), len(rest))
		settled, draft := r.Write(rest[:size], width)
		keep(settled)
		if text := plain(draft.Spans); strings.ContainsAny(text, "\n\t") || (term.Width(draft.Spans...) > 0 && draft.Column+term.Width(draft.Spans...) > width) {
			t.Fatalf("the draft %q leaves its line in %q", text, source)
		}
		rest = rest[size:]
	}
	keep(r.Close(width))
	if whole := render(source, Options{}, width); !slices.Equal(streamed.finish(), whole) {
		t.Fatalf("at %d columns, %.2000q gave\n%s\nin pieces, and whole\n%s", width, source, plain(streamed.spans), plain(whole))
	}
}

func ownExamples() []string {
	examples := slices.Clone(notMarkup)
	for _, c := range inlineCases {
		examples = append(examples, c[0])
	}
	for _, c := range blockCases {
		examples = append(examples, c.source)
	}
	return examples
}

func TestRandomMarkupDoesNotDependOnItsPieces(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := append(strings.Fields("* ** *** _ __ ~~ ` `` ``` ```python ```json ```sh ''' \" ' $ $$ \\( \\) \\[ \\] \\ [ ] ( ) ](a.b) [word][1] ][ ! < <br> > & &amp; # | |-| - 1. : :// = x word 5 é e\u0301 你 ， 👍🏽 ⚠️ ⌚\ufe0e 1\ufe0f\u20e3 🇫🇷 \\frac \\begin{cases} \\end{cases} { } ^"),
		" ", " ", " ", " ", "\n", "\n", "\n", "\n\n", "\t", "\r\n", "    ", "> ", "- ", "[x] ", strings.Repeat("long ", 45))
	for range 20_000 {
		var source strings.Builder
		for range 1 + random.IntN(30) {
			source.WriteString(parts[random.IntN(len(parts))])
		}
		checkStreaming(t, source.String(), 2+random.IntN(60), 1+random.IntN(8), random)
	}
}

func FuzzStreaming(f *testing.F) {
	seeds := append(ownExamples(), "&#27;[2J &#x202e; [a](b\x1b]0;c\a) $\\text{\x1b}$\n```\x1b\n\u009b\n```\n|\x1b|\n|-|\n|&#7;|")
	mutate.Fuzz(f, seeds, 2000, func(t *testing.T, source string, random *rand.Rand) {
		width := 2 + random.IntN(100)
		checkStreaming(t, strings.ToValidUTF8(source, "?"), width, 1<<random.IntN(4), random)
		if shown := drawn(source, width); shown != inert(shown) {
			t.Errorf("%q is not inert", shown)
		}
	})
}

type sample struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown"`
	HTML     string `json:"html"`
}

func realAnswers(t testing.TB) []string {
	data, err := os.ReadFile(need.Shared(t, "data/markdown/answers.jsonl"))
	want.NoError(t, err)
	var answers []string
	for line := range bytes.Lines(data) {
		var answer sample
		want.NoError(t, json.Unmarshal(line, &answer))
		answers = append(answers, answer.Text)
	}
	return answers
}

// checkKept fails unless shown has every letter and digit of text, in order if ordered is set.
func checkKept(t *testing.T, text, shown string, ordered bool) {
	t.Helper()
	rest := shown
	for at, c := range text {
		if !unicode.IsLetter(c) && !unicode.IsDigit(c) {
			continue
		}
		before, after, found := strings.Cut(rest, string(c))
		if !found {
			t.Fatalf("lost something before %.60q of %q from\n%s", text[at:], text, shown)
		}
		if rest = after; !ordered {
			rest = before + after
		}
	}
}

func TestRealAnswers(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	markup := regexp.MustCompile(`\\(begin|end)\{\w+\*?\}|\\sqrt\[[34]\]|\\[a-zA-Z]+|<br>`)
	for _, answer := range want.Each(t, realAnswers(t)) {
		for _, width := range []int{20, 60, 80, 120} {
			checkStreaming(t, answer, width, 1, random)
			checkStreaming(t, answer, width, 40, random)
			// Normalising turns ² back into 2. Wrapped cells change the order of a table's text.
			checkKept(t, norm.NFKD.String(markup.ReplaceAllString(answer, " ")), norm.NFKD.String(drawn(answer, width)), !strings.Contains(answer, "|"))
		}
		shown := drawn(answer, 120)
		for _, block := range want.Each(t, CodeBlocks(answer)) {
			want.Contains(t, shown, "\n"+block.Code+"\n")
			shown = strings.Replace(shown, block.Code, "", 1)
		}
		want.Lacks(t, shown, `\frac`, `\text`, `\( `, `\[`, "$$", "**", "```", "###")
	}
}

func TestTheCommonMarkExamples(t *testing.T) {
	data, err := os.ReadFile(need.Shared(t, "data/markdown/commonmark-spec.json"))
	want.NoError(t, err)
	var examples []sample
	want.NoError(t, json.Unmarshal(data, &examples))
	random, tags := rand.New(rand.NewPCG(5, 6)), regexp.MustCompile(`(?s)<.*?>`)
	for _, example := range examples {
		checkStreaming(t, example.Markdown, 10+random.IntN(70), 3, random)
		checkKept(t, html.UnescapeString(tags.ReplaceAllString(example.HTML, "")), drawn(example.Markdown, 80), true)
	}
}

func BenchmarkRealAnswers(b *testing.B) {
	text := strings.Join(realAnswers(b), "\n\n")
	b.Run("whole", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			render(text, Options{}, 100)
		}
	})
	b.Run("four-bytes-at-a-time", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			r := New(Options{})
			for at := 0; at < len(text); at += 4 {
				r.Write(text[at:min(at+4, len(text))], 100)
			}
		}
	})
}
