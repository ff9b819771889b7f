//go:build unix

package live

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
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
