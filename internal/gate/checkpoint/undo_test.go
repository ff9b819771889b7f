//go:build unix

package checkpoint

import (
	"errors"
	"os"
	"testing"

	"nacre/internal/gate/change"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestHardCases(t *testing.T) {
	need.Program(t, "git")
	const repository = "git init -q .; mkdir d; echo 1 > d/a; git add .; git commit -qm one"
	for _, c := range []struct{ name, setup, command, steps string }{
		{"rename a folder", "mkdir -p d/e; echo 1 > d/e/a", "mv d x", "rename d from x"},
		{"rename and edit", "mkdir d; echo 1 > d/a; echo 2 > d/b", "mv d x; echo 3 >> x/a",
			"restore d\nrestore d/a\nrename d/b from x/b\nremove x\nremove x/a"},
		{"git mv", repository, "git mv d x", "restore .git/index\nrename d from x"},
		{"git commit", repository + "; echo 2 > d/a", "git commit -qam two", ""},
		{"a timestamped name", "", "date > log-$(date +%s)", ""},
		{"a conditional delete", "echo 1 > b", "kill -0 $$ && rm b", "restore b"},
		{"a second hard link", "echo 1 > a; ln a b", "echo 2 >> a", "restore a\nrestore b"},
		{"delete one of two names", "echo 1 > a; ln a b", "rm a", "restore a"},
		{"a name that changes files", "echo 1 > a; ln a b; echo 2 > c", "ln -f c a; echo 3 > c", "restore a\nrestore c"},
		{"append then delete", "seq 99999 > a", "echo 2 >> a; rm a", "restore a"},
		{"a swap", "echo 1 > a; echo 2 > b", "mv a t; mv b a; mv t b", "rename a from b\nrename b from a"},
		{"a chain", "echo 1 > a; echo 2 > b; echo 3 > c", "mv b c; mv a b", "rename a from b\nrename b from c\nrestore c"},
		{"a file to a folder", "echo 1 > a", "mv a t; mkdir a; mv t a/a", "rename a from a/a"},
		{"a folder to a link", "mkdir d e; echo 1 > d/a; echo 2 > e/a", "rm -r d; ln -s e d", "restore d\nrestore d/a"},
		{"a link's target", "ln -s x l; touch -h -t 200101010101 l", "ln -sfn y l", "restore l"},
		{"modes and times", "echo 1 > a; chmod 4751 a; mkdir -m 1777 d e", "chmod 600 a; chmod 0755 d; touch -t 200101010101 e",
			"reset a\nreset d\nreset e"},
		{"read-only folders", "mkdir -p d/e; echo 1 > d/e/a; chmod -R a-w d", "chmod -R u+w d; rm -r d; mkdir -p x/y; chmod -R a-w x",
			"restore d\nrestore d/e\nrestore d/e/a\nremove x\nremove x/y"},
		{"the same size and time", "echo 1 > a; touch -t 200101010101 a", "echo 2 > a; touch -t 200101010101 a", "restore a"},
		{"a FIFO", "mkdir d; mkfifo -m 640 d/pipe", "rm -r d", "restore d\nrestore d/pipe"},
		{"odd names", `echo 1 > $'\xff\n'`, `mv $'\xff\n' $'\xfe'`, "rename \xff\n from \xfe"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := newScratch(t, c.setup)
			if steps := s.roundTrip(s.targets("."), c.command); c.steps != "" {
				want.Equal(t, steps, c.steps)
			}
		})
	}
}

func TestAHardLinkIsTiedAgainOrSaidToBeSeparate(t *testing.T) {
	s := newScratch(t, "mkdir far; echo 1 | tee a c; ln a b; ln c far/c")
	s.roundTrip(s.targets("-a"), "rm a")
	s.run(s.targets("-c"), "rm c")
	want.Equal(t, s.undo("").Inexact, []Step{{Path: s.in("c"), Action: Restore, Warning: Separate}})
}

