package checkpoint

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"nacre/internal/base/problem"
	"nacre/internal/gate/change"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// withMounts runs the test again in namespaces of its own. It returns nil in the process outside.
func withMounts(t *testing.T) *scratch { return asUser(t, 0) }

// asUser runs the test again as that user of a new namespace, where only root has any privilege.
func asUser(t *testing.T, id int) *scratch {
	if s := asChild(t); s != nil {
		return s
	}
	need.Namespaces(t)
	command := newScratch(t, "").child()
	command.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Getegid(), Size: 1}},
	}
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	return nil
}

func TestWhatIsInAFolderThatTheCommandShutsComesBack(t *testing.T) {
	s := asUser(t, 1000)
	if s == nil {
		return
	}
	s.bash("mkdir -p d/e/f; echo 1 > d/x; echo 2 > d/e/f/y; echo 3 > a")
	before := s.picture()
	named := s.targets("d/x", "d/e/f/y", "z")
	named.Targets = append(named.Targets, change.Target{Path: s.in("d")})
	for _, scope := range want.Each(t, []Scope{s.watch(), named}) {
		for _, command := range want.Each(t, []string{"cp a d/x; chmod 600 d", "rm d/x d/e/f/y; chmod 000 d", "cp -r d z; chmod 0 z/e z"}) {
			s.run(scope, command)
			shut := s.bash("ls -ld *")
			s.plan("")
			want.Equal(t, s.bash("ls -ld *"), shut)
			s.undo("")
			s.wantPicture(before)
		}
	}
}

func (s *scratch) mountDisk(path, size string) {
	want.NoError(s, os.MkdirAll(path, 0o700))
	want.NoError(s, unix.Mount("tmpfs", path, "tmpfs", 0, "size="+size))
}

func TestWhatTheDiskHasNoRoomForIsKnownBeforeAnythingRuns(t *testing.T) {
	s := withMounts(t)
	if s == nil {
		return
	}
	s.mountDisk(s.Folder, "256k")
	s.bash("seq 99999 > large; echo 1 > tiny")
	gaps := []Gap{{s.in("large"), gapNoRoom, 0}}
	want.Equal(t, s.Survey(t.Context(), s.watch()).Gaps, gaps)
	c := s.begin(s.watch(), "")
	want.Equal(t, c.Coverage, Coverage{Files: 1, Bytes: 2, Gaps: gaps})
	c.Abandon()

	s.bash("rm ../store/blobs/* ../store/cache/*; cat /dev/zero > ../store/filler || true")
	_, err := s.Checkpoint(t.Context(), Request{Scope: s.targets("tiny")})
	want.Equal(t, errors.Is(err, unix.ENOSPC), true)
	want.Contains(t, problem.Hint(err).String(), "room")
	want.Equal(t, slices.Concat(s.names(blobsFolder), s.names(recordsFolder), s.names(cacheFolder)), nil)
}

func TestAnUndoFreesWhatFilledTheDisk(t *testing.T) {
	need.Program(t, "git")
	s := withMounts(t)
	if s == nil {
		return
	}
	for i, command := range want.Each(t, []string{
		"rm notes; cat /dev/zero > filler",
		"rm notes; cat /dev/zero >> log",
		"mkdir out; for i in {1..999}; do head -c 30000 /dev/zero > out/$i; done",
		"echo 2 > tracked; git commit -qam two; cat /dev/zero > filler",
	}) {
		s = scratchAt(t, s.root+"/"+strconv.Itoa(i))
		s.mountDisk(s.root, "8m")
		want.NoError(t, os.Mkdir(s.dir, 0o755))
		s.bash("git init -q; seq 9999 > tracked; git add .; git commit -qm one; seq 99999 > notes; echo 1 > log")
		before := s.picture()
		s.run(s.watch(), "{ "+command+"; } 2> /dev/null || true")
		s.bash("cat /dev/zero > ../another || true") // which takes the room that the record left
		want.Equal(t, s.plan("").UnkeptBytes > 1<<20, true)
		s.undo("")
		s.wantPicture(before)
		want.Equal(t, s.disk().free > 4<<20, true)
	}
}

