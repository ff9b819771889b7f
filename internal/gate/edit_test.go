//go:build unix

package gate

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"nacre/internal/gate/risk"
	"nacre/internal/testkit/want"
)

func TestAnEditShowsItsDiffKeepsTheModeAndCanBeUndone(t *testing.T) {
	f := newFixture(t, yes)
	f.write("run.sh", "one\r\ntwo\r\n")
	want.NoError(t, os.Chmod(f.path("run.sh"), 0o751))
	reader, err := os.Open(f.path("run.sh"))
	want.NoError(t, err)
	defer func() { _ = reader.Close() }()

	outcome := f.decide(Edit{Path: "run.sh", Content: "one\r\n2\r\n", Before: new("one\r\ntwo\r\n")})
	shown := f.questions[0].Assessments[0]
	want.Contains(t, shown.Diff, "--- run.sh", "-two", "+2")
	want.Equal(t, [2]any{shown.Risk.Level, shown.Coverage.Files}, [2]any{risk.Writes, 1})
	want.Equal(t, f.read("run.sh"), "one\r\n2\r\n")
	info, err := os.Stat(f.path("run.sh"))
	want.NoError(t, err)
	want.Equal(t, info.Mode(), fs.FileMode(0o751))
	old, err := reader.Stat()
	want.NoError(t, err)
	want.Equal(t, os.SameFile(old, info), false) // replaced in one step, and not written into
	entries, _ := os.ReadDir(f.workspace.Dir)
	want.Equal(t, len(entries), 1)

	f.undo(outcome.Checkpoints[0])
	want.Equal(t, f.read("run.sh"), "one\r\ntwo\r\n")
}

func TestUndoingANewFileRemovesTheFoldersMadeForIt(t *testing.T) {
	f := newFixture(t, yes)
	outcome := f.decide(Edit{Path: "a/b/new.txt", Content: "text"})
	want.Equal(t, f.read("a/b/new.txt"), "text")
	f.undo(outcome.Checkpoints[0])
	entries, _ := os.ReadDir(f.workspace.Dir)
	want.Equal(t, len(entries), 0)
}

func TestAnEditGoesThroughALinkAndKeepsIt(t *testing.T) {
	f := newFixture(t, yes)
	f.write("real", "old")
	want.NoError(t, os.Symlink("real", f.path("link")))
	f.decide(Edit{Path: "link", Content: "new"})
	target, _ := os.Readlink(f.path("link"))
	want.Equal(t, [2]string{target, f.read("real")}, [2]string{"real", "new"})
}

func TestTheLevelOfAnEdit(t *testing.T) {
	for _, c := range want.Cases(t, map[string]struct {
		edit   Edit
		level  risk.Level
		reason string
	}{
		"a plain file":      {Edit{Path: "it's new", Content: "\uFEFFa\tb\r\n"}, risk.Writes, "it's new"},
		"a hook":            {Edit{Path: ".git/hooks/pre-commit"}, risk.Risky, "hooks"},
		"a start-up file":   {Edit{Path: "../home/.bashrc"}, risk.Risky, "start-up"},
		"a link to one":     {Edit{Path: "link"}, risk.Risky, "start-up"},
		"a hard link":       {Edit{Path: "twin"}, risk.Unknown, "other names"},
		"binary":            {Edit{Path: "new", Content: "a\x00"}, risk.Unknown, "binary"},
		"a long diff":       {Edit{Path: "new", Content: strings.Repeat("line\n", 20_000)}, risk.Unknown, "very long"},
		"hidden characters": {Edit{Path: "new", Content: "a\u202eb\n"}, risk.Risky, "hidden"},
		"over the budget":   {Edit{Path: "large"}, risk.Unknown, "undo cannot cover"},
	}) {
		f := newFixture(t)
		f.options.Undo.Budget.Bytes = 100
		f.write("large", strings.Repeat("line\n", 100))
		f.write("../home/.bashrc", "")
		f.write("one", "")
		want.NoError(t, os.Symlink("../home/.bashrc", f.path("link")))
		want.NoError(t, os.Link(f.path("one"), f.path("twin")))
		assessed := f.gate().Assess(t.Context(), c.edit)
		want.Equal(t, assessed.Risk.Level, c.level)
		want.Contains(t, strings.Join(assessed.Reasons(), "; "), c.reason)
	}
}

func TestEditsThatAreRefused(t *testing.T) {
	for _, c := range want.Cases(t, map[string]struct {
		edit  Edit
		cause string
	}{
		"changed since it was read": {Edit{Path: "file", Before: new("other")}, "changed since"},
		"deleted since it was read": {Edit{Path: "gone", Before: new("")}, "changed since"},
		"a folder":                  {Edit{Path: "."}, "not a regular file"},
		"beneath a file":            {Edit{Path: "file/new"}, "not a directory"},
		"a dangling link":           {Edit{Path: "dangling"}, "leads nowhere"},
		"out of a missing folder":   {Edit{Path: "gone/../file"}, "no such file"},
	}) {
		f := newFixture(t, yes)
		f.write("file", "text")
		want.NoError(t, os.Symlink("gone", f.path("dangling")))
		_, err := f.offer(c.edit)
		want.Error(t, err, c.cause)
		want.Equal(t, [2]string{f.read("file"), f.read("gone")}, [2]string{"text", absent})
	}
}

func TestAFileThatChangesDuringTheQuestionIsShownAgain(t *testing.T) {
	f := newFixture(t, yes, no)
	f.write("file", "old\n")
	f.whileAsking = func() { f.write("file", "theirs\n") }
	f.decide(Edit{Path: "file", Content: "ours\n"})
	want.Contains(t, f.questions[1].Assessments[0].Diff, "-theirs")
	want.Equal(t, f.read("file"), "theirs\n")
}

func TestAFileThatChangesAtTheLastMomentIsLeftAlone(t *testing.T) {
	f := newFixture(t, yes)
	f.write("file", "old")
	f.onceProtected = func() { f.write("file", "theirs") }
	_, err := f.offer(Edit{Path: "file", Content: "ours"})
	want.Error(t, err, "not written", "changed since")
	want.Equal(t, f.read("file"), "theirs")
	records, err := f.options.Undo.List()
	want.NoError(t, err)
	want.Equal(t, len(records), 0) // or an undo would take back their change
}

func TestASecretGoesBackQuietlyOnlyIntoItsOwnFile(t *testing.T) {
	const value = "correct-horse-battery"
	for path, level := range want.Cases(t, map[string]risk.Level{"app.conf": risk.Writes, "README": risk.Risky}) {
		f := newFixture(t, yes)
		f.write("app.conf", "word "+value+"\n")
		f.decide(Edit{Path: path, Content: "word " + f.options.Masker.Conceal(value) + "\nmore\n"})
		shown := f.questions[0].Assessments[0]
		want.Equal(t, shown.Risk.Level, level)
		want.Lacks(t, shown.Diff, value)
		want.Equal(t, f.read(path), "word "+value+"\nmore\n")
	}
}

func TestAPlaceholderThatIsNotHeldIsNotWritten(t *testing.T) {
	foreign := newFixture(t).options.Masker.Conceal("correct-horse-battery")
	f := newFixture(t, yes)
	_, err := f.offer(Edit{Path: "new", Content: foreign})
	want.Error(t, err, "does not hold the secret")
	want.Equal(t, f.read("new"), absent)
}
