package undo

import "path/filepath"

const (
	// Files that are only to be unlinked are not worth copying once they come to more than
	// wastefulBytes. Even then, those under linkFrom are cheaper to pack than to link.
	wastefulBytes = 16 << 20
	linkFrom      = 64 << 10
)

// job is a file to save.
type job struct {
	*node
	// mayLink and mayCopy say what is allowed. A link is tried first.
	mayLink, mayCopy bool
}

// allot shares the budget out among the files in order, and gives each that gets none a gap.
func (s Store) allot(found *snapshot, r *reach) []job {
	jobs := make([]job, 0, len(found.nodes))
	device, overFiles, overBytes := deviceOf(resolve(s.Folder)), s.Budget.overFiles(), s.Budget.overBytes()
	var linkable int64
	for _, n := range found.nodes {
		switch {
		case n.kind == special:
			n.gap = gapSpecial
		case n.kind != regular:
		case len(jobs) >= s.Budget.Files:
			n.gap = overFiles
		default:
			_, unlinked := r.targeted(n.path)
			j := job{node: n, mayLink: unlinked && n.device == device}
			if jobs = append(jobs, j); j.mayLink {
				linkable += n.size
			}
		}
	}
	allotted, room := jobs[:0], s.Budget.Bytes
	for _, j := range jobs {
		fits := j.size <= room
		j.mayCopy = fits && readable(j.node)
		j.mayLink = j.mayLink && (!j.mayCopy || (linkable > min(wastefulBytes, s.Budget.Bytes) && j.suitsLink()))
		switch {
		case j.mayLink:
			allotted = append(allotted, j)
		case j.mayCopy:
			allotted, room = append(allotted, j), room-j.size
		case fits:
			j.gap = gapUnreadable
		default:
			j.gap = overBytes
		}
	}
	return allotted
}

// suitsLink reports whether a link beats a copy. A file with other names may be written through them.
func (n *node) suitsLink() bool { return n.size >= linkFrom && n.names == 1 }

// deviceOf returns the device that path is on, or would be on if it were made.
func deviceOf(path string) uint64 {
	n, err := lstat(path)
	if parent := filepath.Dir(path); err != nil && parent != path {
		return deviceOf(parent)
	}
	return n.device
}
