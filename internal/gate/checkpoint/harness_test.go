//go:build unix

package checkpoint

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"nacre/internal/gate/change"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// scratch is a tree to run commands in, and a store beside it.
type scratch struct {
	testing.TB
	Store
	root, dir string
	// picturesObjects has pictures include git's objects, which an undo otherwise leaves behind.
	picturesObjects bool
	// prelude goes before each script.
	prelude string
}

func newScratch(t testing.TB, setup string) *scratch {
	t.Helper()
	root := resolve(t.TempDir())
	s := scratchAt(t, root)
	want.NoError(t, os.Mkdir(s.dir, 0o755))
	t.Cleanup(func() { _ = exec.Command("chmod", "-R", "u+rwX", root).Run() }) // or it could not be removed
	s.bash(setup)
	return s
}

func scratchAt(t testing.TB, root string) *scratch {
	store := Store{Folder: filepath.Join(root, "store"), Home: filepath.Join(root, "home"), Budget: Budget{Files: 20_000, Bytes: 500 << 20}, Lifetime: 7 * 24 * time.Hour}
	return &scratch{TB: t, Store: store, root: root, dir: filepath.Join(root, "tree")}
}

func (s *scratch) in(name string) string { return filepath.Join(s.dir, name) }

func (s *scratch) command(script string) *exec.Cmd {
	command := exec.Command(need.Program(s, "bash"), "-ec", s.prelude+script)
	command.Dir = s.dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.Home, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com",
	}
	return command
}

func (s *scratch) bash(script string) string {
	s.Helper()
	output, err := s.command(script).CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// age lets the clock tick, so that the files are no longer racy and are plainly older than a command.
func age() { time.Sleep(30 * time.Millisecond) }

func (s *scratch) watch() Scope { return Scope{Watch: []string{s.dir}} }

// targets makes trees of names. A leading minus marks one as Unlinked.
func (s *scratch) targets(names ...string) (scope Scope) {
	for _, name := range names {
		name, unlinked := strings.CutPrefix(name, "-")
		target := change.Target{Path: s.in(name), Tree: true, Unlinked: unlinked}
		if unlinked {
			target.Fate = change.Removed
		}
		scope.Targets = append(scope.Targets, target)
	}
	return scope
}

func (s *scratch) begin(scope Scope, command string) *Checkpoint {
	s.Helper()
	c, err := s.Checkpoint(s.Context(), Request{Command: command, Dir: s.dir, Scope: scope})
	want.NoError(s, err)
	return c
}

func (s *scratch) run(scope Scope, command string) Record {
	s.Helper()
	c := s.begin(scope, command)
	s.bash(command)
	record, err := c.Finish(s.Context(), 0)
	want.NoError(s, err)
	return record
}

func (s *scratch) plan(id string) *Plan {
	s.Helper()
	if id == "" {
		plan, err := s.PlanLatest(s.Context(), everywhere)
		want.NoError(s, err)
		return plan
	}
	plan, err := s.Plan(s.Context(), id)
	want.NoError(s, err)
	return plan
}

func everywhere(Record) bool { return true }

// undoSteps is undo that returns the steps.
func (s *scratch) undoSteps(id string) string {
	s.Helper()
	steps := s.describe(s.plan(id).Steps)
	s.undo(id)
	return steps
}

func (s *scratch) apply(id string, keep func(Step) bool) Result {
	s.Helper()
	result, err := s.plan(id).Apply(s.Context(), keep)
	want.NoError(s, err)
	return result
}

// undo expects every step to be taken.
func (s *scratch) undo(id string) Result {
	s.Helper()
	result := s.apply(id, nil)
	want.Equal(s, s.describe(result.Left), "")
	return result
}

func force(Step) bool { return true }

func (s *scratch) list() []Record {
	s.Helper()
	records, err := s.List()
	want.NoError(s, err)
	return records
}

func (s *scratch) describe(steps []Step) string {
	var lines []string
	for _, step := range steps {
		line := fmt.Sprint(step.Action, " ", step.Path)
		if step.From != "" {
			line += " from " + step.From
		}
		if step.Incidental {
			line += " (incidental)"
		}
		if reasons := step.Conflict + step.Unsaved; reasons != "" {
			line += ": " + reasons
		}
		lines = append(lines, strings.ReplaceAll(line, s.dir+"/", ""))
	}
	return strings.Join(lines, "\n")
}

// picture describes each path in a tree, using nothing of the package under test.
type picture map[string]string

func (s *scratch) picture() picture {
	s.Helper()
	p, firstName := picture{}, map[uint64]string{}
	want.NoError(s, filepath.Walk(s.dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		if strings.HasSuffix(path, "/.git/objects") && !s.picturesObjects {
			return fs.SkipDir
		}
		name, stat := strings.TrimPrefix(path, s.dir), info.Sys().(*syscall.Stat_t)
		target, _ := os.Readlink(path)
		p[name] = fmt.Sprint(info.Mode(), " ", stat.Uid, ":", stat.Gid, " ", info.ModTime().UnixNano(), " ", target)
		if info.Mode().IsRegular() {
			if firstName[stat.Ino] == "" {
				firstName[stat.Ino] = name
			}
			data, err := os.ReadFile(path)
			p[name] += fmt.Sprintf("%.4x, %d names, the first %q", sha256.Sum256(data), stat.Nlink, firstName[stat.Ino])
			return err
		}
		return nil
	}))
	return p
}

func (s *scratch) wantPicture(wanted picture) {
	s.Helper()
	got := s.picture()
	all := maps.Clone(got)
	maps.Copy(all, wanted)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if got[name] != wanted[name] {
			s.Errorf("%q\n  is   %s\n  want %s", name, got[name], wanted[name])
		}
	}
	if s.Failed() {
		s.FailNow()
	}
}

// roundTrip runs, undoes, redoes and undoes a command, and returns the first plan.
func (s *scratch) roundTrip(scope Scope, command string) string {
	s.Helper()
	before := s.picture()
	id := s.run(scope, command).ID
	after, steps := s.picture(), s.describe(s.plan(id).Steps)
	undo := s.undo("")
	s.wantPicture(before)
	want.Equal(s, s.describe(s.plan(id).Steps), "")
	s.undo(undo.Record.ID)
	s.wantPicture(after)
	s.undo("")
	s.wantPicture(before)
	return steps
}

// stored returns the size of the blobs that are the store's alone.
func (s *scratch) stored() (size int64) {
	for _, name := range s.names(blobsFolder) {
		if blob, _ := lstat(s.blobPath(name)); blob.names == 1 && blob.kind == regular {
			size += blob.size
		}
	}
	return size
}
