//go:build linux && !android && (amd64 || arm64)

package restrict

import (
	"errors"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/procfs"
)

// OnOwnThread calls work on a thread that then ends. Restrictions belong to the thread that takes them on
// and to what it starts, so the others can still do their jobs.
func OnOwnThread(work func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		if unix.Gettid() == unix.Getpid() { // the main thread cannot end, so keep it busy and take another
			defer runtime.UnlockOSThread()
			OnOwnThread(work)
		} else {
			work()
		}
	}()
	<-done
}

// Capabilities is a set of the first 32, with a bit for each.
type Capabilities uint32

// DropPrivileges leaves the calling thread no capabilities but kept, and no way to gain any.
func DropPrivileges(kept Capabilities) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	held := ownCapabilities()
	for capability := range uintptr(64) {
		if held&(1<<unix.CAP_SETPCAP) == 0 || uint64(kept)&(1<<capability) != 0 {
			continue
		}
		if err := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0); errors.Is(err, unix.EINVAL) {
			break // past the last that this kernel has
		} else if err != nil {
			return err
		}
	}
	left := uint32(kept & held)
	sets := [2]unix.CapUserData{{Effective: left, Permitted: left}} // the ambient set goes with the inheritable one
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0])
}

func ownCapabilities() Capabilities {
	var sets [2]unix.CapUserData
	_ = unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0]) // or it has none
	return Capabilities(sets[0].Effective)
}

// InUserNamespace returns the attributes for a process in a new user namespace and in the others that flags
// name, where it has the given capabilities and the user's own identity.
func InUserNamespace(flags uintptr, capabilities ...uintptr) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{
		Cloneflags: unix.CLONE_NEWUSER | flags, AmbientCaps: capabilities,
		UidMappings: identityMap("uid_map", unix.Geteuid()), GidMappings: identityMap("gid_map", unix.Getegid()),
	}
}

// identityMap maps the user's own id to itself, which is all that an ordinary user may do. For root
// it maps every id, without which root could not enter or change what others own.
func identityMap(file string, own int) []syscall.SysProcIDMap {
	const needed = 1<<unix.CAP_SETUID | 1<<unix.CAP_SETGID
	var all []syscall.SysProcIDMap
	if unix.Geteuid() == 0 && ownCapabilities()&needed == needed {
		for line := range strings.Lines(procfs.Text("/proc/self/" + file)) {
			if fields := strings.Fields(line); len(fields) == 3 { // the first id inside, the first outside, how many
				first, _ := strconv.Atoi(fields[0])
				count, _ := strconv.Atoi(fields[2])
				all = append(all, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: count})
			}
		}
	}
	if all == nil {
		return []syscall.SysProcIDMap{{ContainerID: own, HostID: own, Size: 1}}
	}
	return all
}
