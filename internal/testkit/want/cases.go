package want

import (
	"fmt"
	"iter"
	"slices"
	"sync"
	"testing"
)

// Cases ranges over a table of cases. An assertion that fails in the loop's body names the key.
func Cases[K comparable, V any](t testing.TB, table map[K]V) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for key, value := range table {
			name := func() string { return describe(key) }
			if !during(t, name, func() bool { return yield(key, value) }) {
				return
			}
		}
	}
}

// Each ranges over a list of cases. An assertion that fails in the loop's body gives the index and the case.
func Each[V any](t testing.TB, list []V) iter.Seq2[int, V] {
	return func(yield func(int, V) bool) {
		for i, value := range list {
			name := func() string { return fmt.Sprintf("%d, %s", i, describe(value)) }
			if !during(t, name, func() bool { return yield(i, value) }) {
				return
			}
		}
	}
}

func describe(value any) string {
	const longest = 200
	if text, isText := value.(string); isText {
		return fmt.Sprintf("%.*q", longest, text)
	}
	quoted := fmt.Sprintf("%.*q", longest, fmt.Sprintf("%+v", value))
	return quoted[1 : len(quoted)-1]
}

// openCase is one round of a loop. Its name is worked out only for a failure.
type openCase struct {
	t    testing.TB
	name func() string
}

// open holds the rounds in progress in all tests, outermost first.
var open struct {
	sync.Mutex
	cases []*openCase
}

func during(t testing.TB, name func() string, body func() bool) bool {
	round := &openCase{t, name}
	open.Lock()
	open.cases = append(open.cases, round)
	open.Unlock()
	defer func() {
		open.Lock()
		defer open.Unlock()
		open.cases = slices.DeleteFunc(open.cases, func(other *openCase) bool { return other == round })
	}()
	return body()
}

// inCase returns a line for each loop that t is in, to begin a failure's message with.
func inCase(t testing.TB) (lines string) {
	open.Lock()
	defer open.Unlock()
	for _, round := range open.cases {
		if round.t == t {
			lines += "case " + round.name() + "\n"
		}
	}
	return lines
}