func TestOnlyTargetsAreTheCommandsOwn(t *testing.T) {
	s := newScratch(t, "echo 1 > a; echo 1 > log")
	scope := s.watch()
	scope.Targets = s.targets("a").Targets
	record := s.run(scope, "echo 2 > a; echo 2 > log; touch new")
	want.Equal(t, record.Counts, change.Counts{Created: 1, Modified: 2})
	want.Equal(t, s.describe(s.plan("").Steps), "restore a\nrestore log (incidental)\nremove new (incidental)")

	s.apply("", func(step Step) bool { return !step.Incidental })
	want.Equal(t, s.bash("cat a log; ls"), "1\n2\na\nlog\nnew\n")
	want.Equal(t, s.list()[1].Undone && s.list()[1].Partly, true)

	want.Equal(t, s.undoSteps(record.ID), "restore log (incidental)\nremove new (incidental)")
	want.Equal(t, s.list()[2].Partly, false)
}

func TestMissingParentsOfATargetAreRemoved(t *testing.T) {
	s := newScratch(t, "touch -t 200101010101 .")
	scope := Scope{Targets: []change.Target{{Path: s.in("a/b/c")}}}
	want.Equal(t, s.roundTrip(scope, "mkdir -p a/b/c"), "remove a\nremove a/b\nremove a/b/c")
}

func TestAFolderThatChangedSinceKeepsItsTime(t *testing.T) {
	s := newScratch(t, "touch -t 200101010101 .")
	s.run(s.targets("a"), "touch a")
	age()
	s.bash("touch mine")
	s.undo("")
	want.Equal(t, s.bash("ls; find . -maxdepth 0 -mtime -1"), "mine\n.\n")
}

func TestUndoWalksBackAndRedoReopens(t *testing.T) {
	s := newScratch(t, "echo 0 > a")
	first, second := s.run(s.watch(), "echo 1 > a"), s.run(s.watch(), "echo 2 > a")
	want.Equal(t, s.run(s.watch(), "touch t; rm t; cat a"), Record{})
	want.Equal(t, s.plan("").Record.ID, second.ID)
	s.undo("")
	undo := s.undo("")
	want.Equal(t, s.bash("cat a"), "0\n")
	want.Equal(t, s.list()[0].UndoOf, first.ID)
	_, err := s.PlanLatest(t.Context(), everywhere)
	want.Equal(t, errors.Is(err, ErrNothing), true)
	_, err = s.Plan(t.Context(), "../x")
	want.Error(t, err, "no checkpoint")

	s.undo(undo.Record.ID)
	want.Equal(t, s.bash("cat a"), "1\n")
	want.Equal(t, s.plan("").Record.ID, first.ID)
}

func TestApplyTwiceDoesNothingMore(t *testing.T) {
	s := newScratch(t, "echo 1 > a; echo 2 > b")
	before := s.picture()
	s.run(s.watch(), "mv a t; mv b a; mv t b")
	plan := s.plan("")
	for _, steps := range want.Each(t, []int{2, 0}) {
		result, err := plan.Apply(t.Context(), force)
		want.NoError(t, err)
		want.Equal(t, result.Done, steps)
		s.wantPicture(before)
	}
	want.Equal(t, len(s.list()), 2)
}

func TestLaterEditsAreLeftUnlessForced(t *testing.T) {
	s := newScratch(t, "echo 1 | tee a b c m")
	id := s.run(s.targets("."), "echo 2 | tee a c new; rm b; mv m n").ID
	s.bash("echo mine | tee a b new n; cp c t; mv t c")
	want.Equal(t, s.describe(s.apply(id, nil).Left), "restore a: it has changed since\nrestore b: something else has been put there since\n"+
		"rename m from n: "+"n has changed since\nremove new: it has changed since")
	want.Equal(t, s.bash("cat a b c n new"), "mine\nmine\n1\nmine\nmine\n")

	edited := s.picture()
	forced := s.apply(id, force)
	want.Equal(t, s.bash("cat a b m; ls"), "1\n1\nmine\na\nb\nc\nm\n")
	s.undo(forced.Record.ID)
	s.wantPicture(edited)
}

