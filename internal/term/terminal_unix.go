//go:build unix

package term

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"time"

	"github.com/charmbracelet/x/termios"
	"github.com/muesli/cancelreader"
	"golang.org/x/sys/unix"
)

func openConsole() (in, out *os.File, err error) {
	file, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	return file, file, err
}

func enableEscapes(*os.File) bool { return true }

func keepNewlines(fd int) {
	if modes, err := termios.GetTermios(fd); err == nil {
		_ = termios.SetTermios(fd, uint32(modes.Ispeed), uint32(modes.Ospeed), nil, nil, map[termios.O]bool{termios.OPOST: true}, nil, nil) //nolint:unconvert // wider on macOS
	}
}

func readUntil(ctx context.Context, file *os.File, p []byte) (int, error) {
	reader, err := cancelreader.NewReader(file)
	if err != nil {
		return 0, err
	}
	defer func() { _ = reader.Close() }()
	cancelled := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		reader.Cancel()
		close(cancelled)
	})
	n, err := reader.Read(p)
	if !stop() {
		<-cancelled
	}
	return n, err
}

// discardInput drops all that has been typed. If there is any, it keeps on until the input has been
// quiet for a moment, because a long paste arrives in instalments.
func (t *Terminal) discardInput(ctx context.Context) {
	restore, err := t.Raw() // which also makes an unfinished line readable
	if err != nil {
		return
	}
	defer restore()
	fd := int(t.in.Fd())
	junk := make([]byte, 4096)
	for quiet := time.Duration(0); ctx.Err() == nil; quiet = 100 * time.Millisecond {
		var readable unix.FdSet // select, since poll does not work on macOS terminals
		readable.Set(fd)
		ready, err := unix.Select(fd+1, &readable, nil, nil, new(unix.NsecToTimeval(quiet.Nanoseconds())))
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if ready <= 0 {
			return
		}
		if _, err := t.in.Read(junk); err != nil {
			return
		}
	}
}

// OnResize calls resized after each change of the terminal's size, until ctx ends.
func (t *Terminal) OnResize(ctx context.Context, resized func()) {
	changes := make(chan os.Signal, 1)
	signal.Notify(changes, unix.SIGWINCH)
	defer signal.Stop(changes)
	for {
		select {
		case <-changes:
			resized()
		case <-ctx.Done():
			return
		}
	}
}

func isClosedPipe(err error) bool { return errors.Is(err, unix.EPIPE) }

// stopEcho also stops the gathering of lines, which would cut a long paste short.
func stopEcho(fd int) {
	if modes, err := termios.GetTermios(fd); err == nil {
		_ = termios.SetTermios(fd, uint32(modes.Ispeed), uint32(modes.Ospeed), nil, //nolint:unconvert // wider on macOS
			map[termios.I]bool{termios.ICRNL: false}, nil, nil, map[termios.L]bool{termios.ECHO: false, termios.ICANON: false})
	}
}

// suspend stops nacre as Ctrl-Z would, and returns when it is continued.
func suspend() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, unix.SIGCONT)
	defer signal.Stop(continued)
	_ = unix.Kill(0, unix.SIGTSTP)
	select {
	case <-continued:
	case <-time.After(100 * time.Millisecond): // with no shell above us, the signal is ignored
	}
}
