//go:build linux

package need

import (
	"fmt"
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

// Namespaces needs a system that lets this user make namespaces and mount overlays in them.
func Namespaces(t testing.TB) {
	t.Helper()
	release, _ := os.ReadFile("/proc/sys/kernel/osrelease")
	var major, minor int
	_, _ = fmt.Sscanf(string(release), "%d.%d", &major, &minor)
	if !canMount() || major*1000+minor < 6006 {
		missing(t, "user namespaces on Linux 6.6 or later")
	}
}
