//go:build unix

package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

// sh runs a line of the test's own in the working folder.
func (m *machine) sh(line string) string {
	output, err := m.command("sh", "-ec", line).CombinedOutput()
	want.NoError(m.t, err)
	return string(output)
}

// offline is a machine with no provider, and a few files.
func offline(t *testing.T) *machine {
	m := newMachine(t)
	m.unconfigure()
	m.sh("mkdir -p build/deep; echo one > a.txt; echo two > build/b.o; echo three > build/deep/c.o")
	return m
}

func (m *machine) hasCheckpoints() bool {
	_, err := os.Stat(m.home + "/state/undo")
	return err == nil
}

func TestCheck(t *testing.T) {
	m := offline(t)
	want.Equal(t, m.run("check", "rm -r build"), result{stdout: "risky: deletes build\ndeletes 2 files, 10 bytes; can be undone\n"})
	want.Equal(t, m.run("check", "ls", "--json").stdout, `{"command":"ls","level":"read-only","reasons":["changes nothing and sends nothing"]}`+"\n")
	want.Contains(t, m.run("check", "make").stdout, "unknown: ", "undo covers only this folder (3 files, 14 bytes)")
	want.Contains(t, m.run("check", "kill 1").stdout, "cannot be undone")
	want.Equal(t, m.read("build/b.o"), "two\n")
	m.sh(`rm -f "$NACRE_HOME/cache/confined/ability.json"`) // which is about the machine, not the command
	want.Equal(t, m.stored(), "")

	for _, input := range want.Each(t, []string{"ls\n\ntouch x\nfrob\nrm a.txt", "\ufeffls\r\n\r\ntouch x\r\nfrob\r\nrm a.txt\r\n"}) {
		levels := regexp.MustCompile(`(?m)^{"command":"[\w .]+","level":"([\w-]+)"`).ReplaceAllString(m.pipe(strings.NewReader(input), "check", "--json", "-").stdout, "<$1>")
		want.Equal(t, strings.Join(regexp.MustCompile(`<.*>`).FindAllString(levels, -1), ""), "<read-only><writes><unknown><risky>")
	}
	want.Equal(t, m.pipe(strings.NewReader("rm 'a\x1b[2J'\n"), "check", "-").stdout,
		"risky\trm 'a\\x1b[2J'\tdeletes a␛[2J; holds hidden characters, shown here as escapes\n")
}

func TestTheCommandIsOneArgument(t *testing.T) {
	m := offline(t)
	for _, name := range want.Each(t, []string{"check", "preview", "run"}) {
		if name != "run" {
			m.run(name, "rm", "-r", "build").fails(t, 2, "one argument", "nacre "+name+" 'rm -r build'")
		}
		m.run(name, "rm a.txt", "--yes").fails(t, 2, "--yes")
		m.run(name).fails(t, 2, "no command")
	}
	want.Equal(t, m.read("a.txt"), "one\n")
}

// canConfine reports whether an unknown command runs unasked on this machine.
func (m *machine) canConfine() bool {
	return strings.Contains(m.run("check", "./unknown").stdout, "it can run confined")
}

func TestYesFollowsTheLevels(t *testing.T) {
	unknown := 3
	if newMachine(t).canConfine() {
		unknown = 0
	}
	for command, status := range want.Cases(t, map[string]int{"ls": 0, "touch made": 0, "./tool": unknown, "touch made; rm a.txt": 3, "touch made ~/elsewhere": 3, "make": 0}) {
		m := anotherMachine(t, offers(command))
		m.configure("allow = ['make']")
		m.sh(`echo one > a.txt; printf '#!/bin/sh\ntouch made' > tool; chmod +x tool; cp tool "${PATH%%:*}/make"`)
		want.Equal(t, m.run("do", "--yes", "--no-summary", "task").status, status)
		changes := status == 0 && command != "ls"
		want.Equal(t, m.read("made") == "", changes)
		want.Equal(t, m.hasCheckpoints(), changes)
		if changes {
			want.Equal(t, m.run("undo", "--yes").status, 0)
			want.Equal(t, m.read("made"), "<none>")
		}
	}
}

func TestABadAllowListIsExplained(t *testing.T) {
	m := newMachine(t)
	for _, entry := range want.Each(t, []string{"", "go *", "make; rm x", "'unclosed"}) {
		m.configure(fmt.Sprintf("allow = [%q]", entry))
		m.run("check", "ls").fails(t, 2, "line 2", "first words")
	}
}

