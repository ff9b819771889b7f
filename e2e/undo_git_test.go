//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func TestAFetchIsNotUndoneFromUnderLaterWork(t *testing.T) {
	t.Parallel()
	for command, later := range want.Cases(t, map[string]string{
		"git fetch -q up":                  "git merge -q up/main; git commit -q --allow-empty -m mine",
		"git pull -q --ff-only up main":    "git commit -q --allow-empty -m mine",
		"git fetch -q up main:from-theirs": "git reset -q --hard from-theirs; git commit -q --allow-empty -m mine",
	}) {
		m := repository(t)
		m.sh("git clone -q . ../up; (cd ../up; echo 3 > d; git add d; git commit -qm theirs); git remote add up ../up")
		m.run("run", command)
		m.sh(later)
		got := m.run("undo", "--yes")
		got.fails(t, 1, "nothing was undone")
		want.Contains(t, got.stdout, "there is later work in it (main: ")
		m.run("undo", "--yes", "--skip-conflicts")
		want.Equal(t, m.sh("git fsck --no-dangling 2>&1; git log --format=%s"), "mine\ntheirs\ntwo\none\n")
	}
}

func TestAGitChangeIsToldInGitsTerms(t *testing.T) {
	t.Parallel()
	m := repository(t)
	two, one := m.sh("git rev-parse HEAD")[:7], m.sh("git rev-parse HEAD~")[:7]
	want.Contains(t, m.run("run", "git", "reset", "-q", "--hard", "HEAD~").stderr, "main: "+two+" → "+one+", 3 files")
	want.Contains(t, m.run("undo", "--list").stdout, "main: "+two+" → "+one)
	got := m.undoes()
	want.Contains(t, got.stdout, "main: "+one+" → "+two+", 3 files")
	want.Lacks(t, got.stdout, ".git", "objects")
	want.Equal(t, m.sh("git status -s; git log --format=%s"), "two\none\n")
}

func TestALinkedWorkTreeComesBack(t *testing.T) {
	t.Parallel()
	for _, command := range want.Each(t, []string{"git worktree remove --force ../trees/wt", "git worktree remove -f wt", "git worktree move ../trees/wt ../moved"}) {
		m := repository(t)
		m.sh("git worktree add -q ../trees/wt; cd ../trees/wt; echo edit > a; echo new > new; git add new")
		const state = "git worktree list; ls ..; cd ../trees/wt; git status -s; cat a new"
		before := m.sh(state)
		want.Equal(t, m.run("run", command).status, 0)
		m.undoes()
		want.Equal(t, m.sh(state), before)
	}
}

func TestAnEditAmongManyCommittedFilesComesBack(t *testing.T) {
	t.Parallel()
	m := repository(t)
	m.configure("[undo]\ncheckpoint_files = 200\ncheckpoint_mb = 1")
	makeFiles(t, m.dir, 600, func(i int) string { return strings.Repeat(numbered(i), 300) })
	m.sh("git add .; git commit -qm many; echo edit >> package-0/lib-5/module-599.js")
	before := m.sh(treeListing)
	for _, command := range want.Each(t, []string{"git reset -q --hard", "git checkout -q .", "git reset -q --hard HEAD~"}) {
		want.Equal(t, m.run("run", command).status, 0)
		m.undoes()
		want.Equal(t, m.sh(treeListing), before)
	}
}

var gitSeeds = flag.Int("git-seeds", 12, "how many random git histories to try")

// gitOperations may fail, as they do in real use. N is a number of its own, F a file, and B a branch.
var gitOperations = []string{
	"git add -A", "git add F", "git commit -qam N", "git commit -qam N", "git commit -q --amend -m N", "git rm -qf F", "git mv F mN",
	"git reset -q --hard", "git reset -q --hard HEAD~", "git reset -q HEAD~", "git reset -q --soft B", "git restore F", "git clean -fdxq",
	"git switch -qc B", "git switch -q B", "git checkout -qf B", "git checkout -q HEAD~", "git branch -qD B", "git branch -M B", "git branch B",
	"git merge -q B", "git merge --abort", "git rebase -q B", "git rebase --abort", "git cherry-pick B", "git revert --no-edit HEAD",
	"git stash -q", "git stash -qu", "git stash pop -q", "git stash drop -q", "git tag tN", "git notes add -fm N",
	"git fetch -q up", "git pull -q --no-rebase up main", "git pull -q --rebase up main", "git status", "git pack-refs --all",
	"git gc -q --prune=now", "git reflog expire --all --expire=now; git gc -q --prune=now", "git repack -adq",
}

