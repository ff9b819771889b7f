//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func (m *machine) useGit() {
	need.Program(m.t, "git")
	m.write(m.home+"/.gitconfig", "[user]\nname = a\nemail = a@example.com\n[init]\ndefaultBranch = main\n"+
		"[gc]\nauto = 0\n[maintenance]\nauto = false\n[core]\neditor = true\n")
	m.env = append(m.env, "GIT_CONFIG_NOSYSTEM=1")
}

// repository is a machine whose working folder is a repository with two commits, in a folder of its own.
func repository(t *testing.T) *machine {
	m := anotherMachine(t)
	m.useGit()
	m.sh("mkdir work; cd work; git init -q; echo 1 | tee a b c; git add .; git commit -qm one; echo 2 | tee a b c; git commit -qam two")
	m.dir += "/work"
	return m
}

// undoID returns the ID that a result offers for undoing it.
func (r result) undoID(t testing.TB) string {
	t.Helper()
	found := regexp.MustCompile("`nacre undo (\\w+)` takes").FindStringSubmatch(strings.Join(strings.Fields(r.stderr), " "))
	if found == nil {
		t.Fatalf("no undo is offered: %+v", r)
	}
	return found[1]
}

// undoes expects an undo with those arguments to end with a tick.
func (m *machine) undoes(args ...string) result {
	m.t.Helper()
	got := m.run(append([]string{"undo", "--yes"}, args...)...)
	if got.status != 0 || !strings.Contains(got.stderr, "✓") {
		m.t.Errorf("no tick: %+v", got)
	}
	return got
}

// makeFiles fills folders of a hundred files each.
func makeFiles(t testing.TB, root string, count int, content func(i int) string) {
	for i := range count {
		folder := filepath.Join(root, fmt.Sprintf("package-%d/lib-%d", i/2000, i/100))
		if i%100 == 0 {
			want.NoError(t, os.MkdirAll(folder, 0o755))
		}
		want.NoError(t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("module-%d.js", i)), []byte(content(i)), 0o644))
	}
}

func numbered(i int) string { return fmt.Sprintln("exports.n =", i) }

// treeListing describes all in the working folder but the repository.
const treeListing = `find . -name .git -prune -o ! -name . -printf '%p %M %n %l %T@\n' | sort | cksum
	find . -name .git -prune -o -type f -print0 | sort -z | xargs -0 cat | cksum`

func TestRunTakesAProgramWithItsArguments(t *testing.T) {
	m := offline(t)
	m.sh(`touch 'a b' '*'; printf '#!/bin/sh\necho "$# $* $X"' > 'my tool'; chmod +x 'my tool'`)
	want.Contains(t, m.run("run", "rm", "-rf", "build", "a b", "*").stderr, "6 deleted")
	want.Equal(t, m.sh("ls"), "a.txt\nmy tool\n")
	m.undoes()
	want.Equal(t, m.read("build/deep/c.o"), "three\n")

	for printed, args := range want.Cases(t, map[string][]string{
		"$HOME; `x` > y\n":        {"echo", "$HOME;", "`x`", ">", "y"},
		"--yes --help --json\n":   {"--", "echo", "--yes", "--help", "--json"},
		"--no-save\n":             {"echo", "--no-save"},
		"2  it's \n":              {"./my tool", "", "it's"},
		"0  \n":                   {"--", "./my tool"},
		"1 -h one two\n":          {"X=one two", "./my tool", "-h"},
		"one word is source\nb\n": {"echo one word is source; echo b"},
	}) {
		want.Equal(t, m.run(append([]string{"run"}, args...)...).stdout, printed)
	}
	want.Equal(t, m.run("run", "sh", "-c", "exit 7").status, 7)
	want.Equal(t, m.run("run", "no-such-program", "x").status, 127)
}

