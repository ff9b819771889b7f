//go:build linux && !android

package sandbox

import "golang.org/x/sys/unix"

const (
	nativeABI = unix.AUDIT_ARCH_AARCH64
	sysRename = firstX32Call // there is only renameat, and no call gets through with this number
)
