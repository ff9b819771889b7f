package term

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

func openConsole() (in, out *os.File, err error) {
	if in, err = os.OpenFile("CONIN$", os.O_RDWR, 0); err != nil {
		return nil, nil, err
	}
	out, err = os.OpenFile("CONOUT$", os.O_RDWR, 0)
	return in, out, err
}

func enableEscapes(file *os.File) bool {
	var mode uint32
	handle := windows.Handle(file.Fd())
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}

// keepNewlines has nothing to do, since a console's raw mode affects only its input.
func keepNewlines(int) {}

func readUntil(ctx context.Context, file *os.File, p []byte) (int, error) {
	finished := make(chan struct{})
	defer close(finished)
	defer context.AfterFunc(ctx, func() {
		for { // the read may not have begun yet
			_ = windows.CancelIoEx(windows.Handle(file.Fd()), nil)
			select {
			case <-finished:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	})()
	return file.Read(p)
}

func (t *Terminal) drainInput(context.Context, bool) []byte {
	_ = windows.FlushConsoleInputBuffer(windows.Handle(t.in.Fd()))
	return nil
}

func allowOnlyInterrupt(int) {}

// OnResize calls resized after each change of the terminal's size, until ctx ends. It also calls it at
// once, for a change that came before it was watching.
func (t *Terminal) OnResize(ctx context.Context, resized func()) {
	columns, rows := t.Size()
	resized()
	for {
		select {
		case <-time.After(250 * time.Millisecond):
			if newColumns, newRows := t.Size(); newColumns != columns || newRows != rows {
				columns, rows = newColumns, newRows
				resized()
			}
		case <-ctx.Done():
			return
		}
	}
}

func isClosedPipe(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA)
}

// stopEcho has nothing to do, since a console echoes only while it is being read.
func stopEcho(int) {}

// suspend has nothing to do, since Windows has no job control.
func suspend() {}

// Cook does nothing, since no shell on Windows has hooks.
func Cook(*os.File) {}

func endLinesAtCtrlC(int) {}
