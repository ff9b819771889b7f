//go:build linux && !android && (amd64 || arm64)

package keeper

import (
	"golang.org/x/sys/unix"

	"nacre/internal/gate/restrict"
)

// The calls that are refused whatever their arguments, by what they are for.
var (
	sandboxCalls = []uint32{
		unix.SYS_MOUNT, unix.SYS_UMOUNT2, unix.SYS_PIVOT_ROOT, unix.SYS_CHROOT, unix.SYS_SETNS, unix.SYS_OPEN_TREE,
		unix.SYS_MOVE_MOUNT, unix.SYS_FSOPEN, unix.SYS_FSPICK, unix.SYS_MOUNT_SETATTR,
	}
	PrivilegedCalls = []uint32{
		unix.SYS_REBOOT, unix.SYS_INIT_MODULE, unix.SYS_FINIT_MODULE, unix.SYS_DELETE_MODULE, unix.SYS_KEXEC_LOAD,
		unix.SYS_SWAPON, unix.SYS_SWAPOFF, unix.SYS_SETTIMEOFDAY, unix.SYS_CLOCK_SETTIME, unix.SYS_SETHOSTNAME,
		unix.SYS_ACCT, unix.SYS_QUOTACTL, unix.SYS_QUOTACTL_FD, unix.SYS_OPEN_BY_HANDLE_AT,
	}
	SharingCalls = []uint32{
		unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP,
		unix.SYS_SEMCTL, unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL, unix.SYS_MQ_OPEN,
		unix.SYS_MQ_UNLINK,
	}
)

// The calls whose first argument is a process to act on. The filter passes on those for signals only where
// Landlock cannot contain them, since Go's scheduler makes many.
var (
	CallsOnProcess = []uint32{
		unix.SYS_PRLIMIT64, unix.SYS_SCHED_SETAFFINITY, unix.SYS_SCHED_SETSCHEDULER, unix.SYS_SCHED_SETPARAM,
		unix.SYS_SCHED_SETATTR, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV,
	}
	SignalCalls = []uint32{unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO}
)

// fileCalls returns those that name a file to change or to run, apart from the opens.
func fileCalls() []uint32 {
	return []uint32{
		unix.SYS_EXECVE, unix.SYS_EXECVEAT, restrict.SysCreat,
		restrict.SysMkdir, unix.SYS_MKDIRAT, restrict.SysMknod, unix.SYS_MKNODAT,
		restrict.SysSymlink, unix.SYS_SYMLINKAT, restrict.SysLink, unix.SYS_LINKAT,
		restrict.SysRmdir, restrict.SysUnlink, unix.SYS_UNLINKAT,
		restrict.SysRename, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_TRUNCATE,
		restrict.SysChmod, unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2,
		restrict.SysChown, restrict.SysLchown, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT,
		restrict.SysUtime, restrict.SysUtimes, restrict.SysFutimesat, unix.SYS_UTIMENSAT,
		unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR,
		unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR,
	}
}

// SocketType masks the flags out of a socket's type.
const SocketType = 0xf