// gitHistory is a repository in which random things are done.
type gitHistory struct {
	*machine
	random *rand.Rand
	count  int
}

func (h *gitHistory) fill(pattern string) string {
	h.count++
	return regexp.MustCompile(`\b[FB]\b|N\b`).ReplaceAllStringFunc(pattern, func(blank string) string {
		switch blank {
		case "F":
			return []string{"a", "b", "c", "d"}[h.random.IntN(4)]
		case "B":
			return []string{"main", "topic", "fix/x"}[h.random.IntN(3)]
		}
		return fmt.Sprint(h.count)
	})
}

func (h *gitHistory) operation() string {
	return h.fill(gitOperations[h.random.IntN(len(gitOperations))])
}

func (h *gitHistory) byHand(line string) {
	h.t.Log("by hand:", line)
	h.sh("{ " + line + "; } > /dev/null 2>&1 || true")
}

// facts returns all that a user could miss, one thing a line: refs, HEAD, stashes, the index and the files.
func (h *gitHistory) facts() []string {
	return strings.Split(h.sh(`git for-each-ref; echo "HEAD $(cat .git/HEAD)"; git stash list --format='stash %H' 2>&1 || true
		git ls-files -s; ls .git | grep -E 'MERGE_HEAD|rebase-|CHERRY' || true
		find . -name .git -prune -o -type f -exec cksum {} + | sort`), "\n")
}

func (h *gitHistory) wantSound() {
	h.t.Helper()
	if output, err := h.command("git", "fsck", "--no-dangling").CombinedOutput(); err != nil {
		h.t.Fatalf("git fsck: %v\n%s", err, output)
	}
}

func without(facts, others []string) []string {
	return slices.DeleteFunc(slices.Clone(facts), func(fact string) bool { return slices.Contains(others, fact) })
}

func TestRandomGitOperationsAreUndoneWithoutLosingLaterWork(t *testing.T) {
	t.Parallel()
	for seed := range *gitSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := &gitHistory{machine: repository(t), random: rand.New(rand.NewPCG(uint64(seed), 14))}
			h.sh("git clone -q . ../up; git remote add up ../up; git branch topic HEAD~")
			run := []string{"run"}
			if seed%3 == 2 && h.canConfine() {
				run = append(run, "--confine", "--write", "../up")
			}
			type ran struct {
				id            string
				before, after []string
			}
			var commands []ran
			for range 7 {
				h.byHand(h.fill("echo N >> F; cd ../up; echo N > e; git add e; git commit -qm N"))
				before, command := h.facts(), h.operation()
				t.Log(run, command)
				if got := h.run(append(run, command)...); strings.Contains(got.stderr, "takes that back") {
					commands = append(commands, ran{got.undoID(t), before, h.facts()})
				} else {
					want.Equal(t, h.facts(), before)
				}
				if h.random.IntN(2) == 0 {
					h.byHand(h.operation())
				}
				for len(commands) > 0 && h.random.IntN(2) == 0 {
					last := commands[len(commands)-1]
					commands = commands[:len(commands)-1]
					h.undoAndCheck(last.id, last.before, last.after)
				}
			}
			for _, last := range slices.Backward(commands) {
				h.undoAndCheck(last.id, last.before, last.after)
			}
			if len(commands) > 0 { // even force must leave a sound repository
				h.run("undo", "--yes", "--force", commands[0].id)
				h.wantSound()
			}
		})
	}
}

// undoAndCheck undoes a command, before and after which those were the facts.
func (h *gitHistory) undoAndCheck(id string, before, after []string) {
	h.t.Helper()
	now, args := h.facts(), []string{"undo", "--yes", id}
	if h.random.IntN(2) == 0 {
		args = append(args, "--skip-conflicts")
	}
	got := h.run(args...)
	h.t.Logf("%v: %d\n%s%s", args, got.status, got.stdout, got.stderr)
	h.wantSound()
	undone := h.facts()
	laterWork := without(now, after)
	if lost := without(laterWork, undone); len(lost) > 0 {
		h.t.Fatalf("later work has gone: %q", lost)
	}
	saysDone := got.status == 0 && (strings.Contains(got.stderr, "✓") || strings.Contains(got.stdout, "already as they were"))
	if missing := without(without(before, after), undone); saysDone && len(missing) > 0 {
		h.t.Fatalf("it says that it is done, but these are not back: %q", missing)
	}
	if slices.Equal(now, after) && got.status == 0 && saysDone {
		want.Equal(h.t, undone, before)
	}
}