func TestAnUndoFreesTheInodesThatRanOut(t *testing.T) {
	s := withMounts(t)
	if s == nil {
		return
	}
	s = scratchAt(t, s.root+"/disk")
	s.mountDisk(s.root, "50m,nr_inodes=300")
	want.NoError(t, os.Mkdir(s.dir, 0o755))
	s.bash("echo 1 > kept")
	before := s.picture()
	s.run(s.watch(), "rm kept; mkdir out; touch out/{1..999} 2> /dev/null || true")
	s.undo("")
	s.wantPicture(before)
}

func TestAnotherUsersFileIsNotSaidToBeAsItWas(t *testing.T) {
	if s := asChild(t); s != nil {
		s.run(s.targets("-gone", "shared"), "rm -f gone; echo 2 >> shared")
		want.Equal(t, s.undo("").Inexact, []Step{
			{Path: s.in("gone"), Action: Restore, Unsaved: "it has another owner now, since only root can give a file away"},
			{Path: s.in("shared"), Action: Restore, Warning: Untimed},
		})
		want.Equal(t, s.bash("cat gone shared"), "1\n1\n")
		return
	}
	need.Superuser(t)
	s := newScratch(t, `echo 1 | tee gone shared; chmod 666 shared; chmod 777 . .. ../..; cp /proc/$PPID/exe ../test`)
	command := s.child()
	command.Path = s.root + "/test"
	command.Dir = s.root
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: need.Nobody, Gid: need.Nobody}}
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestAShortDiskLosesTheOldestOnlyForNamedFilesAndSaysSo(t *testing.T) {
	s := withMounts(t)
	if s == nil {
		return
	}
	s.mountDisk(s.Folder, "4m")
	evicted := s.evictions()
	s.bash("echo 1 > notes; for f in a b c; do head -c 1300000 /dev/urandom > $f; done; head -c 9000000 /dev/urandom > huge")
	for _, name := range []string{"notes", "a", "b"} {
		s.run(s.targets("-"+name), "rm "+name)
	}
	for _, scope := range want.Each(t, []Scope{s.watch(), s.targets("-huge")}) {
		c := s.begin(scope, "")
		want.Equal(t, c.Coverage.Complete(), false)
		c.Abandon()
	}
	want.Equal(t, *evicted, nil)

	want.Equal(t, s.Survey(t.Context(), s.targets("-c")).Complete(), true)
	want.Equal(t, s.run(s.targets("-c"), "rm c").Gaps, nil)
	want.Equal(t, *evicted, []string{"rm a"})
	want.Equal(t, s.commands(), []string{"rm c", "rm b", "rm notes"})
}

func TestAMoveOnAnotherDiskNeedsNoCopy(t *testing.T) {
	s := withMounts(t)
	if s == nil {
		return
	}
	s.mountDisk(s.Folder, "256k")
	s.bash("mkdir big; seq 999 | tee big/{1..600} > /dev/null")
	scope := s.targets("-big", "other")
	scope.Targets[0].Fate, scope.OnlyRenames = change.MovedAway, true
	want.Equal(t, s.Survey(t.Context(), scope).Complete(), true)
	want.Equal(t, s.roundTrip(scope, "mv big other"), "rename big from other")
}

func TestOtherMountsAreNotEntered(t *testing.T) {
	if s := withMounts(t); s != nil {
		s.mountDisk(s.in("disk"), "256k")
		s.bash("seq 30000 > disk/a")
		want.Equal(t, s.Survey(t.Context(), s.watch()), Coverage{Gaps: []Gap{{s.in("disk"), gapMount, 0}}})
		s.Budget.Bytes = 10 // which does not hold for a deletion, although a link cannot cross to the store
		want.Equal(t, s.roundTrip(s.targets("-disk/a"), "rm disk/a"), "restore disk/a")
	}
}
