//go:build linux && !android

package sandbox

import "golang.org/x/sys/unix"

const (
	nativeABI = unix.AUDIT_ARCH_X86_64
	sysRename = unix.SYS_RENAME
)