func TestEnterRunsOnlyWhatIsSafe(t *testing.T) {
	m := newMachine(t, offers("touch made"), offers("rm made"))
	m.do().expect("writes: writes made", "creates 1 file; can be undone").answer("[Y]es", "").expect("done", "1 created; nacre undo ").exits(0)
	m.do().expect("risky: deletes made", "deletes 1 file; can be undone").answer("[N]o", "").exits(3)
	want.Equal(t, m.read("made"), "")
}

func TestAutoFollowsTheLevels(t *testing.T) {
	m := newMachine(t, offers("rm missing"), offers("touch made; cat missing"), offers("rm made"))
	s := m.do().answer(runIt, "a").expect("still needs your y").answer(runIt, "y")
	want.Lacks(t, s.expect("touch made", "exit status 1", "rm made").answer(runIt, "n").exits(1)[strings.Index(s.text(), "touch made"):], "[a]uto")
	want.Equal(t, strings.Count(s.text(), runIt), 3)
	want.Equal(t, m.read("made"), "")
}

func TestWhatUndoCannotCoverIsNotRunUnasked(t *testing.T) {
	m := newMachine(t, offers("echo x > big"))
	m.configure("[undo]\ncheckpoint_mb = 1")
	m.write("big", strings.Repeat("x", 2<<20))
	m.run("do", "task").fails(t, 3, "unknown: undo cannot cover", "cannot be undone", "not covered: big", "1 MB")
	if got := m.run("do", "--yes", "--no-summary", "task"); m.canConfine() { // a journal has no such limit
		want.Contains(t, got.stderr, "confined")
		want.Lacks(t, got.stderr, "not covered")
		m.undoes()
	} else {
		got.fails(t, 3, "unknown: undo cannot cover")
	}
	m.run("run", "echo x > big").fails(t, 3, "not covered: big", "nacre run --yes")
	m.run("do", "--yes", "--no-save", "task").fails(t, 3, "--no-save keeps no checkpoint")
	m.start("run", "echo x > big").answer("Run it anyway?", "").exits(3)
	want.Equal(t, len(m.read("big")), 2<<20)

	m.sh("mkdir sub; mv big sub")
	want.Contains(t, m.run("check", "ls > list-$(date +%s)").stdout, "writes: ", "can be undone")
	m.sh("mv sub/big .")

	want.Equal(t, m.run("run", "rm big").status, 0) // a deletion needs no copy
	want.Equal(t, m.run("undo", "--yes").status, 0)
	want.Equal(t, len(m.read("big")), 2<<20)
}

func TestAFailedCheckpointCancelsAnAutoRun(t *testing.T) {
	m := newMachine(t, offers("echo new > a.txt"))
	m.sh(`echo old > a.txt; mkdir "$NACRE_HOME/state"; touch "$NACRE_HOME/state/undo"`)
	m.run("do", "--yes", "task").fails(t, 3, "there is no checkpoint")
	m.run("run", "echo new > a.txt").fails(t, 3, "there is no checkpoint")
	m.do("--yes").expect("there is no checkpoint").answer("Run it anyway?", "").exits(3)
	want.Equal(t, m.read("a.txt"), "old\n")
	m.do("--yes").answer("Run it anyway?", "y").exits(0)
	want.Equal(t, m.read("a.txt"), "new\n")
}

func TestACommandIsCheckedAgainAfterTheAnswer(t *testing.T) {
	m := newMachine(t, offers("echo x > notes"))
	s := m.do().expect("writes: ", runIt, "› ")
	m.sh(`ln -s "$HOME/.bashrc" notes`)
	s.press("\r").expect("files have changed", "risky: writes ~/.bashrc").answer(runIt, "").exits(3)
	want.Equal(t, m.read(m.home+"/.bashrc"), "<none>")

	m = anotherMachine(t, offers("rm -r old"))
	m.sh("mkdir old; touch old/1")
	s = m.do().expect("deletes 1 file", runIt, "› ")
	m.sh("touch old/2")
	s.press("y\r").expect("files have changed", "deletes 2 files").answer(runIt, "").exits(3)
}

