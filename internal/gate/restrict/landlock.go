//go:build linux && !android && (amd64 || arm64)

package restrict

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// LandlockVersion returns the version of Landlock that the kernel has, or 0 if it has none.
func LandlockVersion() int {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(version)
}

// The versions of Landlock that first govern links between folders, truncation, and signals.
const (
	LandlockLinks      = 2
	LandlockTruncation = 3
	LandlockSignals    = 6
)

// Access is a set of Landlock's rights to files.
type Access uint64

// The sets of rights.
const (
	ListFolders Access = unix.LANDLOCK_ACCESS_FS_READ_DIR
	ReadFiles   Access = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE
	WriteFiles  Access = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	MakeDevices Access = unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK

	Read  = ReadFiles | ListFolders
	Write = WriteFiles | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SYM |
		unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK
)

// Ruleset is a descriptor of Landlock's rules, to which more can be added until it is applied.
type Ruleset struct {
	FD int
	// unhandled is the rights that the rules leave alone.
	unhandled Access
}

// NewRuleset returns rules for that version of Landlock which deny some rights everywhere. Where the
// version can, they also keep signals among the restricted processes.
func NewRuleset(version int, denied Access) (Ruleset, error) {
	if version < LandlockTruncation {
		denied &^= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	handled := unix.LandlockRulesetAttr{Handled_access_fs: uint64(denied)}
	if version >= LandlockSignals {
		handled.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET,
		uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return Ruleset{}, errno
	}
	return Ruleset{int(fd), ^denied}, nil
}

// Grant gives rights to what a descriptor leads to, and to all beneath it. A file takes only
// [ReadFiles] and [WriteFiles].
func (r Ruleset) Grant(fd int, rights Access) error {
	rule := unix.LandlockPathBeneathAttr{Allowed_access: uint64(rights &^ r.unhandled), Parent_fd: int32(fd)}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE,
		uintptr(r.FD), unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}

// Apply puts the calling thread under the rules.
func (r Ruleset) Apply() error {
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(r.FD), 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// Close lets go of the rules. Whatever is under them stays so.
func (r Ruleset) Close() error { return unix.Close(r.FD) }
