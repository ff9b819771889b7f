//go:build unix

package proc

import (
	"slices"

	"golang.org/x/sys/unix"
)

// pause stops every process of the command. The terminal's own SIGTSTP would not, since no shell in the
// command's session is there to continue them.
func (p *process) pause() (resume func()) {
	const mostRounds = 8 // each catches those that were being started during the last
	var stopped []int
	for range mostRounds {
		fresh := slices.DeleteFunc(p.members(), func(pid int) bool { return slices.Contains(stopped, pid) })
		if len(fresh) == 0 {
			break
		}
		for _, pid := range fresh {
			_ = unix.Kill(pid, unix.SIGSTOP) // it has ended, or runs under sudo
		}
		stopped = append(stopped, fresh...)
	}
	return func() {
		for _, pid := range stopped {
			_ = unix.Kill(pid, unix.SIGCONT)
		}
	}
}
