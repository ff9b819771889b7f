//go:build unix

package checkpoint

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nacre/internal/testkit/want"
)

func TestSurveyAgreesWithTheCheckpointAndWritesNothing(t *testing.T) {
	s := newScratch(t, "echo 1 > a; seq 1000 | tee b{1..5}; mkfifo pipe; ln -s a l; mkdir own; touch own/x")
	s.Budget.Bytes, s.Exclude = 100, []string{s.in("own")}
	survey := s.Survey(t.Context(), s.watch())
	const over = "over the size limit of 100 bytes"
	want.Equal(t, survey, Coverage{2, 2, []Gap{{s.in("b1"), over, 0}, {s.in("b2"), over, 0}, {s.in("b3"), over, 2}}})
	want.Equal(t, s.bash("ls .."), "tree\n")
	c := s.begin(s.watch(), "")
	defer c.Abandon()
	want.Equal(t, c.Coverage, survey)
	want.Equal(t, c.Coverage.ShortOf(survey), false)
	want.Equal(t, s.Survey(t.Context(), s.targets("own/x")).Gaps, []Gap{{s.in("own/x"), gapOwn, 0}})
}

func TestRunningOutOfTimeFallsShortOfTheSurvey(t *testing.T) {
	s := newScratch(t, "echo 1 > a")
	survey := s.Survey(t.Context(), s.targets("a"))
	s.Budget.Time = time.Nanosecond
	c := s.begin(s.targets("a"), "")
	defer c.Abandon()
	want.Equal(t, survey.Complete(), true)
	want.Equal(t, c.Coverage.Gaps, []Gap{{s.in("a"), "over the time limit of 1ns", 0}})
	want.Equal(t, c.Coverage.ShortOf(survey), true)
}

func TestHomeAndWhatIsAboveItAreNeverWalked(t *testing.T) {
	s := newScratch(t, "mkdir -p me/deep; echo 1 | tee me/a me/deep/b other")
	s.Home = s.in("me")
	for _, scope := range want.Each(t, []Scope{{Watch: []string{s.Home}}, s.targets("me")}) {
		want.Equal(t, s.Survey(t.Context(), scope), Coverage{1, 2, []Gap{{s.Home, gapHome, 0}}})
	}
	for _, path := range want.Each(t, []string{s.dir, "/"}) {
		want.Equal(t, s.Survey(t.Context(), Scope{Watch: []string{path}}), Coverage{Gaps: []Gap{{path, gapTooWide, 0}}})
	}
	s.run(Scope{Watch: []string{s.Home}}, "rm me/a; touch me/deep/c")
	want.Equal(t, s.describe(s.plan("").Steps), "restore me/a (incidental)")
}

func TestOverBudgetTheValuableComesFirstAndTheRestIsLeftAlone(t *testing.T) {
	s := newScratch(t, "mkdir -p node_modules src/deep z/z/z; echo 1 | tee a node_modules/{1..9} src/b src/deep/c z/z/z/target")
	s.Budget.Files = 6
	scope := s.watch()
	scope.Targets = s.targets("z/z/z/target").Targets
	want.Equal(t, s.Survey(t.Context(), scope).Gaps, []Gap{{s.in("node_modules"), "over the limit of 6 files", 0}})
	s.run(scope, "echo 2 | tee a src/deep/c z/z/z/target node_modules/new")
	s.undo("")
	want.Equal(t, s.bash("cat a src/deep/c z/z/z/target; ls node_modules | wc -l | tr -d ' '"), "1\n1\n1\n10\n")
}

func TestWhatWasNotSavedIsReportedAndItsOnlyCopyKept(t *testing.T) {
	for _, c := range want.Each(t, []struct{ command, steps, after string }{
		{"echo >> big", "none big: not saved: over the size limit of 10 bytes", "big"},
		{"mv big other", "rename big from other", "big"},
		{"cp big copy; echo >> big", "none big: not saved: over the size limit of 10 bytes\nremove copy: it may be the only copy of what was in big", "big\ncopy"},
		{"gzip big", "none big: not saved: over the size limit of 10 bytes\nremove big.gz: it may hold all that is left of big", "big.gz"},
	}) {
		s := newScratch(t, "seq 1000 > big")
		s.Budget.Bytes = 10
		s.run(s.targets("."), c.command)
		want.Equal(t, s.describe(s.plan("").Steps), c.steps)
		s.apply("", nil)
		want.Equal(t, s.bash("ls"), c.after+"\n")
	}
}

