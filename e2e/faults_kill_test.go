//go:build linux

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// leftNothingRunning waits until no process is at work in the machine's folders.
func (m *machine) leftNothingRunning() {
	m.t.Helper()
	var left string
	none := func() bool {
		links, _ := filepath.Glob("/proc/[0-9]*/cwd")
		for _, link := range links {
			if folder, _ := os.Readlink(link); strings.HasPrefix(folder, m.scratch.root+"/") {
				left = m.read(filepath.Join(filepath.Dir(link), "cmdline"))
				return false
			}
		}
		return true
	}
	for range 2 { // one look can miss a process that forks and exits
		eventually(m.t, none, func() string { return fmt.Sprintf("still running: %q", left) })
	}
}

// killWithin kills nacre at a random moment. What a test then checks must hold for any moment.
func (s *terminal) killWithin(random *rand.Rand, span time.Duration) {
	time.Sleep(time.Duration(random.Int64N(int64(span))))
	_ = s.command.Process.Kill()
	_ = s.command.Wait()
	_ = s.slave.Close()
	s.leftNothingRunning()
	<-s.drained
}

func TestAKilledChatKeepsAllThatItShowed(t *testing.T) {
	m := newMachine(t, says("Hello."))
	m.run("hi")
	kept, random := []string{"Hello."}, rand.New(rand.NewPCG(1, 1))
	for round := range 10 {
		const words = 40
		more, question, asked := make(chan string, words), fmt.Sprint("question", round), m.requests()
		m.server.Script(fakellm.Reply{More: more})
		s := m.chat("-c").press(question + "\r")
		go func() {
			defer close(more)
			for word := range words {
				more <- fmt.Sprintf("r%dw%02d ", round, word)
				time.Sleep(200 * time.Microsecond)
			}
		}()
		if round%2 == 0 { // however slow the machine, some kills come after the first word
			s.expect(fmt.Sprintf("r%dw", round))
		}
		s.killWithin(random, 20*time.Millisecond)
		if m.requests() > asked {
			kept = append(kept, question)
		}
		kept = append(kept, regexp.MustCompile(`r\dw\d\d`).FindAllString(s.text(), -1)...)
	}
	m.server.Script(says("ok"))
	want.Equal(t, m.run("-c", "last").stdout, "ok\n")
	want.Contains(t, m.sent(m.requests()), kept...)
	want.Equal(t, len(m.sessionFiles()), 1)
}

func TestKillsDuringARunAndItsUndoLoseNothing(t *testing.T) {
	m := offline(t)
	m.sh("for i in $(seq 60); do seq $i 999 > build/$i; done")
	const (
		command = "mv a.txt b.txt; echo more >> build/1; rm -r build/deep build/?? ; mkdir new; touch new/x"
		listing = "find . | sort; find . -type f | sort | xargs cksum"
	)
	before, random := m.sh(listing), rand.New(rand.NewPCG(2, 2))
	started := time.Now()
	m.start("run", command).exits(0)
	span := time.Since(started)
	m.start("undo", "--yes").exits(0)
	for range 10 {
		m.start("run", command).killWithin(random, span)
		m.start("undo", "--yes").killWithin(random, span)
		r := m.run("undo", "--yes")
		if r.status != 0 {
			r.fails(t, 1, "nothing to undo")
		}
		if after := m.sh(listing); after != before {
			t.Fatalf("after %+v, the files are:\n%s", r, after)
		}
	}
}

func TestNotEvenAStubbornCommandOutlivesAKill(t *testing.T) {
	need.Program(t, "pkill")
	m := newMachine(t, offers(stubborn))
	m.do().answer(runIt, "y").expect("running\n").killWithin(rand.New(rand.NewPCG(3, 3)), time.Millisecond)
}

func TestACommandThatIsBeingStoppedDoesNotOutliveNacre(t *testing.T) {
	const stubborn = `trap 'sleep 0.1; touch told' TERM; touch started; for _ in $(seq 600); do sleep 0.1; done`
	m := newMachine(t)
	m.write("job.sh", stubborn)
	command := m.command(m.nacre, "run", "sh", "job.sh")
	want.NoError(t, command.Start())
	eventually(t, func() bool { return m.read("started") == "" }, func() string { return "it never got going" })
	want.NoError(t, command.Process.Signal(syscall.SIGTERM))
	eventually(t, func() bool { return m.read("told") == "" }, func() string { return "it was never told to stop" })
	_ = command.Process.Kill()
	_ = command.Wait()
	m.leftNothingRunning()
}
