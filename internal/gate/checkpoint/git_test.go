//go:build unix

package checkpoint

import (
	"regexp"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func newRepository(t *testing.T, initFlags, more string) *scratch {
	t.Parallel()
	need.Program(t, "git")
	return newScratch(t, "git init -qb main "+initFlags+`
		git config gc.auto 0; git config maintenance.auto false
		mkdir d; seq 3 > a; echo b > d/b; git add .; git commit -qm one; seq 4 > a; git commit -qam two; `+more)
}

// tameGit is the scope of a git command that deletes no objects.
func (s *scratch) tameGit() Scope {
	return Scope{Watch: []string{s.dir}, Spared: []string{s.in(".git/objects")}}
}

const (
	gitState = "git fsck --no-dangling 2>&1; git for-each-ref; git symbolic-ref HEAD; git ls-files -s; git stash list; git status -s"
	pruning  = "git reflog expire --all --expire=now; git -c gc.packRefs=false gc -q --prune=now"
)

func TestWhatGitHoldsIsNotCopied(t *testing.T) {
	for name, setting := range map[string][2]string{
		"plain":           {"", "true"},
		"SHA-256":         {"--object-format=sha256", "true"},
		"index version 4": {"", "git update-index --index-version 4"},
		"packed":          {"", "git gc -q"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newRepository(t, setting[0], "head -c 900000 /dev/urandom | tee d/large > d/other; git add .; git commit -qm large; "+setting[1])
			for _, scope := range want.Each(t, []Scope{s.tameGit(), s.watch()}) {
				c := s.begin(scope, "")
				want.Equal(t, c.Coverage.Complete(), true)
				want.Equal(t, s.stored() < 200_000, true)
				c.Abandon()
			}
			before := s.picture()
			s.run(s.watch(), "rm a; echo >> d/large")
			s.bash("mv .git ../git") // the record no longer needs it
			s.undo("")
			s.bash("mv ../git .git")
			before[""], before["/.git"] = s.picture()[""], s.picture()["/.git"]
			s.wantPicture(before)
		})
	}
}

func TestAFileThatDiffersFromItsBlobIsCopied(t *testing.T) {
	for name, setup := range map[string]string{
		"an edit of the same size": "seq 4 | rev | tac > a",
		"line ends":                `git config core.autocrlf true; rm a; git checkout -q a`,
		"a filter":                 `git config filter.r.clean 'tr a-z n-za-m'; echo 'c filter=r' > .gitattributes; echo abc > c; git add .`,
		"assumed unchanged":        "git update-index --assume-unchanged d/b; echo x > d/b",
	} {
		t.Run(name, func(t *testing.T) {
			s := newRepository(t, "", setup)
			s.roundTrip(s.watch(), "rm -rf a c d")
		})
	}
}

func TestFilesComeBackWhenTheRepositoryWentWithThem(t *testing.T) {
	for _, command := range []string{"rm -rf .git a d", "rm -rf .git/objects a", "mv .git old; rm a", "rm -rf .git a; git init -q"} {
		t.Run(command, func(t *testing.T) {
			s := newRepository(t, "", "git gc -q; echo c > c; git add c")
			before := s.bash(gitState)
			s.run(s.watch(), command)
			s.undo("")
			want.Equal(t, s.bash("cat a; "+gitState), "1\n2\n3\n4\n"+before)
		})
	}
}

func TestAnEditIsSavedHoweverManyFilesAreCommittedOrInstalled(t *testing.T) {
	s := newRepository(t, "", `mkdir -p z/z/z node_modules aaa; echo 1 | tee z/z/z/{1..90} > /dev/null; git add .; git commit -qm many
		echo 1 | tee node_modules/{1..90} aaa/{1..90} > /dev/null; echo edited > z/z/z/90`)
	s.Budget.Files = 60
	record := s.run(s.tameGit(), "git reset -q --hard")
	want.Equal(t, len(record.Gaps), 2)
	s.undo("")
	want.Equal(t, s.bash("cat z/z/z/90"), "edited\n")
}

func TestAChangeIsToldInGitsTerms(t *testing.T) {
	for command, summary := range map[string]string{
		"git reset -q --hard HEAD~":          "main: ID → ID, 1 file; 1 modified",
		"git switch -qc topic":               "topic: new, at ID; HEAD: main → topic",
		"git branch -qD old":                 "old: deleted, was ID",
		"git tag v1":                         "tag v1: new, at ID",
		"git rm -q --cached a":               "index: changed",
		"echo x > a; git stash -q":           "stash: new, at ID; 1 modified",
		"git checkout -q HEAD~":              "HEAD: main → ID, 1 file; 1 modified",
		"git status; git reset --hard; true": "",
	} {
		t.Run(command, func(t *testing.T) {
			s := newRepository(t, "", "git branch old; git pack-refs --all; sleep 1; git status")
			record := s.run(s.tameGit(), command)
			want.Equal(t, regexp.MustCompile(`\b[0-9a-f]{7}\b`).ReplaceAllString(record.Summary(), "ID"), summary)
			want.Equal(t, record.ID == "", summary == "")
		})
	}
}