func TestARecordWithNothingRestorableIsShownOnce(t *testing.T) {
	s := newScratch(t, "seq 99 > big")
	s.Budget.Bytes = 10
	first := s.run(s.watch(), "touch a")
	s.run(s.targets("big"), "rm big")
	want.Equal(t, s.describe(s.apply("", nil).Left), "none big: not saved: over the size limit of 10 bytes")
	want.Equal(t, s.plan("").Record.ID, first.ID)
	want.Equal(t, len(s.list()), 2)
}

func TestFilesThatPredateTheCommandAreNotTakenForNew(t *testing.T) {
	s := newScratch(t, "echo 1 > ../outside; seq 1000 > big")
	if birth(s.in("big")) == 0 {
		t.Skip("birth times are not known here")
	}
	s.Budget.Bytes = 10
	age()
	s.run(s.targets("."), "mv ../outside .; mv big other; echo >> other")
	want.Equal(t, s.describe(s.plan("").Steps), "rename big from other: it was edited too, and the old content was not saved\n"+
		"remove outside: it was moved here from outside the checkpoint, and may be the only copy")
	s.apply("", nil)
	want.Equal(t, s.bash("ls"), "big\noutside\n")
}

func TestAFolderTooLargeToListIsRenamedBack(t *testing.T) {
	s := newScratch(t, "mkdir -p big/{a,b,c}; touch big/{a,b,c}/{1..4}")
	s.Budget.Files = 5
	want.Equal(t, s.roundTrip(s.targets("-big", "other"), "mv big other"), "rename big from other")
}

func TestUnlinkedTargetsAreKeptWithoutCopying(t *testing.T) {
	for _, command := range want.Each(t, []string{"rm -r big", "mv big other", "rm big/1; mv big/2 other"}) {
		s := newScratch(t, "mkdir big; seq 30000 | tee big/{1..4}")
		s.Budget.Bytes = 1000
		scope := s.targets("-big", "other")
		survey := s.Survey(t.Context(), scope)
		want.Equal(t, survey, Coverage{Files: 4, Bytes: 4 * 168894})
		c := s.begin(scope, "")
		want.Equal(t, c.Coverage, survey)
		want.Equal(t, s.stored() < 1000, true)
		c.Abandon()
		s.roundTrip(scope, command) // its pictures count each file's names
	}
}

func TestOnlyUnlinkedTargetsAreLinked(t *testing.T) {
	s := newScratch(t, "mkdir d; seq 30000 | tee watched written d/both")
	s.Budget.Bytes = 1000
	before := s.picture()
	c := s.begin(Scope{Targets: s.targets("written", "-d", "d/both").Targets, Watch: []string{s.dir}}, "")
	defer c.Abandon()
	s.wantPicture(before)
}

func TestALinkedFileThatWasWrittenToComesBackAsItIsNow(t *testing.T) {
	for command, step := range map[string]Step{
		"echo >> a; rm a":  {Action: Restore, Warning: Grown},
		"echo 1 > a; rm a": {Action: Restore, Unsaved: "a program has overwritten it since, and it comes back as it is now"},
		"echo >> a":        {Action: None, Unsaved: "not saved: it was expected to be deleted, and was written to instead"},
	} {
		t.Run(command, func(t *testing.T) {
			s := newScratch(t, "seq 30000 > a; cp a ../expected")
			s.Budget.Bytes = 1000
			s.run(s.targets("-a"), command)
			step.Path = s.in("a")
			want.Equal(t, s.plan("").Steps, []Step{step})
			s.apply("", nil)
			s.bash("mv a ../got; cp ../expected a; " + strings.TrimSuffix(command, "; rm a") + "; cmp a ../got; test $(stat -c %h ../got) = 1")
		})
	}
}

func TestUnreadableThingsAreGaps(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can read anything")
	}
	s := newScratch(t, "mkdir closed d; echo 1 | tee a d/b; chmod 0 a closed")
	want.Equal(t, s.Survey(t.Context(), s.watch()).Gaps, []Gap{{s.in("a"), gapUnreadable, 0}, {s.in("closed"), gapUnreadable, 0}})
	s.run(s.targets("d"), "chmod 0 d")
	want.Equal(t, s.undoSteps(""), "reset d: what it holds could not be compared: unreadable")
	_, err := os.Stat(filepath.Join(s.dir, "d", "b"))
	want.NoError(t, err)
}
