package gate

import (
	"math/rand/v2"
	"strings"
	"testing"

	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

func FuzzReplaceOnce(f *testing.F) {
	seeds := []string{"one\r\ntwo\r\nthree", "aaa\nab\r\n\r\nb\n", "x\r\r\ny\rz\n"}
	mutate.Fuzz(f, seeds, 500, func(t *testing.T, text string, random *rand.Rand) {
		plain := withPlainEnds(text)
		if plain == "" || strings.Contains(text, "\x00") {
			return
		}
		start := random.IntN(len(plain))
		end := start + 1 + random.IntN(len(plain)-start)
		old := plain[start:end]
		if strings.Contains(old, "\r\n") { // which was a lone CR before a CRLF, and is read as a line end again
			return
		}
		edited, err := replaceOnce(text, old, "\x00")
		want.Equal(t, err == nil, strings.Index(plain, old) == strings.LastIndex(plain, old))
		if before, after, replaced := strings.Cut(edited, "\x00"); replaced {
			want.Equal(t, strings.HasPrefix(text, before) && strings.HasSuffix(text, after), true)
			want.Equal(t, [2]string{withPlainEnds(before), withPlainEnds(after)}, [2]string{plain[:start], plain[end:]})
		}
	})
}

func TestUnchangedLinesKeepTheirOwnEnds(t *testing.T) {
	edited, err := replaceOnce("a\r\nb\nc\r\nb\r\nd\ne\n", "a\nb\nc\nb\nd\n", "A\nb\nC\nb\nnew\nd\n")
	want.NoError(t, err)
	want.Equal(t, edited, "A\r\nb\nC\r\nb\r\nnew\r\nd\ne\n")
}
