//go:build unix

package live

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	xterm "golang.org/x/term"

	"nacre/internal/term"
)

// launch starts command on a new terminal that is like the user's, and returns both ends of that.
func launch(command *exec.Cmd, like *term.Terminal) (master, slave *os.File, err error) {
	if master, slave, err = pty.Open(); err != nil {
		return nil, nil, err
	}
	master, slave = term.Unpolled(master), term.Unpolled(slave)
	like.CopyModes(slave)
	term.Cook(slave) // the shell that nacre replaced may have been drawing a prompt
	resize(master, like)
	command.Env = append(command.Environ(), InsideVariable+"="+slave.Name())
	command.Stdin = slave
	command.Stdout = slave
	command.Stderr = slave
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := command.Start(); err != nil {
		return nil, nil, errors.Join(err, master.Close(), slave.Close())
	}
	return master, slave, nil
}

func resize(master *os.File, like *term.Terminal) {
	columns, rows := like.Size()
	size := pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)}
	_ = pty.Setsize(master, &size) // it fails only once the shell has gone
}

// openPipe makes a FIFO, and holds both its ends so that neither the shell nor nacre waits to open it.
func openPipe(path string) (*os.File, error) {
	if err := unix.Mkfifo(path, 0o600); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDWR, 0)
}

func hasEnded(pid int) bool { return errors.Is(unix.Kill(pid, 0), unix.ESRCH) }

// hasJobEnded reports whether a process has ended, and so has the group that it may lead.
func hasJobEnded(pid int) bool { return hasEnded(pid) && hasEnded(-pid) }

// ensurePrivate makes a folder, unless there is one that is the user's alone.
func ensurePrivate(folder string) error {
	var found unix.Stat_t
	if err := os.Mkdir(folder, 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	err := unix.Lstat(folder, &found)
	if err == nil && (int(found.Uid) != os.Geteuid() || found.Mode&(unix.S_IFMT|0o077) != unix.S_IFDIR) {
		return fmt.Errorf("%s is not a private folder of yours", folder)
	}
	return err
}

// foregroundOf returns the leader of the process group that has a terminal, or 0.
func foregroundOf(terminal *os.File) int {
	group, _ := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return group
}

// JoinShell makes a nacre that a hook has started a part of the shell's own process group. So it has the
// terminal while the hook waits, and never while a command runs.
func JoinShell(stem string) {
	signal.Ignore(unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU)
	shell, _ := strconv.Atoi(filepath.Base(stem))
	if group, err := unix.Getpgid(shell); err == nil {
		_ = unix.Setpgid(0, group) // if it fails, a question cannot be read, and so gets a no
	}
}

// replaceWith gives the program a terminal for any standard stream that is not one.
func replaceWith(path string, args, environ []string) error {
	if terminal, err := os.OpenFile("/dev/tty", os.O_RDWR, 0); err == nil {
		for fd := range 3 {
			if !xterm.IsTerminal(fd) {
				_ = unix.Dup2(int(terminal.Fd()), fd) // the shell does what it can without
			}
		}
	}
	return unix.Exec(path, args, environ)
}

// takeBack returns the keys that are waiting in the shell's terminal, unread.
func takeBack(slave *os.File) (keys []byte) {
	fd := int(slave.Fd())
	modes, err := xterm.MakeRaw(fd) // which makes an unfinished line readable
	if err != nil {
		return nil
	}
	defer func() { _ = xterm.Restore(fd, modes) }()
	for buffer := make([]byte, 4096); term.Readable(slave, 0); {
		n, err := slave.Read(buffer)
		keys = append(keys, buffer[:n]...)
		if err != nil {
			break
		}
	}
	return bytes.ReplaceAll(keys, []byte{0}, []byte{'\x04'}) // as Linux stores a Ctrl-D
}
