//go:build unix

package checkpoint

import (
	"context"
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"nacre/internal/base/problem"
	"nacre/internal/testkit/want"
)

func TestContentIsStoredOnce(t *testing.T) {
	s := newScratch(t, "mkdir d; seq 99999 > d/large; seq 9999 | tee d/small other")
	age()
	s.run(s.targets("d/large"), "true")
	size := s.stored()
	s.run(s.watch(), "true")
	want.Equal(t, (s.stored()-size)/10_000, int64(9)) // only the two small files, of 48,888 bytes each

	blobs := s.names(blobsFolder)
	s.run(s.watch(), "true")
	want.Equal(t, s.names(blobsFolder), blobs)

	s.Budget.Time = time.Nanosecond // what is in the store takes no time
	s.roundTrip(s.targets("d/large", "d/small"), "rm d/*")
}

func TestTheStoreIsPrivate(t *testing.T) {
	s := newScratch(t, "echo 1 > a; seq 99999 > b; mkdir -m 755 ../store")
	s.run(s.watch(), "rm a b")
	s.undo("")
	want.Equal(t, s.bash(`find ../store \( -type d ! -perm 700 \) -o \( -type f ! -perm 600 \)`), "")
}

// evictions returns the commands that the store says it evicts from now on.
func (s *scratch) evictions() *[]string {
	commands := new([]string)
	s.Evicting = func(r Record) { *commands = append(*commands, r.Command) }
	return commands
}

func (s *scratch) commands() (commands []string) {
	for _, record := range s.list() {
		commands = append(commands, record.Command)
	}
	return commands
}

func TestOverItsBoundTheStoreSaysWhatGoes(t *testing.T) {
	s := newScratch(t, "echo 1 > notes; seq 99999 | tee a b c held; seq 999999 > huge")
	s.MaxBytes = 2_000_000
	evicted := s.evictions()
	inUse := s.begin(s.targets("held"), "rm held")
	for _, name := range []string{"notes", "a", "b", "c"} {
		s.run(s.targets(name), "rm "+name)
	}
	want.Equal(t, *evicted, nil)
	s.MaxBytes = 1_300_000
	s.plan("")
	want.Equal(t, *evicted, nil) // only growing does it
	s.run(s.targets("out"), "mkdir out")
	want.Equal(t, *evicted, []string{"rm a"})
	want.Equal(t, s.commands(), []string{"mkdir out", "rm c", "rm b", "rm notes", "rm held"})

	s.run(s.targets("huge"), "rm huge")
	s.run(s.targets("other"), "true")
	want.Equal(t, s.undoSteps(""), "restore huge")

	s.MaxBytes = 1
	s.sweep()
	s.bash("rm held")
	inUse.store.MaxBytes = 1
	record, err := inUse.Finish(t.Context(), 0)
	want.NoError(t, err)
	want.Equal(t, s.undoSteps(record.ID), "restore held")
}

func TestARecordIsKeptAsLongAsWasPromised(t *testing.T) {
	s := newScratch(t, "echo 1 > a")
	record := s.run(s.targets("a"), "rm a")
	want.Equal(t, record.Until, record.Time.Add(7*24*time.Hour))
	s.Lifetime = time.Nanosecond
	s.sweep()
	want.Equal(t, s.undoSteps(""), "restore a")
}

func TestEverythingExpires(t *testing.T) {
	s := newScratch(t, "echo secret > a")
	s.Lifetime = time.Nanosecond
	s.run(s.watch(), "rm a")
	want.Equal(t, len(s.list()), 0)
	s.run(s.watch(), "true")
	want.Equal(t, slices.Concat(s.names(blobsFolder), s.names(recordsFolder), s.names(cacheFolder)), nil)
}

func TestANewerStoreIsRefusedAndLeftAlone(t *testing.T) {
	s := newScratch(t, "")
	s.run(s.watch(), "touch a")
	s.bash("echo 3 > ../store/version")
	_, listErr := s.List()
	_, planErr := s.PlanLatest(t.Context(), everywhere)
	_, checkpointErr := s.Checkpoint(t.Context(), Request{Scope: s.watch()})
	for _, err := range want.Each(t, []error{listErr, planErr, checkpointErr}) {
		want.Error(t, err, "format 3")
		want.Equal(t, problem.Hint(err).String(), "upgrade nacre")
	}
	want.Equal(t, len(s.names(recordsFolder)), 1)
}

func TestAnUnwritableStoreIsAnError(t *testing.T) {
	s := newScratch(t, "echo 1 > a; touch ../store")
	if os.Geteuid() != 0 {
		s.bash("rm ../store; mkdir -m 500 ../store")
	}
	_, err := s.Checkpoint(t.Context(), Request{Scope: s.watch()})
	want.Error(t, err, "cannot save a checkpoint")
	want.Contains(t, problem.Hint(err).String(), s.Folder)
}

func TestAnInterruptedCheckpointLeavesNothing(t *testing.T) {
	s := newScratch(t, "echo 1 > a")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := s.Checkpoint(ctx, Request{Scope: s.watch()})
	want.Equal(t, errors.Is(err, context.Canceled), true)
	want.Equal(t, slices.Concat(s.names(blobsFolder), s.names(recordsFolder)), nil)
}

func FuzzDecode(f *testing.F) {
	f.Add(encode([]*difference{newDifference("/a", &node{kind: regular}, &node{kind: symlink, target: "b"})}, (*codec).difference))
	f.Fuzz(func(t *testing.T, data []byte) {
		c := codec{data: data, reading: true} // past the checksum, which would stop nearly everything
		var first difference
		number(&c, new(0))
		c.difference(&first)
		again, err := decode(encode([]*difference{&first}, (*codec).difference), (*codec).difference)
		want.NoError(t, err)
		want.Equal(t, encode(again, (*codec).difference), encode([]*difference{&first}, (*codec).difference))
	})
}
