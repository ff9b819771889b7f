//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// inEachWay runs test in each shell, both assisted and with `nacre init` alone. open starts the shell.
func inEachWay(t *testing.T, test func(t *testing.T, u *shellUser, open func() *shellUser)) {
	t.Parallel()
	for name := range startUpFiles {
		t.Run(name+"/assisted", func(t *testing.T) {
			u := newShellUser(offline(t), name)
			test(t, u, func() *shellUser { return u.assisted() })
		})
		t.Run(name+"/init", func(t *testing.T) {
			u := newShellUser(offline(t), name)
			test(t, u, u.integrated)
		})
	}
}

// takesBack types a word for undo, and agrees to undo the command that it shows.
func (u *shellUser) takesBack(word, command string) *shellUser {
	u.t.Helper()
	u.enter(word).expect(command).answer("Undo it?", "y").expect("✓")
	return u.idle()
}

// says enters a line, and checks all that comes before the next prompt.
func (u *shellUser) says(line, output string) *shellUser {
	u.t.Helper()
	want.Equal(u.t, u.enter(line).latest(), output)
	return u
}

func TestATypedDeletionIsTakenBack(t *testing.T) {
	inEachWay(t, func(t *testing.T, u *shellUser, open func() *shellUser) {
		u.rc = "alias del='rm -r'\n" + u.posixOr(`wipeout() { rm "$@"; }`, "function wipeout; true; rm $argv; end")
		said := open().enter("rm a.txt").latest()
		want.Contains(t, said, "nacre: deleted a.txt; `undo` takes that back until ")
		want.Equal(t, strings.Count(said, "\n"), 1)
		u.takesBack("undo", "rm a.txt")

		u.does("del build", "deleted build (4 items)").takesBack("nacre undo", "del build")
		u.says("echo new > a.txt", "").takesBack("undo", "echo new")
		u.does("wipeout a.txt", "deleted a.txt").takesBack("undo", "wipeout")
		u.does(u.posixOr("name=build/b.o", "set name build/b.o")).does("rm $name", "deleted build/b.o").takesBack("undo", "rm $name")
		u.does("cd build && rm -r deep", "deleted build/deep").takesBack("undo", "rm -r deep")
		want.Equal(t, u.read("a.txt")+u.read("build/b.o")+u.read("build/deep/c.o"), "one\ntwo\nthree\n")
		u.does("rm b.o; sh -c 'exit 1'").does(u.posixOr("echo was $?", "echo was $status"), "was 1").quit()
	})
}

func TestUndoTakesTheLatestWhetherTypedOrAccepted(t *testing.T) {
	inEachShell(t, replies(offers("touch made")), func(t *testing.T, u *shellUser) {
		u.write("notes", "kept")
		u.assisted().accepts().does("rm notes").takesBack("UNDO()", "rm notes").takesBack("UNDO()", "touch made")
		u.does("rm notes").accepts().does("cd /").takesBack("undo", "touch made").takesBack("UNDO()", "rm notes").quit()
		want.Equal(t, u.read("notes")+u.read("made"), "kept<none>")
	})
}

func TestADeletionThatCannotBeCoveredIsHeld(t *testing.T) {
	inEachWay(t, func(t *testing.T, u *shellUser, open func() *shellUser) {
		open().does("mv a.txt ~/precious")
		for i, keys := range []string{"\r", ctrlC, "\r", ctrlC} {
			if i == 2 {
				u.does(u.posixOr("trap 'echo trapped' INT", "true"))
			}
			u.enter("touch ran; rm -rf ~").expect("not covered", "Run it anyway?", "› ").press(keys)
			u.does("echo next", "next")
			want.Equal(t, u.read("ran")+u.read(u.home+"/precious"), "<none>one\n")
		}
		if u.name != "fish" {
			want.Lacks(t, u.does("trap", "echo trapped").latest(), "__nacre")
		}
		u.enter("rm -r $(echo build | cat -n | cut -f2)").answer("Run it anyway?", "y").expect("deleted build")
		u.quit()
	})
}

func TestWhatIsTypedStraightAfterCtrlCAtTheQuestionReachesTheShell(t *testing.T) {
	inEachWay(t, func(t *testing.T, u *shellUser, open func() *shellUser) {
		open()
		for range 5 {
			u.enter("touch ran; rm -rf ~").expect("Run it anyway?", "› ").press(ctrlC + "echo ne''xt\r").expect("next")
		}
		want.Equal(t, u.read("ran"), "<none>")
		u.quit()
	})
}

