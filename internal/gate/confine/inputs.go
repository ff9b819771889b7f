//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/restrict"
)

// grantInput lets the command open /dev/stdin, if that is a file which it was given to read.
func (r *Run) grantInput(input *os.File, places layout) {
	info, err := input.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	fd := int(input.Fd())
	if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0); err != nil || flags&unix.O_ACCMODE == unix.O_WRONLY {
		return
	}
	if path, err := filepath.EvalSymlinks(through(fd)); err == nil && places.zoneOf(path) == hidden {
		places[path] = readable
	}
	_ = r.ruleset.Grant(fd, restrict.ReadFiles) // for a here-document, which has no name; a memfd needs no rule
}

// passedDescriptors returns the command's table of descriptors: the usual three, and each inherited pipe that
// an argument names, as the shell's <(…) does.
func (p plan) passedDescriptors() []uintptr {
	const closed = ^uintptr(0)
	table := []uintptr{0, 1, 2}
	for _, argument := range p.argv {
		number := strings.TrimPrefix(strings.TrimPrefix(argument, "/dev/fd/"), "/proc/self/fd/")
		fd, err := strconv.Atoi(number)
		if err != nil || number == argument || fd <= rulesetFD || !isInheritedPipe(fd) {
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
	kind, _ := os.Readlink(through(fd)) // if that fails, it is no pipe
	return err == nil && flags&unix.FD_CLOEXEC == 0 && strings.HasPrefix(kind, "pipe:")
}
