//go:build linux && !android

package restrict

import "golang.org/x/sys/unix"

const nativeABI = unix.AUDIT_ARCH_AARCH64

// The calls that this architecture lacks. No native call has these numbers.
const (
	SysOpen = firstX32Call + iota
	SysCreat
	SysMkdir
	SysMknod
	SysRmdir
	SysUnlink
	SysRename
	SysLink
	SysSymlink
	SysChmod
	SysChown
	SysLchown
	SysUtime
	SysUtimes
	SysFutimesat
)
