//go:build unix

package checkpoint

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"
	"time"

	"nacre/internal/testkit/want"
)

// rootVariable tells a test that it is a child of itself, and where its scratch folders are.
const rootVariable = "UNDO_TEST_ROOT"

// asChild returns nil unless this process was started by child.
func asChild(t *testing.T) *scratch {
	if root := os.Getenv(rootVariable); root != "" {
		return scratchAt(t, root)
	}
	return nil
}

// child returns a command that runs the current test in another process.
func (s *scratch) child() *exec.Cmd {
	program, err := os.Executable()
	want.NoError(s, err)
	command := exec.CommandContext(s.Context(), program, "-test.run=^"+s.Name()+"$")
	command.Env = append(os.Environ(), rootVariable+"="+s.root, "GORACE=atexit_sleep_ms=0")
	return command
}

// startChild waits for the child's first line. kill ends it with SIGKILL, and says if it had not ended.
func (s *scratch) startChild() (lines *bufio.Reader, kill func() bool) {
	command := s.child()
	_, inErr := command.StdinPipe() // held open, for the child to wait on
	output, outErr := command.StdoutPipe()
	for _, err := range []error{inErr, outErr, command.Start()} {
		want.NoError(s, err)
	}
	lines = bufio.NewReader(output)
	line, _ := lines.ReadString('\n')
	want.Equal(s, line, "ready\n")
	return lines, func() bool {
		_ = command.Process.Kill()
		rest, _ := io.ReadAll(lines)
		want.Lacks(s, string(rest), "FAIL", "panic")
		return command.Wait() != nil
	}
}

func TestACheckpointOutlivesItsProcess(t *testing.T) {
	if s := asChild(t); s != nil {
		c := s.begin(Scope{Targets: s.targets("a").Targets, Watch: []string{s.dir}}, "edit \xff")
		defer c.Abandon()
		fmt.Println("ready")
		_, _ = io.ReadAll(os.Stdin)
		return
	}
	s := newScratch(t, "echo 1 | tee a b")
	before := s.picture()
	_, kill := s.startChild()
	s.bash("rm a b")
	want.Equal(t, s.list()[0].Running, true)
	_, err := s.PlanLatest(t.Context(), everywhere)
	want.Error(t, err, "still running")

	kill()
	want.Equal(t, s.list()[0].Late, true)
	plan := s.plan("")
	want.Equal(t, plan.Record.Late, true)
	want.Equal(t, plan.Record.Command, "edit \xff")
	want.Equal(t, s.describe(plan.Steps), "restore a\nrestore b (incidental)")
	s.undo("")
	s.wantPicture(before)
}

func TestWhatChangedAfterAKillMayBeLaterWork(t *testing.T) {
	if s := asChild(t); s != nil {
		c := s.begin(s.watch(), "")
		defer c.Abandon()
		fmt.Println("ready")
		_, _ = io.ReadAll(os.Stdin)
		return
	}
	t.Parallel()
	s := newScratch(t, "echo 1 | tee early late gone")
	_, kill := s.startChild()
	s.bash("echo 2 > early; rm gone")
	for changed := time.Now(); s.killTime().Before(changed); {
		time.Sleep(10 * time.Millisecond)
	}
	kill()
	time.Sleep(time.Until(s.killTime()) + 30*time.Millisecond)
	s.bash("echo 2 | tee late mine")
	const later = " (incidental): it changed after nacre was stopped, so that may be later work"
	want.Equal(t, s.describe(s.apply("", nil).Left), "restore late"+later+"\nremove mine"+later)
	want.Equal(t, s.bash("cat early gone late mine"), "1\n1\n2\n2\n")
}

// killTime returns the time by which the newest record's process is taken to have died.
func (s *scratch) killTime() time.Time {
	h, err := s.readHeader(s.list()[0].ID)
	want.NoError(s, err)
	killed, _ := s.killedBy(h)
	return killed
}

func TestAKilledCheckpointDoesNoHarm(t *testing.T) {
	if s := asChild(t); s != nil {
		fmt.Println("ready")
		s.Budget.Bytes = 300_000
		for t.Context().Err() == nil {
			s.begin(s.targets("-."), "").Abandon()
		}
	}
	t.Parallel()
	s := newScratch(t, "seq 20000 | tee {1..9}; echo 1 | tee small{1..99}")
	before, random := s.picture(), rand.New(rand.NewPCG(1, 1))
	for range *seeds / 4 {
		_, kill := s.startChild()
		time.Sleep(time.Duration(random.IntN(15_000)) * time.Microsecond)
		kill()
		_, err := s.PlanLatest(t.Context(), everywhere)
		want.Error(t, err, "nothing to undo")
	}
	s.run(s.watch(), "true")
	s.wantPicture(before)
	s.roundTrip(s.watch(), "rm *")
}

const (
	tangle = `for i in {1..4}; do mkdir -p $i/d/e $i/ro $i/gone/deep; (cd $i
		echo $i | tee a d/e/f ro/r gone/deep/g x; echo b > b; seq 70000 > large; seq 50000 > one; ln one two; chmod 555 ro); done`
	tangling = `for i in {1..4}; do (cd $i; mv a t; mv b a; mv t b; chmod 600 a; mv d moved; rm -r gone; echo 1 > gone; echo 1 >> large
		chmod 755 ro; echo 1 > ro/r; touch ro/new; chmod 555 ro; echo 1 > one; mv x t; mkdir x; mv t x/x); done`
)

func TestAKilledUndoResumes(t *testing.T) {
	if s := asChild(t); s != nil {
		plan := s.plan("")
		fmt.Println("ready")
		_, err := plan.Apply(t.Context(), nil)
		want.NoError(t, err)
		fmt.Println("done")
		return
	}
	t.Parallel()
	s := newScratch(t, tangle)
	before := s.picture()
	id := s.run(s.watch(), tangling).ID
	after, random := s.picture(), rand.New(rand.NewPCG(2, 2))

	lines, kill := s.startChild()
	started := time.Now()
	_, _ = lines.ReadString('\n')
	length := time.Since(started)
	kill()
	resumed := 0
	for range *seeds / 2 {
		s.undo(s.list()[0].ID)
		s.wantPicture(after)
		for attempt := 0; !s.plan(id).Record.Undone; attempt++ {
			if s.plan("").Record.HalfUndone {
				resumed++
			}
			if attempt == 3 {
				s.undo("")
				break
			}
			_, kill := s.startChild()
			time.Sleep(time.Duration(random.Int64N(int64(length))))
			kill()
		}
		s.wantPicture(before)
	}
	t.Logf("resumed %d times", resumed)
}

func TestManyProcessesShareAStore(t *testing.T) {
	if s := asChild(t); s != nil {
		s.dir = s.in(fmt.Sprint(os.Getpid()))
		want.NoError(t, os.Mkdir(s.dir, 0o755))
		s.bash("seq 70000 > a; echo $$ > b")
		before := s.picture()
		for range 2 {
			s.undo(s.run(s.watch(), "rm a; echo 1 >> b; touch c").ID)
			s.wantPicture(before)
		}
		return
	}
	t.Parallel()
	s := newScratch(t, "")
	outputs := make(chan string)
	const processes = 20
	for range processes {
		command := s.child()
		go func() {
			output, _ := command.CombinedOutput()
			outputs <- string(output)
		}()
	}
	for range processes {
		want.Contains(t, <-outputs, "PASS")
	}
	want.Equal(t, len(s.list()), processes*4)
}
