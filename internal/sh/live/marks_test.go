package live

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

func sifted(stream string, readSize int) (text string) {
	s := newSieve("T")
	for chunk := range slices.Chunk([]byte(stream), readSize) {
		s.sift(chunk, func(data []byte) { text += string(data) }, func(m mark) { text += "<" + string(m.kind) + m.text + ">" })
	}
	return text + string(s.held)
}

func TestMarksAreFoundWhereverReadsAreCut(t *testing.T) {
	const opening = "\x1b]6973;T;"
	for stream, expected := range want.Cases(t, map[string]string{
		"a" + opening + "E;1ls%0A%25\ab" + opening + "C;\a": "a<E1ls\n%>b<C>",
		"\x1b]133;A\a\x1b]6973;U;V;\a\x1b]6973;":            "\x1b]133;A\a\x1b]6973;U;V;\a\x1b]6973;",
		"\x1b\x1b" + opening + "D;0\a\x1b[m":                "\x1b\x1b<D0>\x1b[m",
		opening + "E;cut^C\r\nprompt":                       "\nprompt",
		opening + "E;cut" + opening + "C;\a":                "<C>",
	}) {
		for size := range len(stream) {
			want.Equal(t, sifted(stream, size+1), expected)
		}
	}
	want.Equal(t, len(sifted(opening+"E;"+strings.Repeat("x", 3*longestMark)+"\a", 4096)), longestMark+1)
}

func FuzzSieve(f *testing.F) {
	seeds := []string{"a\x1b]6973;T;E;1%\a\x1b]6973;T;\n\x1b]69", "\x1b]6973;U;V;\a\x1b\x1b]6973;T;D;0;0;/a%20b\a\x1b[m"}
	mutate.Fuzz(f, seeds, 1000, func(t *testing.T, stream string, random *rand.Rand) {
		whole := sifted(stream, len(stream)+1)
		want.Equal(t, sifted(stream, 1+random.IntN(16)), whole)
		if !strings.Contains(stream, "\x1b]6973;T;") {
			want.Equal(t, whole, stream)
		}
	})
}
