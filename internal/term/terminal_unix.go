//go:build unix

package term

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/termios"
	"github.com/muesli/cancelreader"
	"golang.org/x/sys/unix"
)

func openConsole() (in, out *os.File, err error) {
	file, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err == nil {
		file = Unpolled(file)
	}
	return file, file, err
}

// Unpolled returns a file to use in place of a terminal that Go opened. Go's poller would be woken
// whenever that has room or data, which slows bulk output by a fifth.
func Unpolled(terminal *os.File) *os.File {
	fd, err := unix.FcntlInt(terminal.Fd(), unix.F_DUPFD_CLOEXEC, 0) // Fd makes it block
	if err != nil {
		return terminal
	}
	_ = terminal.Close()
	return os.NewFile(uintptr(fd), terminal.Name())
}

func enableEscapes(*os.File) bool { return true }

// modeChanges are the settings of a terminal that are to change.
type modeChanges struct {
	keys   map[termios.CC]uint8
	input  map[termios.I]bool
	output map[termios.O]bool
	local  map[termios.L]bool
}

// apply does nothing to a terminal that has gone.
func (c modeChanges) apply(fd int) {
	modes, err := termios.GetTermios(fd)
	if err != nil {
		return
	}
	inSpeed, outSpeed := uint32(modes.Ispeed), uint32(modes.Ospeed) //nolint:unconvert // wider on macOS
	_ = termios.SetTermios(fd, inSpeed, outSpeed, c.keys, c.input, c.output, nil, c.local)
}

// Cook has a terminal read whole lines with an echo, and raise signals, as a new one does.
func Cook(terminal *os.File) {
	modeChanges{
		input:  map[termios.I]bool{termios.ICRNL: true},
		output: map[termios.O]bool{termios.OPOST: true, termios.ONLCR: true},
		local:  map[termios.L]bool{termios.ICANON: true, termios.ECHO: true, termios.ISIG: true},
	}.apply(int(terminal.Fd()))
}

// endLinesAtCtrlC has a cooked terminal deliver Ctrl-C as the last byte of a line, and raise no signals.
func endLinesAtCtrlC(fd int) {
	modeChanges{
		keys: map[termios.CC]uint8{termios.EOL: ansi.ETX}, local: map[termios.L]bool{termios.ISIG: false},
	}.apply(fd)
}

// keepNewlines has a raw terminal end lines as usual.
func keepNewlines(fd int) { modeChanges{output: map[termios.O]bool{termios.OPOST: true}}.apply(fd) }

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

// drainInput returns all that has been typed. If there is any, or some has just come, it keeps on until
// the input has been quiet for a moment, because a long paste arrives in instalments.
func (t *Terminal) drainInput(ctx context.Context, arriving bool) (typed []byte) {
	const moment = 250 * time.Millisecond
	restore, err := t.Raw() // which also makes an unfinished line readable
	if err != nil {
		return nil
	}
	defer restore()
	waits := t.loan == nil || !t.loan.Unasked // or someone who is typing on would see nothing
	hasMore := func() bool { return Readable(t.in, 0) || (arriving && Readable(t.in, moment)) }
	keys := make([]byte, 4096)
	for ctx.Err() == nil && hasMore() {
		n, err := t.in.Read(keys)
		typed = append(typed, keys[:n]...)
		if err != nil {
			break
		}
		arriving = waits
	}
	return typed
}

// Readable reports whether a terminal has input, or gets some within patience.
func Readable(terminal *os.File, patience time.Duration) bool {
	for fd := int(terminal.Fd()); ; {
		var readable unix.FdSet // select, since poll does not work on macOS terminals
		readable.Set(fd)
		timeout := unix.NsecToTimeval(patience.Nanoseconds())
		ready, err := unix.Select(fd+1, &readable, nil, nil, &timeout)
		if !errors.Is(err, unix.EINTR) {
			return ready > 0
		}
	}
}

// allowOnlyInterrupt has a raw terminal end lines as usual, and raise a signal for Ctrl-C alone.
func allowOnlyInterrupt(fd int) {
	const disabled = 0xff // a byte that UTF-8 never has
	modeChanges{
		keys:   map[termios.CC]uint8{termios.QUIT: disabled, termios.SUSP: disabled},
		output: map[termios.O]bool{termios.OPOST: true},
		local:  map[termios.L]bool{termios.ISIG: true},
	}.apply(fd)
}

// OnResize calls resized after each change of the terminal's size, until ctx ends. It also calls it at
// once, for a change that came before it was watching.
func (t *Terminal) OnResize(ctx context.Context, resized func()) {
	changes := make(chan os.Signal, 1)
	signal.Notify(changes, unix.SIGWINCH)
	defer signal.Stop(changes)
	for {
		resized()
		select {
		case <-changes:
		case <-ctx.Done():
			return
		}
	}
}

func isClosedPipe(err error) bool { return errors.Is(err, unix.EPIPE) }

// stopEcho turns off the echo, and the gathering of lines, which would cut a long paste short.
func stopEcho(fd int) {
	modeChanges{
		input: map[termios.I]bool{termios.ICRNL: false},
		local: map[termios.L]bool{termios.ECHO: false, termios.ICANON: false},
	}.apply(fd)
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