func TestAnEditAfterThePlanIsNeverForced(t *testing.T) {
	s := newScratch(t, "echo 1 | tee a b")
	s.run(s.targets("."), "echo 2 | tee a b")
	plan := s.plan("")
	s.bash("echo early > a")
	result, err := plan.Apply(t.Context(), func(Step) bool {
		s.bash("echo late > b")
		return true
	})
	want.NoError(t, err)
	want.Equal(t, result.Done, 0)
	want.Equal(t, s.bash("cat a b"), "early\nlate\n")
	want.Equal(t, s.list()[len(s.list())-1].Undone, false)
}

func TestACreatedFolderKeepsTheUsersFiles(t *testing.T) {
	s := newScratch(t, "")
	s.run(s.targets("d"), "mkdir -p d/e; touch d/e/theirs")
	s.bash("touch d/e/mine")
	want.Equal(t, s.describe(s.apply("", force).Left), "remove d: "+conflictNotEmpty+"\nremove d/e: "+conflictNotEmpty)
	want.Equal(t, s.bash("ls d/e"), "mine\n")
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	s := newScratch(t, "mkdir d elsewhere; echo 1 > d/a; echo 2 > elsewhere/new")
	s.run(s.targets("d"), "rm d/a; echo 2 > d/new")
	s.bash("rm -r d; ln -s elsewhere d")
	before := s.picture()
	want.Equal(t, s.describe(s.apply("", force).Left), "restore d/a: d is no longer a folder")
	s.wantPicture(before)
}

func TestALeftOutRenameHoldsBackWhatWouldOverwriteIt(t *testing.T) {
	s := newScratch(t, "echo 1 > a; echo 2 > b")
	s.run(s.targets("."), "mv a b")
	result := s.apply("", func(step Step) bool { return step.Action != Rename })
	want.Equal(t, s.describe(result.Left), "rename a from b\nrestore b: what is there has to go back to a first")
	want.Equal(t, s.bash("cat b"), "1\n")
}

func TestARacyFileIsComparedByContent(t *testing.T) {
	s := newScratch(t, "echo 1 > a; echo 1 > b")
	c := s.begin(s.targets("a"), "")
	s.bash("echo 2 > a")
	// Stand in for a file system on which the write left the stamp as it was.
	now, err := look(s.in("a"))
	want.NoError(t, err)
	c.before.at[now.path].stamp, c.before.at[now.path].racy = now.stamp, true
	record, err := c.Finish(t.Context(), 0)
	want.NoError(t, err)
	want.Equal(t, record.Modified, 1)
	s.undo("")
	want.Equal(t, s.bash("cat a"), "1\n")
}

func TestOwnersComeBack(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give files away")
	}
	s := newScratch(t, "mkdir d; echo 1 | tee a d/b; ln -s a l; chown -hR 12:34 d l; chmod 6755 d/b")
	want.Equal(t, s.roundTrip(s.targets("."), "chown 56 a; rm -r d l"), "reset a\nrestore d\nrestore d/b\nrestore l")
}

func TestAFailedStepIsReportedAndStillOffered(t *testing.T) {
	s := newScratch(t, "echo 1 > a")
	id := s.run(s.targets("."), "echo 2 > a; touch b").ID
	s.bash(`for blob in ../store/blobs/*; do if [ "$(cat $blob | head -c 9 | tr -d '\0')" = 1 ]; then echo X > $blob; fi; done`)
	result, err := s.plan("").Apply(t.Context(), nil)
	want.Error(t, err, "1 of 2 steps failed", "damaged")
	want.Equal(t, result.Done, 1)
	want.Equal(t, s.bash("cat a; ls -A"), "2\na\n")
	want.Equal(t, s.plan("").Record.ID, id)
}
