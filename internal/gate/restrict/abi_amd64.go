//go:build linux && !android

package restrict

import "golang.org/x/sys/unix"

const nativeABI = unix.AUDIT_ARCH_X86_64

// The calls that newer architectures have only in the form that takes a folder.
const (
	SysOpen      = unix.SYS_OPEN
	SysCreat     = unix.SYS_CREAT
	SysMkdir     = unix.SYS_MKDIR
	SysMknod     = unix.SYS_MKNOD
	SysRmdir     = unix.SYS_RMDIR
	SysUnlink    = unix.SYS_UNLINK
	SysRename    = unix.SYS_RENAME
	SysLink      = unix.SYS_LINK
	SysSymlink   = unix.SYS_SYMLINK
	SysChmod     = unix.SYS_CHMOD
	SysChown     = unix.SYS_CHOWN
	SysLchown    = unix.SYS_LCHOWN
	SysUtime     = unix.SYS_UTIME
	SysUtimes    = unix.SYS_UTIMES
	SysFutimesat = unix.SYS_FUTIMESAT
)
