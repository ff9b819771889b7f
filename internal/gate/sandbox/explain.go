//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// The steps of building the sandbox that a system may forbid.
var (
	errNamespaces = errors.New("creating namespaces")
	errProc       = errors.New("mounting /proc")
)

// explain puts a failure to build the sandbox in plain words. The kernel's own mislead: namespaces
// that are switched off give "no space left on device".
func explain(err error) refusal {
	if known, ok := errors.AsType[refusal](err); ok {
		return known
	}
	forbidden := errors.Is(err, os.ErrPermission)
	creating := errors.Is(err, errNamespaces)
	switch {
	case !kernelAtLeast(6, 6):
		return refusal{cause: "it needs Linux 6.6 or later"}
	case creating && errors.Is(err, unix.ENOSPC):
		return refusal{
			"user namespaces are switched off or used up",
			"an administrator can raise the sysctl user.max_user_namespaces",
		}
	case creating && errors.Is(err, unix.EINVAL):
		return refusal{cause: "this kernel was built without user namespaces"}
	case creating && forbidden && sysctlIs("kernel/unprivileged_userns_clone", "0"):
		return refusal{
			"user namespaces are switched off",
			"an administrator can set the sysctl kernel.unprivileged_userns_clone to 1",
		}
	case forbidden && os.Geteuid() != 0 && sysctlIs("kernel/apparmor_restrict_unprivileged_userns", "1"):
		return refusal{
			"AppArmor does not let nacre use user namespaces",
			"install nacre from its .deb, or give it an AppArmor profile with the rule `userns,`",
		}
	case creating && forbidden:
		return refusal{cause: "user namespaces are forbidden here, as they are in most containers"}
	case errors.Is(err, errProc) && forbidden:
		return refusal{cause: "a private /proc cannot be mounted here, as in most containers"}
	}
	return refusal{cause: err.Error()}
}

func sysctlIs(name, value string) bool {
	data, _ := os.ReadFile("/proc/sys/" + name)
	return strings.TrimSpace(string(data)) == value
}

// kernelAtLeast is false if the version cannot be told.
func kernelAtLeast(version ...int) bool {
	var system unix.Utsname
	var major, minor int
	_ = unix.Uname(&system)
	_, _ = fmt.Sscanf(unix.ByteSliceToString(system.Release[:]), "%d.%d", &major, &minor)
	return slices.Compare([]int{major, minor}, version) >= 0
}

// lines yields those of a file, or none if it cannot be read.
func lines(path string) iter.Seq[string] {
	data, _ := os.ReadFile(path)
	return strings.Lines(string(data))
}
