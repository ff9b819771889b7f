package e2e

import (
	"path/filepath"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// withOnlyLoopback moves the calling goroutine, for good, into a network that has nothing else. The servers
// that it opens and the programs that it starts are there too, so a peer cannot call home.
func withOnlyLoopback(b *testing.B) {
	need.Superuser(b)
	runtime.LockOSThread()
	want.NoError(b, unix.Unshare(unix.CLONE_NEWNET))
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	want.NoError(b, err)
	defer func() { _ = unix.Close(socket) }()
	loopback, err := unix.NewIfreq("lo")
	want.NoError(b, err)
	loopback.SetUint16(unix.IFF_UP)
	want.NoError(b, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback))
}

// nativeCodex returns the program that npm's launcher starts, so that Node's start-up does not count against it.
func nativeCodex(b *testing.B) string {
	launcher, err := filepath.EvalSymlinks(need.Program(b, "codex"))
	want.NoError(b, err)
	found, _ := filepath.Glob(filepath.Join(launcher, "../../node_modules/@openai/codex-*/vendor/*/bin/codex"))
	return append(found, launcher)[0]
}
