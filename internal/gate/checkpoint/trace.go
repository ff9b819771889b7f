package checkpoint

import (
	"slices"
	"time"
)

// trace is what a journalled command has left at a path. If something else is there later, another
// program has been at it.
type trace struct {
	node
	// origin is the node in the checkpoint whose content this file still holds, and nothing else does.
	origin *node
	// linkedAs is that node once it has been saved by a link.
	linkedAs *node
	// isOpen says that the command may still be writing to the file, so that only its inode is known.
	isOpen bool
	// wasLinked says that it has had another name, by which the command may be writing to it.
	wasLinked bool
	// inDatabase says that the file makes sense only with others.
	inDatabase bool
}

func nothingAt(path string) *trace { return &trace{node: node{path: path}} }

// isFolder takes a nil trace.
func (t *trace) isFolder() bool { return t != nil && t.kind == folder }

// isStill reports whether now is what the command left.
func (t *trace) isStill(now *node) bool {
	switch {
	case t.kind != now.kind || t.inode != now.inode:
		return false
	case t.isOpen || t.wasLinked:
		return true
	}
	return looksUnchanged(&t.node, now)
}

// looksUnchanged compares two stats of one path. It ignores what moves with a rename, and with a folder's entries.
func looksUnchanged(was, now *node) bool {
	sameFile := was.kind == now.kind && was.inode == now.inode
	sameData := was.kind == folder || was.kind == special || (was.size == now.size && was.mtime == now.mtime)
	return sameFile && sameData && was.mode == now.mode && was.owner == now.owner
}

// look is a stat to which finding nothing is no error.
func (j *Journal) look(path string) (*node, error) {
	n, err := lstat(path)
	if isMissing(err) {
		return &node{path: path}, nil
	}
	return &n, err
}

// visit returns the trace at path. On the first visit it adds the path to the checkpoint, with its folder.
func (j *Journal) visit(path string) (*trace, error) {
	if parent := parentOf(path); j.at[parent] == nil {
		if err := j.note(parent); err != nil {
			return nil, err
		}
	}
	if j.at[path] == nil {
		err := j.note(path)
		return j.at[path], err
	}
	now, err := j.look(path)
	if err != nil {
		return nil, err
	}
	j.reconcile(path, now)
	return j.at[path], nil
}

// note makes what is at path now the state that an undo returns to.
func (j *Journal) note(path string) error {
	now, err := spelling{}.look(path)
	if err == nil {
		j.adopt(now)
	}
	return err
}

func (j *Journal) adopt(now node) {
	path := now.path
	was := j.Checkpoint.before.add(&node{path: path})
	*was = now
	j.log.add(was)
	j.at[path] = &trace{node: now}
	if now.kind == regular {
		j.at[path].origin = was
	}
}

// reconcile deals with whatever another program has done at path. If the command had left the path as it
// was, that is simply the new state to return to. Otherwise the two changes cannot be told apart.
func (j *Journal) reconcile(path string, now *node) {
	left := j.at[path]
	if left.isStill(now) {
		return
	}
	if spelt := (spelling{}).of(path); spelt != path { // what is there has another name
		return
	}
	wasLeftAlone := !left.isOpen && !left.inDatabase && looksUnchanged(j.Checkpoint.before.at[path], &left.node)
	if wasLeftAlone && j.note(path) == nil {
		return
	}
	j.Checkpoint.reach.shared[path] = true
	if left.inode != now.inode {
		left.origin = nil
	}
	left.node = *now
}

// refresh takes what is at path for the command's own work.
func (j *Journal) refresh(path string) *trace {
	now, err := j.look(path)
	switch {
	case err != nil: // then it cannot be compared later either
	case now.kind == absent:
		j.at[path] = nothingAt(path)
	default:
		left := j.at[path]
		left.node = *now
		left.wasLinked = left.wasLinked || (now.kind == regular && now.names > 1)
	}
	return j.at[path]
}

// noteRestOfDatabase adds the files that belong with one, so that an undo can tell if they have changed since.
func (j *Journal) noteRestOfDatabase(left *trace) {
	above := j.Checkpoint.before.at[parentOf(left.path)]
	if left.inDatabase || left.kind == folder || above == nil || above.kind != folder {
		return
	}
	db, belongs := j.databases.of(left.path, &left.node)
	if !belongs {
		return
	}
	left.inDatabase = true
	if j.noted[db] {
		return
	}
	j.noted[db] = true
	for _, path := range db.files() {
		if other, err := j.visit(path); err == nil {
			other.inDatabase = true
		}
	}
}

// writingFiles is the files that the command has opened for writing, and is not known to have closed.
type writingFiles struct {
	traces []*trace
	// next is the earliest time for another look, which keeps them to a small share of a busy command's time.
	next  time.Time
	looks int
}

func (w *writingFiles) add(t *trace) { w.traces = append(w.traces, t) }

// Observe finds out which of the latest files that the command opened it has closed. From then on, a change
// to one is known to be another program's. It is cheap enough to call at any moment.
func (j *Journal) Observe() {
	const (
		atOnce    = 8
		freeLooks = 200
		pause     = 5 * time.Millisecond
	)
	w := &j.writing
	if len(w.traces) == 0 || (w.looks > freeLooks && time.Now().Before(w.next)) {
		return
	}
	first := max(len(w.traces)-atOnce, 0)
	w.looks += len(w.traces) - first
	w.next = time.Now().Add(pause)
	stillOpen := slices.DeleteFunc(w.traces[first:], func(t *trace) bool {
		if !t.isOpen || j.at[t.path] != t {
			return true
		}
		if !hasNoWriter(t.path) {
			return false
		}
		if now, err := j.look(t.path); err == nil && now.inode == t.inode {
			t.node = *now
			t.isOpen = false
		}
		return true
	})
	w.traces = w.traces[:first+len(stillOpen)]
}