func TestACheckpointSaysHowLongItIsKeptAndOutlivesLaterOnes(t *testing.T) {
	m := offline(t)
	m.sh("truncate -s 3G disk.img; head -c 30000000 /dev/zero > dump")
	notes := m.run("run", "rm", "a.txt")
	want.Contains(t, notes.stderr, "takes that back until "+time.Now().Add(7*24*time.Hour).Format("2 Jan"))
	m.run("run", "rm", "disk.img")
	dump := m.run("run", "rm", "dump")
	want.Contains(t, dump.stderr, "holds 29 MB of the disk", "`nacre undo --forget "+dump.undoID(t)+"` frees")
	m.run("run", "mkdir", "out")
	want.Contains(t, m.run("undo", "--list").stdout, "rm a.txt", "rm disk.img", "holds 29 MB", "kept until ")

	m.run("undo", "--forget", "--yes", dump.undoID(t))
	want.Equal(t, m.sh(`du -sm "$NACRE_HOME" | cut -f1`), "1\n")
	m.undoes("--to", notes.undoID(t))
	want.Equal(t, m.sh("ls; du -k disk.img"), "a.txt\nbuild\ndisk.img\n0\tdisk.img\n")
}

func TestWhatGoesToMakeRoomIsNamed(t *testing.T) {
	m := newMachine(t)
	m.configure("[undo]\nstore_mb = 3")
	m.sh("echo 1 > notes; head -c 2000000 /dev/urandom | tee first > second")
	want.Contains(t, m.run("run", "rm notes").stderr, "unless later checkpoints need the 3 MB")
	first := m.run("run", "rm first").undoID(t)
	want.Contains(t, m.run("run", "rm second").stderr, "the checkpoint "+first+" (1.9 MB) is deleted early", "rm first")
	want.Contains(t, m.run("undo", "--list").stdout, "rm notes", "rm second")
}

func TestNamedPathsAreCoveredWhateverTheLimits(t *testing.T) {
	t.Parallel()
	for _, command := range want.Each(t, []string{"rm -rf node_modules", "mv node_modules old", "find node_modules -name '*.js' -delete", "rm -r node_modules/*"}) {
		m := anotherMachine(t)
		m.configure("[undo]\ncheckpoint_files = 100\ncheckpoint_mb = 1")
		makeFiles(t, m.path("node_modules"), 1200, func(i int) string { return strings.Repeat(numbered(i), 100) })
		before := m.sh(treeListing)
		want.Contains(t, m.run("check", command).stdout, "; can be undone")
		want.Equal(t, m.run("run", command).status, 0)
		m.undoes()
		want.Equal(t, m.sh(treeListing), before)
	}
}

func TestARiskyCommandThatIsNotWhollyCoveredAsks(t *testing.T) {
	t.Parallel()
	for command, gap := range want.Cases(t, map[string]string{
		"git clean -fdq":         "not covered: film (over the size limit of 1 MB)",
		"git stash -uq; rm -f a": "not covered: film",
		"xargs rm < list":        "not covered: what is outside this folder",
	}) {
		m := repository(t)
		m.configure("[undo]\ncheckpoint_mb = 1")
		m.sh("head -c 3000000 /dev/zero > film; echo small > notes; echo ../outside | tee list > ../outside")
		m.run("run", command).fails(t, 3, gap, "nacre run --yes")
		m.start("run", command).answer("Run it anyway?", "").exits(3)
		want.Equal(t, m.sh("ls film ../outside"), "../outside\nfilm\n")

		want.Equal(t, m.run("run", "--yes", command).status, 0)
		want.Contains(t, m.run("undo", "--list").stdout, "not all covered")
		got := m.run("undo", "--yes", "--skip-conflicts")
		want.Equal(t, got.status, 1)
		want.Contains(t, got.stdout, gap)
		want.Lacks(t, got.stdout+got.stderr, "✓", "already as they were")
		want.Equal(t, m.read("notes"), "small\n")
	}
}

func TestTheStoreCannotCoverItself(t *testing.T) {
	m := offline(t)
	m.env = append(m.env, "NACRE_HOME=", "XDG_STATE_HOME=", "XDG_CACHE_HOME=", "XDG_CONFIG_HOME=")
	m.run("run", "rm a.txt")
	for _, command := range want.Each(t, []string{"rm -rf ~/.local", "mv ~/.local/state ~/old", "rm -r ~/.local/state/nacre"}) {
		want.Contains(t, m.run("check", command).stdout, "cannot be undone", "the checkpoints themselves are kept in there")
		m.run("run", command).fails(t, 3, "not covered")
	}
}

func TestACheckpointGivesNoFileAnotherNameWhereThatWouldShow(t *testing.T) {
	t.Parallel()
	for command, printed := range want.Cases(t, map[string]string{
		"gzip app.log; ls":                    "app.log.gz\n",
		"stat -c %h app.log; rm app.log":      "1\n",
		"find . -type f -links 1 -delete; ls": "",
	}) {
		m := anotherMachine(t)
		m.sh("yes a line of the log | head -c 17000000 > app.log")
		before := m.sh(treeListing)
		got := m.run("run", command)
		want.Equal(t, got.stdout, printed)
		m.undoes()
		want.Equal(t, m.sh(treeListing), before)
	}
}