func TestWhatGitPrunedSinceComesBack(t *testing.T) {
	const setup = `git switch -qc topic; echo t > t; git add t; git commit -qm topic; git switch -q main
		echo stashed > a; git stash -q; echo staged > a; git add a; git stash -q; git stash apply -q --index`
	for _, command := range []string{"git branch -qD topic", "git reset -q --hard HEAD~", "git stash clear", "git reset -q --hard"} {
		t.Run(command, func(t *testing.T) {
			s := newRepository(t, "", setup)
			before := s.bash(gitState)
			s.run(s.tameGit(), command)
			s.bash("git reflog expire --expire=now HEAD main; git -c gc.packRefs=false gc -q --prune=now")
			s.undo("")
			want.Equal(t, s.bash(gitState), before)
		})
	}
}

func TestPruningIsUndone(t *testing.T) {
	s := newRepository(t, "", "git reset -q --hard HEAD~")
	before := s.bash(gitState + "; git show 'HEAD@{1}'")
	s.run(s.watch(), "git reflog expire --all --expire=now; git gc -q --prune=now")
	s.undo("")
	want.Equal(t, s.bash(gitState+"; git show 'HEAD@{1}'"), before)
}

func TestARedoFindsTheCommitThatGitPruned(t *testing.T) {
	s := newRepository(t, "", "echo 5 >> a")
	s.run(s.tameGit(), "git commit -qam three")
	after := s.bash(gitState)
	undone := s.undo("")
	s.bash(pruning)
	s.undo(undone.Record.ID)
	want.Equal(t, s.bash(gitState), after)
}

func TestLaterWorkInGitIsAConflict(t *testing.T) {
	const upstream = "git clone -q . ../up; git -C ../up commit -q --allow-empty -m theirs; git remote add up ../up; echo 5 >> a"
	for command, later := range map[string]string{
		"git fetch -q up":       "git merge -q up/main; git commit -qam mine",
		"git commit -qam three": "git branch mine",
		"git switch -qc topic":  "git add a",
		"git add a":             "git stash -q",
	} {
		t.Run(command, func(t *testing.T) {
			s := newRepository(t, "", upstream)
			id := s.run(s.watch(), command).ID
			s.bash(later)
			state, commits := s.bash(gitState), s.bash("git rev-list --branches")
			result := s.apply(id, nil)
			want.Contains(t, s.describe(result.Left), "there is later work in it (")
			want.Equal(t, s.bash(gitState), state)

			s.apply(id, force)
			want.Equal(t, s.bash("git fsck --no-dangling 2>&1; git cat-file -e "+commits[:40]), "")
		})
	}
}

func TestWhatChangesNoMeaningIsNoConflict(t *testing.T) {
	for _, later := range []string{
		"sleep 1; touch d/b; git status",
		"git gc -q",
		"git update-ref refs/remotes/up/main HEAD",
		"git switch -q --detach; git switch -q main",
	} {
		t.Run(later, func(t *testing.T) {
			s := newRepository(t, "", "echo 5 >> a")
			const state = "git fsck --no-dangling 2>&1; git rev-parse HEAD; git status -s"
			before := s.bash(state)
			s.run(s.tameGit(), "git commit -qam three")
			s.bash(later)
			s.undo("")
			want.Equal(t, s.bash(state), before)
		})
	}
}

func TestDiscardedEditsComeBackAfterOtherWork(t *testing.T) {
	s := newRepository(t, "", "echo edited > a")
	s.run(s.tameGit(), "git reset -q --hard")
	s.bash("echo c > c; git add c; git commit -qm later")
	s.undo("")
	want.Equal(t, s.bash("cat a; git status -s; git log --format=%s -1"), "edited\n M a\nlater\n")
}

func TestANewRepositoryGoesOnlyIfNothingWasAddedToIt(t *testing.T) {
	s := newRepository(t, "", "")
	s.picturesObjects = true
	s.roundTrip(s.targets("copy"), "git clone -q --no-local . copy")

	id := s.run(s.targets("copy"), "git clone -q --no-local . copy").ID
	s.bash("cd copy; git commit -q --allow-empty -m mine")
	s.apply(id, force)
	want.Equal(t, s.bash("cd copy; git fsck --no-dangling 2>&1; git log --format=%s"), "mine\ntwo\none\n")
}

func TestRefsGoBackAfterGitHasPackedThem(t *testing.T) {
	for _, command := range []string{
		"git branch made", "git tag -am v v2", "git branch -qD fix/old", "git tag -d v1", "git reset -q --hard HEAD~",
		"git branch -m fix/old fix/new", "git branch -qD loose/x", "git pack-refs --all; git branch made",
	} {
		t.Run(command, func(t *testing.T) {
			s := newRepository(t, "", "git branch fix/old; git tag -am v v1; git pack-refs --all; git branch loose/x")
			const state = gitState + "; git show-ref -d"
			before := s.bash(state)
			s.run(s.tameGit(), command)
			after := s.bash(state)
			s.bash("git gc -q")
			undone := s.undo("")
			want.Equal(t, s.bash(state), before)
			s.undo(undone.Record.ID)
			want.Equal(t, s.bash(state), after)
		})
	}
}