func TestLinesThatGetNoCheckpoint(t *testing.T) {
	inEachWay(t, func(t *testing.T, u *shellUser, open func() *shellUser) {
		need.Program(t, "shred")
		u.write("key", "never to be kept")
		open().says(" rm a.txt", "").says("shred -u key", "").says("echo rm build >/dev/null", "").says("sh -c 'touch x' 2>&1", "")
		want.Equal(t, u.hasCheckpoints(), false)

		u.write("key", "never to be kept")
		u.does("mv key other; shred -u other; rm build/b.o", "deleted build/b.o")
		want.Lacks(t, u.stored(), "never to be kept")
		u.quit()
	})
}

func TestTheSettingForTypedLines(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		u.sh(`echo one | tee a b; printf '#!/bin/sh\n: > b' > tool; chmod +x tool`)
		u.assisted("--no-save").says("echo two > a", "").quit()
		u.configure("[undo]\ntyped = 'off'")
		u.integrated().says("rm a", "").quit()
		want.Equal(t, u.hasCheckpoints(), false)

		u.configure("[undo]\ntyped = 'unknown'")
		u.integrated().says("./tool", "").takesBack("undo", "./tool").quit()
		want.Equal(t, u.read("b"), "one\n")
	})
}

func TestAFaultInNacreNeverStopsALine(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		u.sh("touch a b c d e; mkdir ~/state; touch ~/state/undo")
		u.integrated().enter("rm a").expect("this cannot be undone")
		eventually(t, func() bool { return u.read("a") == "<none>" }, u.shown)
		u.sh("rm ~/state/undo")

		// The line ends the nacre that is waiting for it.
		u.does("rm b; pgrep -f -- 'checkpoin[t] '$XDG_RUNTIME_DIR | xargs kill -KILL").does("rm c", "deleted c")
		u.write(u.configPath(), "not toml")
		u.enter("rm d").expect("this cannot be undone")
		eventually(t, func() bool { return u.read("d") == "<none>" }, u.shown)
		want.NoError(t, os.Remove(u.nacre))
		u.says("rm e; echo ran", "ran\n").says("ls", "").quit()
	})
}

func TestALargeDeletionSaysWhatIsHeld(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		u.write("film", strings.Repeat("x", 20<<20))
		u.columns = 160
		u.integrated().does("rm film", "MB is held for undo, and `forget` frees it").does("forget", "deleted the checkpoint")
		want.Equal(t, len(u.stored()) < 1<<20, true)
		u.does("forget", "nothing large is held").quit()
	})
}

func TestANearlyFullDiskAsksWhetherToHold(t *testing.T) {
	need.Namespaces(t)
	u := newShellUser(newMachine(t), "bash")
	u.rc = `eval "$(nacre init bash)"`
	u.writeStartUpFiles()
	const onSmallDisk = `mount -t tmpfs -o size=40m small "$PWD"; cd "$PWD"; head -c 39000000 /dev/zero > film
		NACRE_HOME=$PWD/nacre exec bash -i`
	u.terminal = u.startProgram(need.Program(t, "unshare"), "-rm", "sh", "-ec", onSmallDisk)
	u.enter("rm film").answer("nearly full", "")
	u.takesBack("undo", "rm film").enter("rm film").answer("nearly full", "n")
	u.does("ls; df --output=pcent .", "nacre\n", " 1%").quit()
}

func TestALineInTheBackgroundIsTakenBackOnceItEnds(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		u.sh("echo one > a; mkfifo ~/go")
		u.integrated().does("sh -c 'cat ~/go; rm a' &")
		u.write(filepath.Join(u.home, "go"), "")
		eventually(t, func() bool { return strings.Contains(u.run("undo", "--list").stdout, "1 deleted") }, u.shown)
		u.undoes()
		want.Equal(t, u.read("a"), "one\n")
	})
}

