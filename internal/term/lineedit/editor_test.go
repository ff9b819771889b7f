package lineedit

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"nacre/internal/term/key"
	"nacre/internal/testkit/want"
)

// after returns the text that the keys leave, with | at the cursor, and the last action.
func after(e *Editor, keys string) (string, Action) {
	var action Action
	for sent := []byte(keys); len(sent) > 0; {
		pressed, length := key.Next(sent)
		if length == 0 {
			pressed, length = key.Escape, 1
		}
		action, sent = e.Press(pressed), sent[length:]
	}
	return e.Text()[:e.Cursor()] + "|" + e.Text()[e.Cursor():], action
}

func newEditor(vi bool) *Editor {
	e := &Editor{Vi: vi, Continues: true, Width: 12, History: []string{"git log", "one\ntwo\nthree", "Git push", "Git push", "ls"}}
	e.Reset("")
	return e
}

const up, down, left = string(key.Up), string(key.Down), string(key.Left)

func TestReadlinesKeys(t *testing.T) {
	for keys, text := range map[string]string{
		"你好👩‍👩‍👧e\u0301\x7f\x7f":                          "你好|",
		"ab cd\x01\x06\x04\x05!":                          "a cd!|",
		"a/b c.d\x17":                                     "a/b |",
		"a/b c.d\x1b\x7f\x1bb\x1bd":                       "a/b |.",
		"a b c\x17\x17x \x19":                             "a x b c|",
		"abc\x02\x0b\x01\x19":                             "c|ab",
		"teh\x14":                                         "the|",
		"one two\x15\x1f\x1f":                             "one |",
		"a\\\rb\x1b\rc\x1b[13;2ud":                        "a\nb\nc\nd|",
		"a\x1b[1;2D\x1b[15~\x1b[2~\x1bOP\x1b[I\x1bq\x00b": "ab|",
		"\x1b[200~a\r\n\tb\x1b[31m\x1b[201~":              "a\n\tb␛[31m|",
		"aaaa bbbb cccc" + up:                             "aaaa| bbbb cccc",
		"draft" + up + up + down + down + down:            "draft|",
		strings.Repeat(up, 5):                             "git log|",
		strings.Repeat(up, 4) + left + up:                 "one\ntwo|\nthree",
		"\x12git":                                         "Git push|",
		"\x12git\x12":                                     "git log|",
		"\x12git\x12\x12\x05!":                            "git log!|",
		up + "!" + down + up:                              "ls!|",
		"\x12git\x05\x12\x12":                             "git log|",
		"ab\x15\x18\x15":                                  "ab|",
		"mine\x12git\x07":                                 "mine|",
	} {
		if got, _ := after(newEditor(false), keys); got != text {
			t.Errorf("%q left %q, want %q", keys, got, text)
		}
	}
}

func TestVisKeys(t *testing.T) {
	for keys, text := range map[string]string{
		"":                      `foo (bar) "a b" ba|z`,
		"0x":                    `|oo (bar) "a b" baz`,
		"0cwX\x1b":              `|X (bar) "a b" baz`,
		"0dW.":                  `|"a b" baz`,
		"02dWu":                 `|foo (bar) "a b" baz`,
		"0d2e":                  `|bar) "a b" baz`,
		"0fbci(Q\x1b":           `foo (|Q) "a b" baz`,
		"F\"da\"":               `foo (bar) | baz`,
		"0fa;D":                 `foo (bar) |"`,
		"0dt)":                  `|) "a b" baz`,
		"0dfq":                  `|foo (bar) "a b" baz`,
		"0cfqx":                 `|oo (bar) "a b" baz`,
		"bciwé\x1b0.":           `|é (bar) "a b" é`,
		"0yw$p":                 `foo (bar) "a b" bazfoo| `,
		"03~rx":                 `FOO|x(bar) "a b" baz`,
		"A!\x1bI>\x1b":          `|>foo (bar) "a b" baz!`,
		"Sa\x1bob\x1bOc":        "a\nc|\nb",
		"Sa\x1bob\x1bkddp":      "b\n|a",
		"0ct)3.5\x1b$.":         `3.5) "a b" ba|z`,
		"0x3.":                  `|(bar) "a b" baz`,
		"u":                     "|",
		"0ta;":                  `foo (bar) |"a b" baz`,
		"0ci\"x":                `foo (bar) "x|" baz`,
		"0Rxy":                  `xy|o (bar) "a b" baz`,
		"Sone\x1bo two\x1bggdw": "|\n two",
		"Sa\x1bob\x1boc\x1bdk":  "|a",
		"ddkk":                  "|Git push",
		"/log\rA.":              "git log.|",
	} {
		if got, _ := after(newEditor(true), `foo (bar) "a b" baz`+"\x1b"+keys); got != text {
			t.Errorf("%q left %q, want %q", keys, got, text)
		}
	}
}

func TestActions(t *testing.T) {
	for keys, action := range want.Cases(t, map[string]Action{
		"a\r": Accept, "\x04": EndOfInput, "a\x04": None, "a\x03": Interrupt, "\x1b[200~a\x03": Interrupt, "\x18\x05": OpenEditor, "\x12ls\r": Accept,
		"a\\\r": None, "\x1b[200~a\\\x1b[201~\r": Accept,
	}) {
		_, got := after(newEditor(false), keys)
		want.Equal(t, got, action)
	}
}

func TestRandomKeysKeepTheCursorInTheTextAndEveryCharacterInARow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := append(strings.Split("dcyxXDCsSYiaIAoORr~pPu.kj/nhl0^$gGwWbBeE;,fFtT2()\"\\ é你👍\t\r\x1b\x1b\x1b\x7f\x01\x02\x04\x05\x06\x0b\x12\x14\x15\x17\x19\x1f", ""),
		up, down, left, string(key.NewLine), "\x1bb", "\x1bd", "\x1b[200~a\tb\n\x1b[201~")
	for range 4000 {
		e, pressed := newEditor(random.IntN(4) > 0), ""
		e.Width = 1 + random.IntN(12)
		for range 60 {
			next := keys[random.IntN(len(keys))]
			pressed += next
			after(e, next)
			rows, _, _ := e.Rows()
			var shown strings.Builder
			for _, row := range rows {
				shown.WriteString(e.text[row.Start:row.End])
			}
			if !utf8.ValidString(e.text[:e.cursor]) || !utf8.ValidString(e.text) || shown.String() != strings.ReplaceAll(e.text, "\n", "") {
				t.Fatalf("%q left %q at %d in the rows %v", pressed, e.text, e.cursor, rows)
			}
		}
	}
}
