//go:build linux && !android && (amd64 || arm64)

package keeper

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/procfs"
)

const (
	// lingering is how long a process may take to follow the command that started it, as tee does after >(tee).
	lingering = 100 * time.Millisecond
	// tidying is how long a command that is being stopped may take over it.
	tidying = time.Second
)

// outlive returns once the command and all that it started have ended. The keeper is the subreaper of them
// all. lingered says that some had to be killed after the command had ended by itself.
func outlive(command int, stopped, abandoned <-chan struct{}) (status int, lingered bool) {
	exited, allGone := make(chan struct{}), make(chan struct{})
	go func() {
		reap(command, func(ended int) {
			status = ended
			close(exited)
		})
		close(allGone)
	}()
	patience := tidying
	select {
	case <-exited:
		patience = lingering
	case <-stopped:
		signalDescendants(unix.SIGTERM)
	case <-abandoned:
		patience = 0 // nothing answers its calls any more
	}
	for ; ; patience = time.Millisecond {
		select {
		case <-allGone:
			return status, lingered
		case <-time.After(patience):
			lingered = lingered || patience == lingering
			signalDescendants(unix.SIGKILL)
		}
	}
}

// reap waits for children until there are none, and passes on the command's status as a shell would give it.
func reap(command int, exited func(status int)) {
	for {
		var state unix.WaitStatus
		pid, err := unix.Wait4(-1, &state, unix.WUNTRACED|unix.WALL, nil)
		switch {
		case errors.Is(err, unix.ECHILD):
			return
		case pid != command:
		case state.Stopped():
			if state.StopSignal() == unix.SIGTSTP { // there is no shell here to continue it
				_ = unix.Kill(-command, unix.SIGCONT)
			}
		case state.Signaled():
			command = 0 // the number may be used again
			exited(128 + int(state.Signal()))
		default:
			command = 0
			exited(state.ExitStatus())
		}
	}
}

func signalDescendants(signal unix.Signal) {
	for _, pid := range procfs.Processes() {
		if procfs.Descends(pid, unix.Getpid()) {
			_ = unix.Kill(pid, signal) // it may have ended
		}
	}
}