func TestALogThatIsStillBeingWrittenComesBackWithAWarning(t *testing.T) {
	m := newMachine(t)
	log, err := os.OpenFile(m.path("app.log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	want.NoError(t, err)
	defer func() { _ = log.Close() }()
	_, err = log.WriteString(strings.Repeat("a line of the log\n", 1_200_000))
	want.NoError(t, err)
	m.run("run", "rm app.log")
	_, err = log.WriteString("later\n")
	want.NoError(t, err)
	got := m.run("undo", "--yes")
	want.Equal(t, got.status, 0)
	want.Contains(t, got.stderr, "! app.log: it also has what was written to it afterwards")
	want.Lacks(t, got.stderr, "✓")
	want.Equal(t, m.sh("wc -l < app.log; tail -n 1 app.log"), "1200001\nlater\n")
}

func TestABareUndoKeepsToItsProject(t *testing.T) {
	t.Parallel()
	m := repository(t)
	work := m.dir
	m.sh("mkdir -p sub ../plain/inner; echo 1 > ../plain/notes")
	m.run("run", "rm a")
	m.dir = filepath.Dir(work) + "/plain"
	elsewhere := m.run("run", "rm notes").undoID(t)

	m.dir = work + "/sub"
	m.undoes()
	want.Equal(t, m.sh("cat ../a; ls ../../plain"), "2\ninner\n")
	for _, m.dir = range want.Each(t, []string{work, filepath.Dir(work), m.home}) {
		m.run("undo", "--yes").fails(t, 1, "nothing to undo in this project", "nacre undo "+elsewhere)
	}
	m.undoes(elsewhere)

	m.dir = work + "/sub"
	m.run("run", "rm -rf ../.git ../sub")
	m.dir = work
	m.undoes()
	want.Equal(t, m.sh("git status -s; ls"), "a\nb\nc\nsub\n")
}

func TestARunningCommandIsListedAndKeepsItsOwnChanges(t *testing.T) {
	m := newMachine(t)
	m.write("serve", "touch mine; echo serving; read line")
	server := m.start("run", "sh", "serve").expect("serving")
	want.Contains(t, m.run("undo", "--list").stdout, "sh serve", "running")
	want.Contains(t, m.run("undo", "--list", "--json").stdout, `"state":"running"`)
	m.run("undo", "--yes").fails(t, 1, "is still running")
	other := m.run("run", "touch", "theirs").undoID(t)
	server.press("\r").exits(0)

	want.Contains(t, m.undoes().stdout, "sh serve", "What "+other+" changed at the same time is left alone")
	want.Equal(t, m.sh("ls"), "serve\ntheirs\n")
	m.undoes()
	want.Equal(t, m.sh("ls"), "serve\n")
}

func TestUndoShowsDifferences(t *testing.T) {
	m := offline(t)
	id := m.run("run", `echo changed > a.txt; rm build/b.o; printf 'x\0\033[2J' > made`).undoID(t)
	for _, args := range want.Each(t, [][]string{{"undo", "--diff"}, {"undo", "--diff", id}}) {
		got := m.run(args...)
		want.Equal(t, got.status, 0)
		want.Contains(t, got.stdout, "+++ a.txt\n@@ -1 +1 @@\n-changed\n+one\n", "+++ build/b.o\n@@ -0,0 +1 @@\n+two\n", "made: binary")
	}
	want.Equal(t, m.read("a.txt"), "changed\n")
	m.start("undo").answer("[d]iff", "d").expect("-changed", "+one").answer("Undo it?", "n").exits(3)

	m.sh(`printf 'mine\033[2J\n' >> a.txt`)
	got := m.run("undo", "--yes")
	want.Equal(t, got.status, 1)
	want.Contains(t, got.stdout, "Forcing the undo would make this change to a.txt", "-mine", "+one")
	want.Lacks(t, got.stdout, "\x1b", "+two")
	m.run("undo", "--diff", "--to", id).fails(t, 2, "cannot be given together")
}

func TestUndoToGoesBackThroughThisProject(t *testing.T) {
	m := offline(t)
	here := m.dir
	m.run("run", "echo 1 >> a.txt")
	second := m.run("run", "echo 2 >> a.txt").undoID(t)
	m.dir = m.scratch.folder()
	m.run("run", "touch elsewhere")
	elsewhere := m.path("elsewhere")
	m.dir = here
	m.run("run", "rm -r build")
	m.run("run", "echo 3 >> a.txt")

	m.run("undo", "--to", second).fails(t, 3, "--yes")
	m.run("undo", "--to", "nonsense", "--yes").fails(t, 1, "nonsense")
	m.start("undo", "--to", second).expect("echo 3", "rm -r build", "echo 2").answer("Undo these 3 commands?", "y").exits(0)
	want.Equal(t, m.read("a.txt")+m.read("build/b.o")+m.read(elsewhere), "one\n1\ntwo\n")

	first := m.run("run", "touch made").undoID(t)
	m.run("run", "echo 4 >> a.txt")
	m.sh("echo mine >> a.txt")
	m.run("undo", "--to", first, "--yes").fails(t, 1, "1 earlier command still in effect", "nothing was undone")
	want.Equal(t, m.read("made"), "")
}

func TestDeletionsThatWereNotForecastAreTold(t *testing.T) {
	m := newMachine(t, offers("sh tidy"), says("Done."))
	m.sh("echo 'rm -f notes.txt' > tidy; echo 1 | tee notes.txt other")
	m.start("do", "--no-enhance", "task").answer(runIt, "y").expect("it deleted what was not forecast: notes.txt").exits(0)
	want.Contains(t, m.sent(2), "It deleted files that it was not expected to", "notes.txt")
	m.undoes()
	want.Contains(t, m.run("run", "sh tidy; rm other").stderr, "not forecast: notes.txt\n")
}

func TestCtrlCStopsTheLoopThatACommandIsIn(t *testing.T) {
	m := newMachine(t)
	m.sh("touch a b")
	m.write("loop", `for f in a b; do nacre run "echo waiting; sleep 60; rm $f"; done; touch went-on`)
	s := m.startLine("bash loop; echo ended").expect("waiting").press("\x03")
	_ = s.command.Wait() // it dies of the signal too
	want.Equal(t, m.sh("ls"), "a\nb\nloop\n")
}

func TestWhatUndoCannotReachIsSaidAgainAtTheUndo(t *testing.T) {
	t.Parallel()
	for _, command := range want.Each(t, []string{"git push -qf origin HEAD~:main", "touch made; (sleep 0.1 > /dev/null 2>&1 &)"}) {
		m := repository(t)
		m.sh("git clone -q --bare . ../up; git remote add origin ../up; git fetch -q")
		want.Equal(t, m.run("run", command).status, 0)
		got := m.run("undo", "--yes")
		want.Equal(t, got.status, 1)
		want.Contains(t, got.stdout, "not covered: ", "another machine, or leaves a process running")
		want.Lacks(t, got.stderr, "✓")
	}
}

func TestWhatAProgramChangesByNameIsCoveredWhereverItIs(t *testing.T) {
	t.Parallel()
	for command, state := range want.Cases(t, map[string]string{
		"sqlite3 ../app.db 'drop table t'": "sqlite3 ../app.db .dump",
		"setfacl -m u:1234:rw ../app.db":   "getfacl -n ../app.db",
	}) {
		m := repository(t)
		need.Program(t, "sqlite3")
		need.Program(t, "setfacl")
		before := m.sh("sqlite3 ../app.db 'create table t(a); insert into t values (1)'; " + state)
		want.Equal(t, m.run("run", command).status, 0)
		m.undoes()
		want.Equal(t, m.sh(state), before)
	}
}

func TestALargeFileThatGitIgnoresIsNoReasonToAsk(t *testing.T) {
	t.Parallel()
	m := repository(t)
	m.configure("[undo]\ncheckpoint_mb = 1")
	m.sh("head -c 3000000 /dev/zero > film; echo film > .git/info/exclude; echo edit > a")
	for _, command := range want.Each(t, []string{"git reset -q --hard", "git stash -q"}) {
		want.Equal(t, m.run("run", command).status, 0)
		m.undoes()
		want.Equal(t, m.read("a"), "edit\n")
	}
	m.run("run", "git stash -qa; git stash drop").fails(t, 3, "not covered: film")
}
