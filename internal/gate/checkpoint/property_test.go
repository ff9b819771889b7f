//go:build unix

package checkpoint

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

var seeds = flag.Int("seeds", 40, "how many random histories to try")

// randomScript draws on so few names that operations collide. Many fail, which is fine.
func randomScript(random *rand.Rand, length int) string {
	names := []string{"a", "b", "c", "'d e'", `$'\xff\n'`}
	path := func() string {
		elements := make([]string, 1+random.IntN(2)*random.IntN(3))
		for i := range elements {
			elements[i] = names[random.IntN(len(names))]
		}
		return "./" + strings.Join(elements, "/")
	}
	operations := []string{
		"echo N > P", "echo N > P", "echo N >> P", ": > P", "seq N 60000 > P", "mkdir -p P", "mkdir -p P", "mkdir -p P && echo N > P/a",
		"rm -f P", "rm -rf P", "mv P Q", "mv P Q", "mv -f P Q", "cp -Rp P Q", "cp P Q", "ln P Q", "ln -f P Q", "ln -sn c P", "ln -sfn nowhere P",
		"mv P t && { mv Q P; mv t Q; }", "mv P t && mkdir P && mv t P/b", "rm -rf P; mkdir P", "rm -rf P; echo N > P",
		"chmod 700 P", "chmod u+s,+t P", "chmod a-w P", "chmod -R u+w P", "touch -t 200102030405 P", "touch -h P", "sed -i.b s/1/2/ P",
	}
	var script strings.Builder
	for range length {
		fill := strings.NewReplacer("P", path(), "Q", path(), "N", fmt.Sprint(random.IntN(90)+10))
		fmt.Fprintf(&script, "{ %s; } 2>/dev/null || true\n", fill.Replace(operations[random.IntN(len(operations))]))
	}
	return script.String()
}

func TestRandomCommandsAreUndoneAndRedone(t *testing.T) {
	tryRandomHistories(t, func(s *scratch, random *rand.Rand, command string) {
		scope := s.watch()
		if random.IntN(2) == 0 {
			scope = s.targets(".")
		}
		s.run(scope, command)
	})
}

// tryRandomHistories has run protect and run three commands, which it then undoes, redoes and undoes.
func tryRandomHistories(t *testing.T, run func(s *scratch, random *rand.Rand, command string)) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			s := newScratch(t, randomScript(random, 25))
			pictures := []picture{s.picture()}
			for i := range 3 {
				command := randomScript(random, 1+random.IntN(12)) + fmt.Sprintf("chmod u+w .; echo > marker%d", i)
				t.Log(command)
				run(s, random, command)
				pictures = append(pictures, s.picture())
			}
			var undos [3]string
			undoAll := func() {
				for i := 2; i >= 0; i-- {
					t.Logf("undo %d:\n%s", i, s.describe(s.plan("").Steps))
					s.dieDuringUndo("", random.IntN(12))
					undos[i] = s.list()[0].ID
					s.wantPicture(pictures[i])
				}
			}
			undoAll()
			for i, id := range undos {
				t.Logf("redo %d:\n%s", i, s.describe(s.plan(id).Steps))
				s.dieDuringUndo(id, random.IntN(12))
				s.wantPicture(pictures[i+1])
			}
			undoAll()
		})
	}
}

// Whatever the budget leaves out, an undo must not destroy old content that the command did not.
func TestOverBudgetAnUndoLosesNothing(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			s := newScratch(t, randomScript(random, 40))
			s.Budget.Bytes = int64(1 + random.IntN(9))
			contents := func() []string {
				return strings.Fields(s.bash(`find . -type f -size +0 -exec sh -c 'for f; do cksum < "$f"; done' sh {} + | tr ' ' -`))
			}
			before, command := contents(), randomScript(random, 12)+"chmod u+w .; touch marker"
			s.run(s.watch(), command)
			after := contents()
			t.Logf("%s\n%s", command, s.describe(s.plan("").Steps))
			s.apply("", nil)
			undone := contents()
			want.Equal(t, slices.ContainsFunc(before, func(sum string) bool { return slices.Contains(after, sum) && !slices.Contains(undone, sum) }), false)
		})
	}
}

// fatalContext stops an Apply dead between two of its moves, with none of the tidying that an
// interrupt allows. Apply looks at its context before each move.
type fatalContext struct {
	context.Context
	begun func() bool
	moves int
}

func (c *fatalContext) Err() error {
	if c.begun() {
		if c.moves--; c.moves < 0 {
			runtime.Goexit()
		}
	}
	return nil
}

// dieDuringUndo undoes a record, dying after some moves if it takes so many, and then resuming.
func (s *scratch) dieDuringUndo(id string, moves int) {
	plan, records, ended := s.plan(id), len(s.names(recordsFolder)), make(chan bool)
	begun := func() bool { return len(s.names(recordsFolder)) > records }
	go func() {
		defer close(ended)
		result, err := plan.Apply(&fatalContext{s.Context(), begun, moves}, nil)
		want.Equal(s, err, nil)
		want.Equal(s, s.describe(result.Left), "")
		ended <- true
	}()
	if !<-ended {
		plan = s.plan("")
		s.Logf("resuming after %d moves:\n%s", moves, s.describe(plan.Steps))
		want.Equal(s, plan.Record.HalfUndone, true)
		s.undo("")
	}
}