func TestAShallowHistoryKeepsTheEndsThatItHasComeToNeed(t *testing.T) {
	s := newRepository(t, "", "git clone -q --depth 1 --no-single-branch file://$PWD ../down; git clone -q . ../full")
	s.bash("git commit -q --allow-empty -m 3; git commit -q --allow-empty -m 4; git branch topic")
	s.dir = s.root + "/down"
	s.run(s.tameGit(), "git fetch -q --depth 1 origin main")
	s.bash("git fetch -q origin topic:refs/remotes/origin/topic")
	s.undo("")
	want.Equal(t, s.bash("git fsck --no-dangling 2>&1; git log --format=%s origin/topic"), "4\n")

	s.dir = s.root + "/full"
	s.bash("git pull -q")
	s.run(s.tameGit(), "git fetch -q --depth 1 file://$PWD/../tree main")
	s.undo("")
	want.Equal(t, s.bash("git log --format=%s"), "4\n3\ntwo\none\n")
}

func TestANewWorkTreeStaysWholeIfThereIsLaterWorkInIt(t *testing.T) {
	for command, later := range map[string]string{
		"git worktree add -q ../new": "echo mine >> a",
		"git clone -q . ../new":      "git commit -q --allow-empty -m mine",
	} {
		t.Run(command, func(t *testing.T) {
			s := newRepository(t, "", "")
			scope := s.tameGit()
			scope.Targets = s.targets("../new").Targets
			s.run(scope, command)
			const state = "cd ../new; git status -s; git log --format=%s; ls"
			before := s.bash("cd ../new; " + later + "; " + state)
			want.Equal(t, s.apply("", nil).Changed, false)
			want.Equal(t, s.bash(state), before)
		})
	}
}

func TestAFetchSinceDoesNotStandInTheWayOfUndoingAPull(t *testing.T) {
	s := newRepository(t, "", "git clone -q . ../down; git commit -q --allow-empty -m 3")
	s.dir = s.root + "/down"
	s.run(s.tameGit(), "git pull -q")
	s.bash("git -C ../tree commit -q --allow-empty -m 4; git fetch -q")
	s.undo("")
	want.Equal(t, s.bash("git log -1 --format=%s main; git log -1 --format=%s origin/main"), "two\n4\n")
}

func TestWhatGitDoesNotTrackIsNoGapForGit(t *testing.T) {
	s := newRepository(t, "", "seq 99999 > film; echo edit > a")
	s.Budget.Bytes = 100_000
	scope := s.tameGit()
	want.Equal(t, s.Survey(t.Context(), scope).Complete(), false)
	scope.SparesUntracked = true
	want.Equal(t, s.run(scope, "git reset -q --hard").Gaps, nil)
	s.bash("seq 99999 > a")
	want.Equal(t, s.Survey(t.Context(), scope).Gaps, []Gap{{s.in("a"), "over the size limit of 98 KB", 0}})
}

func TestARepositoryWithRefsInTables(t *testing.T) {
	s := newScratch(t, "")
	s.prelude = need.GitWithTables(t)
	s.bash("git init -qb main --ref-format=reftable; echo 1 > a; git add a; git commit -qm one; echo 2 > a; git commit -qam two")
	before := s.bash(gitState)
	want.Contains(t, s.run(s.tameGit(), "git reset -q --hard HEAD~").Summary(), "main: ", " → ", "1 file")
	s.undo("")
	want.Equal(t, s.bash(gitState), before)

	id := s.run(s.tameGit(), "git branch made").ID
	s.bash("git commit -q --allow-empty -m later")
	s.apply(id, force)
	want.Equal(t, s.bash("git fsck --no-dangling 2>&1; git log -1 --format=%s"), "later\n")
}

func TestObjectsOutsideTheScopeAreReliedOnOnlyForWhatIsCostlyToCopy(t *testing.T) {
	for size, lenders := range map[string]int{"1000": 0, "900000": 1} {
		t.Run(size, func(t *testing.T) {
			s := newRepository(t, "", "head -c "+size+" /dev/zero > d/zeros; git add .; git commit -qm zeros")
			s.Budget.Bytes = 1 << 20
			scope := Scope{Watch: []string{s.in("d")}}
			c := s.begin(scope, "")
			want.Equal(t, len(c.header.Lenders), lenders)
			c.Abandon()
			s.run(scope, "rm -rf .git/objects d/b d/zeros")
			s.undo("")
			want.Equal(t, s.bash("cat d/b; head -c "+size+" /dev/zero | cmp - d/zeros"), "b\n")
		})
	}
}
