package undo

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"nacre/internal/problem"
	"nacre/internal/testkit/want"
)

// withMounts runs the test again in namespaces of its own. It returns nil in the process outside.
func withMounts(t *testing.T) *scratch {
	if s := asChild(t); s != nil {
		return s
	}
	command := newScratch(t, "").child()
	command.Args = append(command.Args, "-test.v")
	command.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
	output, err := command.CombinedOutput()
	if len(output) == 0 || bytes.Contains(output, []byte("--- SKIP")) {
		noNamespaces(t, err)
	} else if err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	return nil
}

func noNamespaces(t testing.TB, err error) {
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must provide user namespaces: %v", err)
	}
	t.Skipf("needs user namespaces: %v", err)
}

func (s *scratch) mountSmallDisk(path string) {
	want.NoError(s, os.MkdirAll(path, 0o700))
	if err := unix.Mount("tmpfs", path, "tmpfs", 0, "size=256k"); err != nil {
		noNamespaces(s, err)
	}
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
