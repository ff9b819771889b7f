//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"os"
	"path/filepath"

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
