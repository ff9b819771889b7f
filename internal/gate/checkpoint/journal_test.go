//go:build linux

package checkpoint

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"
	"time"

	"nacre/internal/testkit/want"
)

// RunConfined runs a command under a supervisor that tells journal of its changes.
var RunConfined func(t testing.TB, command *exec.Cmd, journal *Journal)

func (s *scratch) startJournal(script string) *Journal {
	s.Helper()
	journal, err := s.StartJournal(s.Context(), Request{Command: script, Dir: s.dir})
	want.NoError(s, err)
	RunConfined(s, s.command(script), journal)
	return journal
}

func (s *scratch) journalled(script string) Record {
	s.Helper()
	journal := s.startJournal(script)
	journal.Close()
	record, err := journal.Checkpoint.Finish(s.Context(), 0)
	want.NoError(s, err)
	return record
}

func TestRandomJournalledCommandsAreUndoneAndRedone(t *testing.T) {
	tryRandomHistories(t, func(s *scratch, _ *rand.Rand, command string) { s.journalled(command) })
}

func TestAJournalIsUndoneAfterAKill(t *testing.T) {
	for seed := range *seeds / 2 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 2))
			s := newScratch(t, randomScript(random, 25))
			before, command := s.picture(), randomScript(random, 12)+"chmod u+w .; echo > marker"
			t.Log(command)
			killed := s.startJournal(command)
			killed.Checkpoint.stopBeating()
			want.NoError(t, errors.Join(killed.log.file.Close(), killed.Checkpoint.lock.Close()))
			s.undo("")
			s.wantPicture(before)
		})
	}
}

// meanwhile runs a script free once the confined one has made the folder "paused", and then lets that go on.
func (s *scratch) meanwhile(first, others, rest string) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		for _, err := os.Stat(s.in("paused")); err != nil && s.Context().Err() == nil; _, err = os.Stat(s.in("paused")) {
			time.Sleep(time.Millisecond)
		}
		s.bash(others + "; rmdir paused")
	}()
	s.journalled(first + "; mkdir paused; while [ -e paused ]; do sleep 0.01; done; " + rest)
	<-done
}

func TestAJournalTakesBackNothingOfAnotherPrograms(t *testing.T) {
	s := newScratch(t, "echo 1 | tee mine theirs later doomed")
	s.meanwhile("echo 2 > mine; mkdir built", "echo editor | tee theirs later new built/notes; rm doomed", "echo 2 > later")
	s.apply("", nil)
	want.Equal(t, s.bash("grep -r . | sort"), "built/notes:editor\nlater:editor\nmine:1\nnew:editor\ntheirs:editor\n")
}

func TestAFileThatBothHaveChangedIsAConflict(t *testing.T) {
	s := newScratch(t, "echo 1 | tee appended replaced")
	s.meanwhile("echo 2 | tee appended replaced; /bin/true", "echo editor >> appended; sed -i s/2/editor/ replaced", ":")
	for _, name := range want.Each(t, []string{"appended", "replaced"}) {
		step, _ := s.plan("").Step(s.in(name))
		want.Equal(t, step.Conflict != "", true)
	}
	s.apply("", nil)
	want.Equal(t, s.bash("cat appended replaced"), "2\neditor\neditor\n")
}
