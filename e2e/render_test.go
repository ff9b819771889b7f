//go:build unix

package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

// trickle has a new machine answer with text in pieces of that many characters, each of which nacre
// has recorded before the next is sent, and returns the terminal when it is over.
func trickle(t *testing.T, text string, size, columns int) *terminal {
	more := make(chan string)
	m := anotherMachine(t, fakellm.Reply{More: more})
	m.columns = columns
	m.configure("show_usage = false")
	m.write(m.configPath(), strings.ReplaceAll(m.read(m.configPath()), heldKey, "")) // what might begin a key is held back
	s := m.start("--log-file", m.path("log"), "go on")
	sent := 0
	for piece := range slices.Chunk([]rune(text), size) {
		more <- string(piece)
		sent++
		eventually(t, func() bool { return strings.Count(m.read("log"), `"delta"`) == sent }, s.shown)
	}
	close(more)
	s.exits(0)
	return s
}

const assorted = "# Plan\n\nIt costs $5 and $10, or **much more than that** with `--every-option on` and [docs](https://a.example/b). " +
	"你好世界，这是一个很长的句子。😀 So $x^2 \\le \\alpha$.\n\n- [x] one\n  1. two that is long enough to be wrapped here\n> quoted *text\n\n" +
	"| a | b |\n|---|--:|\n| 名 | 1 |\n\n```go\nif x {\n\treturn \"a string that runs past the edge of the screen\"\n}\n```\n"

func TestTheScreenDoesNotDependOnThePieces(t *testing.T) {
	t.Parallel()
	whole := trickle(t, assorted, len(assorted), 40)
	want.Equal(t, whole.shown(), `Plan

It costs $5 and $10, or much more than
that with --every-option on and docs
(https://a.example/b). 你好世界，这是一
个很长的句子。😀 So x² ≤ α.

☑ one
  1. two that is long enough to be
     wrapped here
│ quoted *text

a  │ b
───┼──
名 │ 1

── go ──────────────────────────────────
if x {
        return "a string that runs past
the edge of the screen"
}
────────────────────────────────────────`)
	for _, size := range want.Each(t, []int{1, 7}) {
		pieces := trickle(t, assorted, size, 40)
		want.Equal(t, pieces.emulated().Render(), whole.emulated().Render())
		want.Equal(t, regexp.MustCompile(`\x1b\[[\d;]*[AFHJ]`).FindString(pieces.raw()), "") // nothing goes back up
	}
}

func numberedWords(from, to int) string {
	var words []string
	for i := from; i < to; i++ {
		words = append(words, fmt.Sprintf("w%03d", i))
	}
	return strings.Join(words, " ")
}

func TestEachWordIsShownOnce(t *testing.T) {
	t.Parallel()
	exactWidth, tabs, tall := numberedWords(0, 4)+"!", "w004\tw005\t\tw006", numberedWords(7, 130)
	text := exactWidth + "\n" + tabs + "\n" + tall + "\n```\n" + exactWidth + "\n```"
	shown := trickle(t, text, 3, len(exactWidth)).shown()
	want.Equal(t, strings.Fields(strings.NewReplacer("─", "", "code", "```").Replace(shown)), strings.Fields(strings.TrimSuffix(text, "```")))
	want.Lacks(t, shown, "\n\n")
}

func TestAResizeInTheMiddleOfAnAnswer(t *testing.T) {
	more := make(chan string)
	s := newMachine(t, fakellm.Reply{Text: numberedWords(0, 5) + " w0", More: more}).start("go on").endsWith("w004 w0")
	s.resize(32)
	more <- "05 " + numberedWords(6, 14)
	s.endsWith("w013").resize(50)
	more <- " " + numberedWords(14, 23)
	close(more)
	s.exits(0)
	want.Contains(t, s.shown(), numberedWords(0, 6)+"\n"+numberedWords(6, 12)+"\n"+numberedWords(12, 22)+"\nw022\n")
}

func TestASpinnerCoversTheWaitAndLeavesNoTrace(t *testing.T) {
	more := make(chan string)
	s := newMachine(t, fakellm.Reply{More: more}).start("go on").endsWith(" Thinking")
	more <- "|a|\n|-|\n|1|\n"
	s.endsWith("… a table, 1 row so far")
	close(more)
	s.exits(0)
	want.Equal(t, strings.HasPrefix(s.shown(), "a\n─\n1\n7 tokens"), true)
}

func TestMarkdownCanBeLeftAsWritten(t *testing.T) {
	m := newMachine(t, says("# A **b**"))
	want.Equal(t, m.run("go on").stdout, "# A **b**\n")
	m.configure("markdown = false\nshow_usage = false")
	want.Equal(t, m.start("go on").exits(0), "# A **b**\n")
}

func TestWithoutColourReasoningIsLabelled(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Reasoning: "Hm.", Text: "## Run `ls`"})
	m.env = append(m.env, "NO_COLOR=1")
	s := m.start("go on")
	s.exits(0)
	want.Contains(t, s.shown(), "[thinking]\nHm.\n\n[answer]\n## Run `ls`\n")
	want.Equal(t, regexp.MustCompile(`\x1b\[[\d;]*m`).FindString(s.raw()), "")
}