func TestWhatGitDiscardsIsTakenBack(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		u.useGit()
		u.sh("git init -q; git config alias.co checkout; echo 1 > a; git add a; git commit -qm one; echo 2 > a; echo 3 > new")
		u.sh("echo node_modules > .git/info/exclude; mkdir node_modules; echo bulky > node_modules/x")
		u.integrated()
		for _, c := range [][2]string{{"git reset -q --hard", "modified a"}, {"git clean -qfd", "deleted new"}, {"git restore a", "modified a"}, {"git co -q a", "modified a"}} {
			u.does(c[0], c[1]).takesBack("undo", c[0])
			want.Equal(t, u.read("a")+u.read("new"), "2\n3\n")
		}
		want.Equal(t, strings.Contains(u.stored(), "bulky"), false)
		u.does("git clean -qfdx").takesBack("undo", "-qfdx").quit()
		want.Equal(t, u.read("node_modules/x"), "bulky\n")
	})
}

func TestALineOfSeveralRowsOrFromTheHistory(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		u.sh("echo 1 | tee a b")
		u.integrated().idle().press(u.posixOr("for f in a b; do\rrm $f\rdone\r", "for f in a b\rrm $f\rend\r")).expect("deleted a and b")
		u.takesBack("undo", "rm $f")
		if u.name != "fish" {
			u.idle().press("cat > a <<END\rit's rm\rEND\recho 'x\ry' > b\r").press("case a in\ra) echo ca''sed;;\resac\r").expect("cased")
			want.Equal(t, u.read("a")+u.read("b"), "it's rm\nx\ny\n")
			want.Lacks(t, u.shown(), "error", "not found")
			u.takesBack("undo", "y' > b").takesBack("undo", "<<END")
			u.does("ls a").does("rm !$", "deleted a").takesBack("undo", "rm ")
		}
		u.idle().press(pasted("rm a\nrm b") + "\r").expect("deleted a and b")
		u.takesBack("undo", "rm b").quit()
		want.Equal(t, u.read("a")+u.read("b"), "1\n1\n")
	})
}

func TestCtrlCSkipsTheLineOfASlowCheckpoint(t *testing.T) {
	inEachWay(t, func(t *testing.T, u *shellUser, open func() *shellUser) {
		open().does("rm build/b.o")
		busy := flock.New(filepath.Join(u.home, "state", "undo", "use.lock"))
		want.NoError(t, busy.Lock())
		u.enter("rm a.txt").expect("Taking a checkpoint").press(ctrlC)
		u.does("echo next", "next")
		want.NoError(t, busy.Close())
		want.Equal(t, u.read("a.txt"), "one\n")
		u.does("rm -r build", "deleted build").quit()
	})
}

func TestATypedLineFindsTheShellAsItWas(t *testing.T) {
	for _, name := range want.Each(t, []string{"bash", "zsh"}) {
		u := newShellUser(anotherMachine(t), name)
		u.sh("touch a b c d e")
		u.rc = "set -uC; undo() { echo own; }"
		u.integrated().does("sh -c 'exit 3' last").does("echo $? $_; rm a", "3 last\n", "`nacre undo ").does("echo $_", "a\n")
		u.does("mkdir gone; cd gone; rmdir ../gone").does("rm "+u.path("e"), "deleted").does("cd " + u.dir)
		u.does("wait; jobs; rm b").does("undo", "own").does("set -e").does("rm c", "deleted c")
		u.does("set +e -x").does("rm d").does("set +x")
		want.Lacks(t, u.quit(), "__nacre", "[1]", "not set", "unbound")
	}
}

func TestAFunctionsOwnScratchFileCostsNoCheckpoint(t *testing.T) {
	inEachShell(t, nil, func(t *testing.T, u *shellUser) {
		u.rc = u.posixOr(`jump() { rm -f "$(cat /dev/null)"; }`, `function jump; true; rm -f (cat /dev/null); end`)
		u.integrated().says("jump", "").quit()
		want.Equal(t, u.hasCheckpoints(), false)
	})
}

// The version cannot be set in bash, so this one reads code in which it has been replaced.
func TestTheWriteKeyInBashThree(t *testing.T) {
	u := newShellUser(newMachine(t, offers("echo written")), "bash")
	u.configure("[do]\nenhance = false")
	u.rc = `eval "$(nacre init bash --wrap | sed 's/BASH_VERSINFO\[0\]/3/')"`
	u.opens().press("say it's so\x18w").endsWith(shellPrompt + " echo written")
	want.Contains(t, u.sent(1), "say it's so")
}
