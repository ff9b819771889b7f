package lineedit

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"nacre/internal/base/safetext"
	"nacre/internal/term/key"
	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

func FuzzKeys(f *testing.F) {
	seeds := []string{
		"你好👩‍👩‍👧e\u0301\x7f\x02\x14\x17\x19\x1f\x1bb\x1bd\\\r", "a\x1b[200~b\t\r\n\x1b]0;c\a\x1b[201~" + up + down + left + "\x12git\x12\x07",
		"foo (bar) \"a b\"\x1b0d2eu3.fbci(Q\x1b;yyp~rxRab\x1b/log\rnggdG", "a\x1b99yl99p99.", "ÿa\x1bF\xbf",
	}
	mutate.Fuzz(f, seeds, 1000, func(t *testing.T, keys string, random *rand.Rand) {
		e := newEditor(random.IntN(2) == 0)
		e.Width = 1 + random.IntN(20)
		for sent := []byte(keys); len(sent) > 0 && len(e.text) < 10_000; {
			pressed, length := key.Next(sent)
			if length == 0 {
				pressed, length = key.Escape, 1
			}
			e.Press(pressed)
			sent = sent[length:]
			want.Equal(t, safetext.Prose(e.text).String(), e.text)
			want.Equal(t, utf8.ValidString(e.text[:e.cursor]), true)
		}
		rows, _, _ := e.Rows()
		var shown strings.Builder
		for _, row := range rows {
			shown.WriteString(e.text[row.Start:row.End])
		}
		want.Equal(t, shown.String(), strings.ReplaceAll(e.text, "\n", ""))
	})
}
