package undo

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"nacre/internal/change"
	"nacre/internal/problem"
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
	for _, scope := range []Scope{s.watch(), named} {
		for _, command := range []string{"cp a d/x; chmod 600 d", "rm d/x d/e/f/y; chmod 000 d", "cp -r d z; chmod 0 z/e z"} {
			s.run(scope, command)
			shut := s.bash("ls -ld *")
			s.plan("")
			want.Equal(t, s.bash("ls -ld *"), shut)
			s.undo("")
			s.wantPicture(before)
		}
	}
}

func (s *scratch) mountSmallDisk(path string) {
	want.NoError(s, os.MkdirAll(path, 0o700))
	want.NoError(s, unix.Mount("tmpfs", path, "tmpfs", 0, "size=256k"))
}

func TestAFullDiskIsReportedBeforeAnythingRuns(t *testing.T) {
	s := withMounts(t)
	if s == nil {
		return
	}
	s.mountSmallDisk(s.Folder)
	s.bash("mkdir small; seq 20000 | tee small/{1..4}; seq 99999 > large; echo 1 > tiny")
	for _, name := range []string{"small", "large"} {
		_, err := s.Checkpoint(t.Context(), Request{Scope: s.targets(name)})
		want.Equal(t, errors.Is(err, unix.ENOSPC), true)
		want.Contains(t, problem.Hint(err), "room")
		want.Equal(t, slices.Concat(s.names(blobsFolder), s.names(recordsFolder), s.names(cacheFolder)), nil)
	}

	const fill = "cat /dev/zero > ../store/filler || true"
	before := s.picture()
	c := s.begin(s.targets("tiny"), "")
	s.bash("rm tiny; " + fill)
	_, err := c.Finish(t.Context(), 0)
	want.Error(t, err, "cannot record", "no space")

	s.bash("rm ../store/filler")
	plan, after := s.plan(""), s.picture()
	s.bash(fill)
	_, err = plan.Apply(t.Context(), nil)
	want.Error(t, err, "no space")
	s.wantPicture(after)

	s.bash("rm ../store/filler")
	s.undo("")
	s.wantPicture(before)
}

func TestOtherMountsAreNotEntered(t *testing.T) {
	if s := withMounts(t); s != nil {
		s.mountSmallDisk(s.in("disk"))
		s.bash("seq 30000 > disk/a")
		want.Equal(t, s.Survey(t.Context(), s.watch()), Coverage{Gaps: []Gap{{s.in("disk"), gapMount, 0}}})
		s.Budget.Bytes = 10 // and a link cannot cross to the store
		want.Equal(t, s.Survey(t.Context(), s.targets("-disk/a")).Complete(), false)
	}
}

func TestExtendedAttributesComeBack(t *testing.T) {
	s := newScratch(t, "echo 1 > a")
	if err := unix.Setxattr(s.in("a"), "user.note", []byte("x\x00y"), 0); err != nil {
		t.Skipf("needs extended attributes: %v", err)
	}
	s.roundTrip(s.watch(), "rm a")
	value := make([]byte, 3)
	_, err := unix.Getxattr(s.in("a"), "user.note", value)
	want.NoError(t, err)
	want.Equal(t, string(value), "x\x00y")
}