func TestRunIsTransparent(t *testing.T) {
	m := offline(t)
	want.Equal(t, m.pipe(strings.NewReader("piped\n"), "run", "cat; echo oops >&2; exit 7"), result{"piped\n", "oops\n", 7})
	want.Equal(t, m.hasCheckpoints(), false)
	m.startLine(`echo piped | nacre run 'cat; read x < /dev/tty; echo got $x'`).expect("piped").press("typed\r").expect("got typed").exits(0)
	want.Lacks(t, m.stored(), "piped")
}

func TestUndoAndRedo(t *testing.T) {
	m := offline(t)
	const listing = "ls -lRA --time-style=full-iso . | grep -v total; cat a.txt"
	before := m.sh(listing)
	want.Contains(t, m.run("run", "rm -r build").stderr, "4 deleted; `nacre undo ")
	m.run("run", "mv a.txt b.txt; echo API_TOKEN=hunter2hunter2 > new")
	want.Lacks(t, m.run("undo", "--list").stdout+m.run("undo", "--list", "--json").stdout, "hunter2")

	m.run("undo").fails(t, 3, "--yes")
	m.start("undo").expect("mv a.txt b.txt", "rename", "b.txt → a.txt", "remove", "new").answer("Undo it?", "").exits(3)
	m.start("undo").answer("Undo it?", "y").expect("undid").exits(0)
	last := m.run("undo", "--yes")
	want.Contains(t, last.stdout, "rm -r build", "restore  build/  with 3 items in it")
	want.Equal(t, m.sh(listing), before)
	m.run("undo", "--yes").fails(t, 1, "nothing to undo")

	want.Equal(t, m.run("undo", "--yes", regexp.MustCompile(`nacre undo (\w+)`).FindStringSubmatch(last.stderr)[1]).status, 0)
	want.Equal(t, m.read("build/b.o"), "<none>")
	m.run("undo", "--yes", "nonsense").fails(t, 1, "nonsense", "--list")
}

func TestUndoStopsAtALaterEdit(t *testing.T) {
	m := offline(t)
	m.run("run", "echo changed > a.txt; mkdir made; touch made/x; rm build/b.o")
	m.sh("echo mine >> a.txt; echo mine > other")
	got := m.run("undo", "--yes")
	got.fails(t, 1, "nothing was undone", "--skip-conflicts")
	want.Contains(t, got.stdout, "conflict  a.txt")
	want.Equal(t, m.read("build/b.o"), "<none>")

	m.start("undo").answer("Undo it?", "y").answer("changed after the command", "s").expect("left 1").exits(0)
	want.Equal(t, m.sh("cat a.txt other build/b.o; ls"), "changed\nmine\nmine\ntwo\na.txt\nbuild\nother\n")
}

func TestAnUnrelatedFileInANewFolderStays(t *testing.T) {
	m := offline(t)
	m.run("run", "mkdir made; touch made/x")
	m.sh("echo mine > made/mine")
	want.Equal(t, m.run("undo", "--yes").status, 0)
	want.Equal(t, m.sh("ls made"), "mine\n")
}

func TestWhatChangedWhileItRanCanBeLeftOut(t *testing.T) {
	t.Parallel()
	for _, how := range want.Each(t, []func(*machine){
		func(m *machine) { m.run("undo", "--yes", "--known-only") },
		func(m *machine) { m.run("undo", "--yes", "--keep", "side") },
		func(m *machine) {
			m.start("undo").expect("side", "changed while it ran").answer("Undo it?", "o").exits(0)
		},
		func(m *machine) {
			m.start("undo").answer("Undo it?", "p").answer("This one?", "y").answer("This one?", "n").exits(0)
		},
	}) {
		m := anotherMachine(t)
		m.write("script", "touch side")
		m.run("run", "sh script > named")
		how(m)
		want.Equal(t, m.sh("ls"), "script\nside\n")
	}
}

func TestUndoAfterNacreWasKilled(t *testing.T) {
	m := offline(t)
	s := m.start("run", "rm -r build; echo gone; sleep 60").expect("gone\n")
	want.NoError(t, s.command.Process.Kill())
	_ = s.command.Wait()
	want.Contains(t, m.run("undo", "--yes").stdout, "was stopped while it ran")
	want.Equal(t, m.read("build/deep/c.o"), "three\n")
}

