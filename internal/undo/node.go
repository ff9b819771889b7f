package undo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// kind is the type of what is at a path. The values are stored.
type kind uint8

const (
	absent kind = iota
	regular
	folder
	symlink
	special
)

type inode struct{ device, number uint64 }

// stamp is what the file system alters whenever a file changes. Times are in Unix nanoseconds.
type stamp struct {
	inode
	size, mtime, ctime int64
}

type owner struct{ user, group uint32 }

// node is what was at a path at some moment.
type node struct {
	path string
	stamp
	owner
	mode  fs.FileMode // permissions, with the setuid, setgid and sticky bits
	names uint32      // the number of hard links
	kind  kind
	// racy marks a file seen so soon after a write that another write might leave the same stamp.
	racy bool
	// listed marks a folder whose entries are all known.
	listed bool
	target string // of a symbolic link
	// twin is, in a difference, another name of the file that has no difference of its own.
	twin string
	// gap says why a file was not saved, or a folder that should have been was not listed.
	gap string
	content
}

// tickOf returns how long after a timestamp the file system may still give out the same one.
func tickOf(timestamp int64) int64 {
	if timestamp%int64(10*time.Millisecond) == 0 {
		return int64(2 * time.Second) // FAT, HFS+ and some network file systems
	}
	return int64(20 * time.Millisecond)
}

// complete adds to a node what its stat does not hold. The stat was taken after since.
func (n *node) complete(since time.Time) (err error) {
	switch n.kind {
	case regular:
		n.racy = n.ctime+tickOf(n.ctime) > since.UnixNano()
	case symlink:
		n.target, err = os.Readlink(n.path)
	}
	return err
}

// look returns what is at path, without following a link at its end. Finding nothing is no error.
func look(path string) (node, error) {
	since := time.Now()
	n, err := lstat(path)
	if err == nil {
		err = n.complete(since)
	}
	if isMissing(err) {
		return node{path: path}, nil
	}
	n.path = path
	return n, err
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// lookDirect is look that follows no link at all. If something above path is not a real folder, path
// is absent and obstacle names the topmost such thing.
func lookDirect(path string) (n node, obstacle string, err error) { return trail{}.look(path) }

// trail holds the folders that are known to be reached by no link. It spares a pass that writes
// nothing from looking at them again for each path.
type trail map[string]bool

// look is lookDirect.
func (t trail) look(path string) (n node, obstacle string, err error) {
	if parent := filepath.Dir(path); parent != path && !t[parent] {
		above, obstacle, err := t.look(parent)
		if err == nil && obstacle == "" && above.kind != folder {
			obstacle = parent
		}
		if err != nil || obstacle != "" {
			return node{path: path}, obstacle, err
		}
		t[parent] = true
	}
	n, err = look(path)
	return n, "", err
}

// join is filepath.Join for a clean folder and a plain name, where cleaning again would be wasted.
func join(folder, name string) string {
	if os.IsPathSeparator(folder[len(folder)-1]) {
		return folder + name
	}
	return folder + string(filepath.Separator) + name
}

// snapshot is a set of nodes, the most valuable first.
type snapshot struct {
	nodes []*node
	at    map[string]*node
}

func newSnapshot(capacity int) *snapshot {
	return &snapshot{make([]*node, 0, capacity), make(map[string]*node, capacity)}
}

// add returns the snapshot's node for the path of n, which is n unless there was one already.
func (s *snapshot) add(n *node) *node {
	if known := s.at[n.path]; known != nil {
		return known
	}
	s.nodes, s.at[n.path] = append(s.nodes, n), n
	return n
}

// find returns what was at path, which may be that nothing was, or nil if the scan cannot tell.
func (s *snapshot) find(path string) *node {
	if n := s.at[path]; n != nil {
		return n
	}
	if parent := filepath.Dir(path); parent != path {
		if above := s.find(parent); above != nil && (above.kind != folder || above.listed) {
			return &node{path: path}
		}
	}
	return nil
}
