//go:build unix

package tools

import "syscall"

// endGroup ends a detached process and those that it started.
func endGroup(leader int, firmly bool) {
	signal := syscall.SIGTERM
	if firmly {
		signal = syscall.SIGKILL
	}
	_ = syscall.Kill(-leader, signal) // it fails if they are gone
}
