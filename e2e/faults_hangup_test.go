//go:build linux

package e2e

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

const hungUp = 128 + int(unix.SIGHUP)

// hangUp closes the terminal's window, and checks how nacre ends and that nothing outlives it.
func (s *terminal) hangUp(status int) {
	s.t.Helper()
	// Closing would wait for the read that is in progress. This lets go of the master once that returns.
	null, err := os.Open(os.DevNull)
	want.NoError(s.t, err)
	want.NoError(s.t, unix.Dup3(int(null.Fd()), int(s.master.Fd()), unix.O_CLOEXEC))
	want.NoError(s.t, null.Close())
	_, _ = s.slave.WriteString(" ")
	s.exits(status)
	s.leftNothingRunning()
}

// The signal comes late, or never, to a nacre that a shell or nohup started.
func TestAHangUpIsNeverAnAnswer(t *testing.T) {
	for name, start := range map[string]string{"with a signal": "exec nacre ", "without": "trap '' HUP; exec nacre "} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, offers("touch made"))
			m.startLine(start).shows("❯ Yes").hangUp(hungUp)
			want.Equal(t, m.read(m.home+"/state/chat.json"), "<none>")
			m.skipQuestions()
			m.startLine(start).atPrompt().press("half").endsWith("half").hangUp(hungUp)
			m.startLine("export TERM=dumb; " + start).expect("you ›").hangUp(hungUp)
			m.startLine(start + "work").shows("Models of").hangUp(hungUp)
			m.startLine(start + "do").expect("do › ").hangUp(hungUp)
			want.Equal(t, m.requests(), 0)

			m.startLine(start+"do --enhance it").expect("Is that right?", "› ").hangUp(hungUp)
			m.startLine(start+"do --no-enhance it").expect(runIt, "› ").press("y").expect("y").hangUp(hungUp)
			want.Equal(t, m.read("made"), "<none>")
			m.run("run", "touch made")
			m.startLine(start+"undo").expect("Undo it?", "› ").hangUp(hungUp)
			want.Equal(t, m.read("made"), "")
		})
	}
}

func TestAHangUpKeepsTheAnswerSoFar(t *testing.T) {
	m := newMachine(t, fakellm.Reply{Text: "Once upon a time", Stall: true}, says("ok"))
	m.chat().press("a story\r").expect("Once upon a time").hangUp(hungUp)
	m.run("-c", "more")
	want.Contains(t, m.sent(2), "a story", "Once upon a time")
}

func TestAHangUpEndsWhatIsRunning(t *testing.T) {
	const quiet, noisy = `rm a.txt; sleep 600 & echo "run""ning"; wait`, `rm a.txt; sleep 600 & yes "run""ning"`
	m := newMachine(t, offers(quiet), offers(noisy), calls("stuck", "{}"))
	m.configure("[tools.stuck]\ndescription = 'Waits.'\nprogram = ['sh', '-c', 'sleep 600 & touch started; wait']\ntrusted = true")
	m.write("a.txt", "one")
	for i, start := range want.Each(t, []func() *terminal{
		func() *terminal { return m.do().answer(runIt, "y") },
		func() *terminal { return m.do().answer(runIt, "y") },
		func() *terminal { return m.startLine("trap '' HUP; exec nacre run '" + noisy + "'") },
	}) {
		start().expect("running\n").hangUp(130)
		want.Equal(t, m.run("undo", "--yes").status, min(i, 1)) // no undo covers a job that nothing waits for
		want.Equal(t, m.read("a.txt"), "one")
	}
	s := m.chat("--tools").press("go\r")
	eventually(t, func() bool { return m.read(m.home+"/started") == "" }, s.text)
	s.hangUp(hungUp)

	// The job speaks for itself, since one that bash has forked and not yet started can miss the signal.
	const job = `rm a.txt; sh -c 'echo "run""ning"; exec sleep 600' & wait`
	newShellUser(m, "bash").assisted().enter(job).expect("running\n").hangUp(hungUp)
	need.Namespaces(t)
	m.start("preview", "sleep 600").expect("Trying").hangUp(hungUp)
}
