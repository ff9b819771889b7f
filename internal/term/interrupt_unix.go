//go:build unix

package term

import (
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

// PassOnInterrupt does what Ctrl-C would have done had it not been relayed to a command: it interrupts
// this process and the rest of its group. A shell stops a loop only for a command that dies of the signal.
// It returns if this process leads its session, and so has no shell waiting for it.
func PassOnInterrupt() {
	if session, err := unix.Getsid(0); err != nil || session == os.Getpid() {
		return
	}
	signal.Reset(os.Interrupt)
	if unix.Kill(0, unix.SIGINT) == nil {
		time.Sleep(time.Second) // the signal ends it long before, unless it is being ignored
	}
}
