package want

import (
	"errors"
	"fmt"
	"slices"
	"testing"
)

// recorder is a test that keeps its failures.
type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func (r *recorder) Fatalf(format string, args ...any) { r.Errorf(format, args...) }

func TestAFailureNamesItsCase(t *testing.T) {
	r, other := &recorder{TB: t}, &recorder{TB: t}
	for word, length := range Cases(r, map[string]int{"one": 3, "three": 4}) {
		Equal(r, len(word), length)
	}
	for word := range Cases(r, map[string]bool{"a\n": true}) {
		for _, c := range Each(r, []struct{ part string }{{"a"}, {"b"}, {"c"}}) {
			Contains(r, word, c.part)
			if c.part == "b" {
				NoError(other, errors.New("in another test"))
				break
			}
		}
	}
	NoError(r, errors.New("after the loops"))

	if failures := slices.Concat(r.failures, other.failures); !slices.Equal(failures, []string{
		"case \"three\"\ngot  5\nwant 4",
		"case \"a\\n\"\ncase 1, {part:b}\n\"b\" is missing from:\na\n",
		"after the loops",
		"in another test",
	}) {
		t.Errorf("the failures are %q", failures)
	}
}
