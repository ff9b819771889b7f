package script

import (
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func TestApproximate(t *testing.T) {
	for _, c := range [][3]string{
		{"bash", "rm -r !(keep) d/@(a|b).o $(ls)", "rm -r * d/*.o $(ls)"},
		{"zsh", "rm *.o(.) d/*(N/); echo >! a >| b", "rm *.o d/*; echo > a > b"},
		{"zsh", "rm *(D) *.(c|h)", "rm *(D) *.(c|h)"},
		{"fish", "for f in (ls; true); rm $f end; end > log", "for f in $(ls true) do rm $f end done > log"},
		{"fish", "if a; b; else if c; d; else; begin; e; end; end", "if a then b elif c then d else { e } fi"},
		{"fish", `set -l x 'a'; and rm $x 'it\'s (\\)' "(a)" \(`, `x='a' rm $x 'it'\''s (\)' "(a)" \(`},
	} {
		_, got := Approximate(c[0], c[1])
		want.Equal(t, strings.Join(strings.Fields(got), " "), c[2])
	}
}

func FuzzApproximate(f *testing.F) {
	f.Add("for f in (ls 'a\\'b'); if not x; end; end)")
	f.Fuzz(func(t *testing.T, source string) {
		if _, got := Approximate("fish", source); len(got) > 4*len(source) {
			t.Errorf("%q grew to %q", source, got)
		}
	})
}
