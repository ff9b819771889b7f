//go:build linux

package need

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
	"testing"
)

var canMount = sync.OnceValue(func() bool {
	// Go mounts / privately in an unshared mount namespace, which fails where mounting is forbidden.
	probe := exec.Command("sh", "-c", ":")
	probe.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:   syscall.CLONE_NEWUSER | syscall.CLONE_NEWPID | syscall.CLONE_NEWNET,
		Unshareflags: syscall.CLONE_NEWNS,
		UidMappings:  []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings:  []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
	return probe.Run() == nil
})

// Namespaces needs a system that lets this user make namespaces and mount in them.
func Namespaces(t testing.TB) {
	t.Helper()
	if !canMount() {
		missing(t, "user namespaces")
	}
}

// Superuser needs the tests to be running as root.
func Superuser(t testing.TB) {
	t.Helper()
	if os.Geteuid() != 0 {
		missing(t, "root")
	}
}
