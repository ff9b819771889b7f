//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/restrict"
)

// moves follows what the command renames.
//
// An overlay copies a file in order to rename it. When that would cost much, the trial starts again with
// hollow files: a renamed file is then replaced by one of the same size that holds nothing, and is filled only
// if it is opened. A first trial does without them, because every open must then wait for the supervisor.
type moves struct {
	view      *view
	hollows   bool
	allowance int64              // the bytes that renames may still copy, in a trial without hollow files
	origins   map[uint64]*origin // by inode in the scratch space
	claimed   map[string]bool    // the origins' paths
}

// origin is the real file or folder that something was before it was renamed.
type origin struct {
	path     string
	location string // where it can be read
	isHollow bool
}

func newMoves(trial Trial, files *view) *moves {
	const mostCopied = 16 << 20
	return &moves{
		view: files, hollows: trial.hollows, allowance: min(mostCopied, trial.Limits.Disk/4),
		origins: map[uint64]*origin{}, claimed: map[string]bool{},
	}
}

// inode returns the number of what the layer holds at path, or 0 if it has only the real one.
func (l *layer) inode(path string) uint64 {
	var stat unix.Stat_t
	_ = unix.Lstat(l.upper+l.relative(path), &stat)
	return stat.Ino
}

// originOf returns nil if what is at p is the command's own work.
func (m *moves) originOf(p place, stat *unix.Stat_t) *origin {
	if known := m.origins[p.layer.inode(p.path)]; known != nil {
		return known
	}
	location := p.layer.lower + p.layer.relative(p.path)
	var real unix.Stat_t
	if m.claimed[p.path] || unix.Lstat(location, &real) != nil || real.Mode&unix.S_IFMT != stat.Mode&unix.S_IFMT {
		return nil
	}
	return &origin{path: p.path, location: location}
}

func (m *moves) note(p place, from *origin) {
	if inode := p.layer.inode(p.path); from != nil && inode != 0 {
		m.origins[inode] = from
		m.claimed[from.path] = true
	}
}

var errNeedsHollows = errors.New("there is too much to copy")

// shouldHollow charges a file that is to be copied instead.
func (m *moves) shouldHollow(p place, stat *unix.Stat_t) (bool, error) {
	const costOfAFile = 16 << 10
	switch {
	case stat.Mode&unix.S_IFMT != unix.S_IFREG || p.layer.inode(p.path) != 0:
		return false, nil
	case m.hollows:
		return true, nil
	}
	m.allowance -= stat.Size + costOfAFile
	if m.allowance < 0 {
		return false, errNeedsHollows
	}
	return false, nil
}

func makeHollow(p place, from *origin, like *unix.Stat_t) error {
	file, err := p.open(unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer closeAll(file)
	fd := int(file.Fd())
	err = errors.Join(file.Truncate(like.Size), file.Chown(int(like.Uid), int(like.Gid)))
	for name, value := range (&version{location: from.location}).attributes() {
		err = errors.Join(err, unix.Fsetxattr(fd, name, []byte(value), 0))
	}
	return errors.Join(err, unix.Fchmod(fd, like.Mode), p.setTimes(like))
}

// openingCalls reach a file's content by its path.
func openingCalls() []uint32 {
	return []uint32{
		restrict.SysOpen, restrict.SysCreat, unix.SYS_OPENAT, unix.SYS_OPENAT2, unix.SYS_TRUNCATE,
		unix.SYS_EXECVE, unix.SYS_EXECVEAT,
	}
}

// prepareOpen fills the file that one of the opening calls names, if that is hollow.
func (m *moves) prepareOpen(c *restrict.Call) error {
	descriptor, address := uint64(atWorkingFolder), c.Arguments[0]
	var flags uint64
	switch c.Number {
	case restrict.SysOpen:
		flags = c.Arguments[1]
	case unix.SYS_OPENAT:
		descriptor, address = c.Arguments[0], c.Arguments[1]
		flags = c.Arguments[2]
	case unix.SYS_OPENAT2, unix.SYS_EXECVEAT:
		descriptor, address = c.Arguments[0], c.Arguments[1]
	}
	if len(m.origins) == 0 || flags&unix.O_DIRECTORY != 0 {
		return nil
	}
	path, err := c.ReadPath(address)
	if err != nil {
		return nil
	}
	file, real, err := resolve(c, descriptor, path)
	if err != nil {
		return nil
	}
	defer closeAll(file)
	l := m.view.layerOf(filepath.Dir(real))
	if l == nil {
		return nil
	}
	from := m.origins[l.inode(real)]
	if from == nil || !from.isHollow {
		return nil
	}
	from.isHollow = false
	if flags&unix.O_TRUNC != 0 && flags&unix.O_EXCL == 0 && permitted(file.path(), unix.W_OK) {
		return nil // the content is about to go
	}
	return fill(file, from)
}

func fill(hollow handle, from *origin) error {
	var stat unix.Stat_t
	if err := unix.Fstat(int(hollow), &stat); err != nil {
		return err
	}
	real, err := openToRead(from.location)
	if err != nil {
		return err
	}
	defer closeAll(real)
	file, err := os.OpenFile(hollow.path(), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer closeAll(file)
	_, err = io.Copy(file, io.LimitReader(real, stat.Size))
	return errors.Join(err, unix.UtimesNano(hollow.path(), []unix.Timespec{stat.Atim, stat.Mtim}))
}
