package tools

import (
	"os/exec"
	"strconv"
)

// endGroup ends a process and those that it started. Windows has no gentle way.
func endGroup(leader int, firmly bool) {
	if firmly {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader)).Run() // it fails if they are gone
	}
}
