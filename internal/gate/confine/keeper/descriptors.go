//go:build linux && !android && (amd64 || arm64)

package keeper

import (
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// passedDescriptors returns the command's table of descriptors: the usual three, and each inherited pipe that
// an argument names, as the shell's <(…) does.
func (p Plan) passedDescriptors() []uintptr {
	const closed = ^uintptr(0)
	table := []uintptr{0, 1, 2}
	for _, argument := range p.Command {
		number := strings.TrimPrefix(strings.TrimPrefix(argument, "/dev/fd/"), "/proc/self/fd/")
		fd, err := strconv.Atoi(number)
		if err != nil || number == argument || fd <= RulesetFD || !isInheritedPipe(fd) {
			continue
		}
		for len(table) <= fd {
			table = append(table, closed)
		}
		table[fd] = uintptr(fd)
	}
	return table
}

func isInheritedPipe(fd int) bool {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
	var on unix.Statfs_t
	return err == nil && flags&unix.FD_CLOEXEC == 0 && unix.Fstatfs(fd, &on) == nil && on.Type == unix.PIPEFS_MAGIC
}
