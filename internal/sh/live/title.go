package live

import (
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// foreground returns the process that has the shell's terminal: a command, or the shell itself.
func (s *Session) foreground() *process.Process {
	return &process.Process{Pid: int32(foregroundOf(s.master))}
}

// mirrorForeground keeps nacre named after that process, until ctx ends. tmux names a pane by the process
// that it started, and key bindings and window titles go by that name.
func (s *Session) mirrorForeground(ctx context.Context, room []byte) {
	const soonest, slowest = 10 * time.Millisecond, 500 * time.Millisecond
	// `pkill -f vim` now finds nacre too, and must not end the shell.
	terminated := make(chan os.Signal, 1)
	signal.Reset(syscall.SIGTERM)
	signal.Notify(terminated, syscall.SIGTERM)
	isShell := true
	for pause := soonest; ; pause = min(2*pause, slowest) {
		var again <-chan time.Time
		if !isShell || pause < slowest {
			again = time.After(pause)
		}
		select {
		case <-ctx.Done():
			return
		case <-s.stirred:
			pause = soonest / 2
		case <-again:
		case <-terminated:
			if isShell && pause == slowest {
				_ = s.command.Process.Signal(syscall.SIGHUP) // it fails if the shell has exited
			}
		}
		front := s.foreground()
		isShell = int(front.Pid) == s.command.Process.Pid
		if args, _ := front.CmdlineSlice(); len(args) > 0 {
			clear(room[copy(room, filepath.Base(args[0])):])
		}
	}
}

// stir says that the process in the foreground may be about to change.
func (s *Session) stir() {
	select {
	case s.stirred <- struct{}{}:
	default:
	}
}
