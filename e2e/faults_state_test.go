//go:build linux

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// smallDisk puts the state and cache folders on a small file system, in a namespace that every later
// nacre joins. It returns a function that runs a line there, in the state folder.
func (m *machine) smallDisk() (onDisk func(line string) string) {
	need.Namespaces(m.t)
	holder := m.command(need.Program(m.t, "unshare"), "-rm", "sh", "-ec",
		`cd; mkdir state; ln -s state cache; mount -t tmpfs -o size=512k,mode=700 small state; cd /; echo; exec sleep 600`)
	ready, err := holder.StdoutPipe()
	want.NoError(m.t, err)
	want.NoError(m.t, holder.Start())
	m.t.Cleanup(func() { _ = holder.Wait() })
	_, err = bufio.NewReader(ready).ReadString('\n')
	want.NoError(m.t, err)

	join := fmt.Sprintf(`%s -t %d -U -m --preserve-credentials sh -ec`, need.Program(m.t, "nsenter"), holder.Process.Pid)
	joiner := filepath.Join(m.scratch.folder(), "joiner")
	// A shell writes it, since a file that this process had open could still be busy in a child.
	m.sh(fmt.Sprintf("cat > %s <<'END'\n#!/bin/sh\nexec %s 'cd \"$0\"; exec \"$@\"' \"$PWD\" %s \"$@\"\nEND\nchmod +x %[1]s", joiner, join, m.nacre))
	m.nacre = joiner
	return func(line string) string { return m.sh(join + ` 'cd "$HOME/state"; ` + line + `'`) }
}

const (
	fill, free = "cat /dev/zero > filler 2>&- || :", "rm filler"
	notSaved   = "not being saved"
)

func inEachBadState(t *testing.T, test func(t *testing.T, m *machine, spoil, mend func())) {
	t.Parallel()
	for name, lines := range map[string][2]string{"full": {fill, free}, "read-only": {"mount -o remount,bind,ro .", "mount -o remount,bind,rw ."}} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, says("ok"))
			onDisk := m.smallDisk()
			test(t, m, func() { onDisk(lines[0]) }, func() { onDisk(lines[1]) })
		})
	}
}

func TestAnswersArriveWhenTheStateCannotBeWritten(t *testing.T) {
	inEachBadState(t, func(t *testing.T, m *machine, spoil, mend func()) {
		warned := func(r result, stdout string) {
			t.Helper()
			want.Equal(t, r.status, 0)
			want.Equal(t, r.stdout, stdout)
			if strings.Count(r.stderr, notSaved) != 1 {
				t.Errorf("not one warning:\n%s", r.stderr)
			}
		}
		spoil()
		warned(m.run("hi", heldKey), "ok\n")
		want.Lacks(t, m.sent(1), heldKey)
		want.Equal(t, m.run("tool", "calculator", `{"expression":"6*7"}`), result{stdout: "42\n"})

		s := m.start().shows("❯ Yes").press("\r").expect("ools").shows("❯").press("\r").atPrompt()
		s.say("precious", notSaved, "ok").say("/save kept", "nacre: ")
		mend()
		s.say("/save kept", "Saved").say("more", "ok").leave()
		want.Equal(t, strings.Count(s.text(), notSaved), 1)

		spoil()
		warned(m.run("another"), "ok\n")
		warned(m.run("-c", strings.Repeat("long ", 2000)), "ok\n")
		want.Contains(t, m.sent(5), "precious", "more")
		m.server.Script(offers("echo 42"), offers("echo 42"), says("Printed."))
		warned(m.run("do", "--yes", "--no-summary", "it"), "42\n")
		u := newShellUser(m, "bash").assisted().enter("ASK() it").replies("y", notSaved).expect("42\n")
		(&shellUser{terminal: u}).quit()

		mend()
		want.Equal(t, m.run("-c", "again").status, 0)
		want.Contains(t, m.sent(9), "precious", "more")
		if r := m.run("sessions"); strings.Count(r.stdout, "\n") != 1 || r.stderr != "" {
			t.Errorf("not just the one session: %+v", r)
		}
	})
}

func TestCommandsWhenTheStateCannotBeWritten(t *testing.T) {
	inEachBadState(t, func(t *testing.T, m *machine, spoil, mend func()) {
		m.server.Script(offers("touch made"))
		m.sh("echo one > a.txt; echo two > b.txt")
		m.run("run", "echo changed > a.txt")
		spoil()
		m.run("do", "--yes", "it").fails(t, 3, "no checkpoint")
		m.run("run", "rm b.txt").fails(t, 3, "no checkpoint")
		want.Equal(t, m.read("made")+m.read("b.txt"), "<none>two\n")
		spoil() // a checkpoint that fails makes what room it can
		r := m.run("run", "--yes", "touch made; echo 42")
		want.Equal(t, r.stdout, "42\n")
		want.Equal(t, r.status, 0)
		want.Contains(t, r.stderr, "checkpoint")
		want.Lacks(t, r.stderr, "takes that back")

		want.Contains(t, m.run("undo", "--list").stdout, "echo changed")
		r = m.run("undo", "--yes")
		r.fails(t, 1)
		if m.read("a.txt") != "changed\n" { // on a full disk it may have gone back first, to make room
			want.Contains(t, r.stderr, "the undo is not finished")
		}
		mend()
		want.Equal(t, m.run("undo", "--yes").status, 0)
		want.Equal(t, m.read("a.txt"), "one\n")
	})
}

func TestADiskThatFillsWhileACommandRuns(t *testing.T) {
	m := offline(t)
	onDisk := m.smallDisk()
	m.write("fill.sh", `cd "$HOME/state"; `+fill)
	r := m.run("run", "--yes", "rm -r build; sh fill.sh")
	want.Equal(t, r.status, 0)
	want.Contains(t, r.stderr, "4 deleted", "takes that back")
	onDisk(free)
	want.Equal(t, m.run("undo", "--yes").status, 0)
	want.Equal(t, m.read("build/deep/c.o"), "three\n")
}

func TestATornLineOfHistoryLosesOnlyItself(t *testing.T) {
	m := newMachine(t, says("ok"))
	want.NoError(t, os.MkdirAll(m.home+"/state/history", 0o700))
	m.write(m.home+"/state/history/chat.jsonl", `{"version":1,"text":"first"}`+"\n"+`{"version":1,"te`)
	m.chat().say("second").leave()
	m.chat().press(up).endsWith("second").press(up).endsWith("first").press(clearLine).leave()
}
