package checkpoint

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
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
	// sparse marks a file that takes much less room than its size.
	sparse bool
	// attributed says that attributes has been read, so that an empty one means none.
	attributed bool
	// rank is not stored.
	rank       rank
	attributes string // the extended ones, among which are ACLs
	target     string // of a symbolic link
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
	case folder:
		n.readAttributes()
	}
	return err
}

func (n *node) readAttributes() {
	n.attributes = attributesAt(n.path)
	n.attributed = true
}

// footprint returns about how much room a file takes on the disk.
func (n *node) footprint() int64 {
	if !n.sparse {
		return n.size
	}
	return allocated(n.path)
}

func (n *node) isPipe() bool { return n.mode&fs.ModeNamedPipe != 0 }

func (n *node) isSocket() bool { return n.mode&fs.ModeSocket != 0 }

func (n *node) withTime(mtime int64) *node {
	n = n.clone()
	n.mtime = mtime
	return n
}

// clone returns a node that can be changed. Once a comparison has begun, nodes are shared.
func (n *node) clone() *node { return new(*n) }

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
	if n.kind == regular {
		n.readAttributes()
	}
	return n, err
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// join is filepath.Join for a clean folder and a plain name, where cleaning again would be wasted.
func join(folder, name string) string {
	if os.IsPathSeparator(folder[len(folder)-1]) {
		return folder + name
	}
	return folder + string(filepath.Separator) + name
}

// parentOf is filepath.Dir for a clean path, where cleaning again would be wasted.
func parentOf(path string) string {
	last := strings.LastIndexByte(path, filepath.Separator)
	if last <= len(filepath.VolumeName(path)) {
		return filepath.Dir(path)
	}
	return path[:last]
}

// snapshot is a set of nodes, in the order that they were found.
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

// has reports whether something is known to have been at path.
func (s *snapshot) has(path string) bool { return s.at[path] != nil && s.at[path].kind != absent }

// find returns what was at path, which may be that nothing was, or nil if the scan cannot tell.
func (s *snapshot) find(path string) *node {
	if n := s.at[path]; n != nil {
		return n
	}
	if parent := parentOf(path); parent != path {
		if above := s.find(parent); above != nil && (above.kind != folder || above.listed) {
			return &node{path: path}
		}
	}
	return nil
}