func TestTheHomeFolderIsNeverCheckpointedWhole(t *testing.T) {
	m := offline(t)
	m.env = append(m.env, "HOME="+m.dir)
	want.Contains(t, m.run("check", "make").stdout, "not covered", "home folder")
	want.Equal(t, m.run("run", "sh -c : --; ./missing").status, 127)
	want.Lacks(t, m.stored(), "three")
}

func TestASecretWithShellCharactersIsPutBackAsText(t *testing.T) {
	const password = `p4$s "w0rd"; touch ran`
	m := newMachine(t, says("ok"))
	m.env = append(m.env, "DB_PASSWORD="+password)
	m.run("ask", "is "+password+" good")
	placeholder := regexp.MustCompile(`NACRE_SECRET_\w+`).FindString(m.sent(1))
	want.Contains(t, m.run("check", "echo "+placeholder).stdout, "risky: your secret")
	want.Equal(t, m.run("run", "echo "+placeholder+" > out").status, 0)
	want.Equal(t, m.sh("ls; cat out"), "out\n"+password+"\n")
	m.run("run", "eval echo "+placeholder).fails(t, 3, "would be interpreted")
}

func TestForgetting(t *testing.T) {
	m := offline(t)
	want.Equal(t, m.run("undo", "--forget", "--yes").status, 0)
	first := regexp.MustCompile(`nacre undo (\w+)`).FindStringSubmatch(m.run("run", "rm a.txt").stderr)[1]
	m.run("run", "rm -r build")
	m.run("undo", "--forget").fails(t, 3, "--yes")
	want.Contains(t, m.stored(), "one\n", "three\n")

	want.Equal(t, m.run("undo", "--forget", "--yes", first).status, 0)
	want.Lacks(t, m.stored(), "one\n")
	want.Contains(t, m.run("undo", "--list").stdout, "rm -r build")
	m.start("undo", "--forget").answer("Delete every checkpoint?", "y").exits(0)
	want.Lacks(t, m.stored(), "three\n")
	m.run("undo", "--yes").fails(t, 1, "nothing to undo")
}

func TestTheTreeIsTheSameAfterAnUndo(t *testing.T) {
	t.Parallel()
	const listing = "cd ..; find . -name objects -prune -o ! -name .git ! -name index -printf '%p %M %l %T@ ' '(' -type f -exec cksum {} ';' -o -print ')' | sort"
	for _, command := range want.Each(t, []string{
		"mv d/* e/ && rmdir d", "rm d/x; rmdir d", "rmdir -p p/q", "find d -delete", "echo more >> a; rm a", "tar cf $(date +%s).tar d", "cp -r d d-$(date +%F)",
		"tar czf t.tgz --remove-files ../out", "find -L link -type f -delete", "cd ../tree && echo 2 > a && git commit -qam two",
	}) {
		m := anotherMachine(t)
		m.useGit()
		m.sh(`mkdir -p out work/d work/e work/p/q; echo o > out/o; cd work; echo 1 > a; echo x > d/x; ln a hard; ln -s ../out link
			git init -q; git add a; git commit -qm one; git worktree add -q ../tree`)
		m.dir += "/work"
		before := m.sh(listing)
		want.Equal(t, m.run("run", command).status, 0)
		if got := m.run("undo", "--yes"); got.status != 0 || m.sh(listing) != before {
			t.Errorf("%s\n%+v\nbefore:\n%s\nafter:\n%s", command, got, before, m.sh(listing))
		}
	}
}

func TestUndoNeverSlipsToAnEarlierCommand(t *testing.T) {
	m := offline(t)
	m.run("run", "echo important >> a.txt")
	m.run("run", "touch new")
	m.run("undo", "--yes", "--keep", "typo").fails(t, 2, "did not change typo")
	m.sh("rm new")
	want.Contains(t, m.run("undo", "--yes").stdout, "touch new", "already as they were")
	want.Equal(t, m.read("a.txt"), "one\nimportant\n")
	m.run("undo", "--yes")
	want.Equal(t, m.read("a.txt"), "one\n")
}

func TestAStepThatCannotBeTakenIsAFailure(t *testing.T) {
	m := offline(t)
	m.run("run", "mv a.txt build/b.o")
	got := m.run("undo", "--yes", "--keep", "a.txt")
	want.Equal(t, got.status, 1)
	want.Contains(t, got.stderr, "could not be undone")
	want.Equal(t, m.read("build/b.o"), "one\n")
}
