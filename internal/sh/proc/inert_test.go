package proc

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

func inert(pieces ...string) string {
	var shown bytes.Buffer
	writer := inertWriter{to: &shown}
	for _, piece := range pieces {
		_, _ = writer.Write([]byte(piece))
	}
	return shown.String()
}

var inertCases = map[string]string{
	"\x1b[1;31mred\x1b[0m £ ©\x1b[2A\x1b(B\a":    "\x1b[1;31mred\x1b[0m £ ©\x1b[2A\x1b(B\a",
	"a\x1b]52;c;eA==\ab":                         "ab",
	"a\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\b": "alinkb",
	"a\x1bP$qm\x1b\\b\x1b_G\x1b\\c":              "abc",
	"a\u009d0;title\u009cb":                      "ab",
	"a\x1b\x1b]0;title\ab":                       "ab",
	"a\x1b\r]0;title\ab":                         "a\r]0;title\ab",
	"a\x1b]never ended\nb":                       "a\nb",
}

func TestAConfinedCommandCanOnlyDraw(t *testing.T) {
	for written, shown := range want.Cases(t, inertCases) {
		want.Equal(t, inert(written), shown)
		want.Equal(t, inert(strings.Split(written, "")...), shown)
	}
}

func FuzzInert(f *testing.F) {
	mutate.Fuzz(f, slices.Sorted(maps.Keys(inertCases)), 2000, func(t *testing.T, written string, _ *rand.Rand) {
		want.Lacks(t, inert(written), "\x1b]", "\x1bP", "\x1b_", "\x1b^", "\x1bX", "\u009d", "\u0090")
	})
}
