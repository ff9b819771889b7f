package checkpoint

import (
	"context"
	"slices"
	"strings"
)

// Journal is a checkpoint that grows: it is told of each change before the change is made, and saves just
// what that would destroy. Its cost follows the files that change and not those that could, and it takes
// back nothing that another program did.
//
// Paths are absolute and have no link before their last element. One goroutine at a time may use it.
type Journal struct {
	// Checkpoint is to be finished or abandoned after Close.
	Checkpoint *Checkpoint

	slow   func() // that of the change in hand, or nil
	log    *journalLog
	packer packer
	// copiedFiles and copiedBytes count what was copied although a link would have done.
	copiedFiles, copiedBytes int64
	// at holds what the command has left at each path that the checkpoint has.
	at        map[string]*trace
	writing   writingFiles
	databases databaseFinder
	noted     map[database]bool
}

// Intent is what a command is about to do at a path.
type Intent uint8

// The intents.
const (
	// Create makes something other than an open file where there is nothing.
	Create Intent = iota
	// Open creates or opens a file, which the command may then write to until it closes it.
	Open
	// Rewrite changes a file's content in one step, or gives it a name by which that may be done.
	Rewrite
	// Retime sets the time.
	Retime
	// Restyle changes the mode, the owner or the attributes.
	Restyle
	Delete
)

// Change is an intent at a path.
type Change struct {
	Path   string
	Intent Intent
	// IsVacant says that the caller has just found nothing there, which spares another look.
	IsVacant bool
}

// Move is one entry of what is being renamed.
type Move struct{ From, To string }

// UnsavedError is why a change was not made.
type UnsavedError struct{ Path, Reason string }

func (e *UnsavedError) Error() string { return e.Path + " cannot be saved: " + e.Reason }

// StartJournal begins a journal for a command. Of the request's Scope, only the Targets count, as a forecast.
func (s Store) StartJournal(ctx context.Context, request Request) (*Journal, error) {
	j, err := s.startJournal(ctx, request)
	if err != nil {
		s.tidy() // what has expired may be what fills the disk
		return nil, s.unwritable("cannot start a journal", err)
	}
	return j, nil
}

func (s Store) startJournal(ctx context.Context, request Request) (*Journal, error) {
	release, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	h := s.newHeader(running, verbatim(request.Command), verbatim(request.Dir), verbatim(request.Project))
	h.Journalled = true
	h.List = newBlobName()
	log, err := createJournalLog(s.blobPath(h.List))
	if err != nil {
		return nil, err
	}
	c := &Checkpoint{store: s, header: h, reach: s.reachOf(h), before: newSnapshot(0), grown: true}
	c.reach.forecast = s.reach(Scope{Targets: request.Targets})
	if err := c.begin(); err != nil {
		log.close()
		return nil, err
	}
	return &Journal{
		Checkpoint: c, log: log, packer: packer{store: s, family: h.List}, at: map[string]*trace{},
		databases: newDatabaseFinder(isThere), noted: map[database]bool{},
	}, nil
}

// Record saves what the changes would destroy, and then calls do to make them. If something cannot be
// saved, it returns an [UnsavedError] and does not call do. slow, unless it is nil, is called before work that
// may take more than a moment.
func (j *Journal) Record(do func() error, slow func(), changes ...Change) error {
	j.slow = slow
	defer func() { j.slow = nil }()
	var deleted []string
	for i, change := range changes {
		if above := j.at[parentOf(change.Path)]; change.IsVacant && j.at[change.Path] == nil && above.isFolder() {
			j.adopt(node{path: change.Path})
			j.noteRestOfDatabase(j.at[change.Path])
			continue
		}
		path := j.spelt(change.Path)
		changes[i].Path = path
		if err := j.prepare(path, change.Intent); err != nil {
			return j.failed(err, deleted)
		}
		if change.Intent == Delete {
			deleted = append(deleted, path)
		}
	}
	if err := j.commit(changes[0].Path, do); err != nil {
		return j.failed(err, deleted)
	}
	for _, change := range changes {
		left := j.refresh(change.Path)
		if change.Intent == Open && !left.isOpen {
			left.isOpen = true
			j.writing.add(left)
		}
	}
	return nil
}

// Rename is Record for a rename, which has a move for every entry of a folder, the folder's own first.
func (j *Journal) Rename(do func() error, moves []Move) error {
	leaving := make(map[string]*trace, len(moves))
	for i := range moves {
		moves[i].From = j.spelt(moves[i].From)
		if err := j.prepare(moves[i].From, Restyle); err != nil {
			return err
		}
		leaving[moves[i].From] = j.at[moves[i].From]
	}
	var replaced []string
	for _, move := range moves {
		// Under another spelling the new name is of what is there, which may be the very file that moves.
		for _, path := range slices.Compact([]string{move.To, j.spelt(move.To)}) {
			if leaving[path] != nil {
				continue
			}
			if err := j.prepare(path, Delete); err != nil {
				return j.failed(err, replaced)
			}
			replaced = append(replaced, path)
		}
	}
	if err := j.commit(moves[0].From, do); err != nil {
		return j.failed(err, replaced)
	}
	for _, path := range replaced {
		j.at[path] = nothingAt(path)
	}
	for path := range leaving {
		j.at[path] = nothingAt(path)
	}
	for _, move := range moves {
		j.at[move.To] = leaving[move.From]
		j.at[move.To].path = move.To
	}
	return nil
}

// spelt returns path as the disk spells it, if something is there.
func (j *Journal) spelt(path string) string {
	isExact := j.at[path] != nil && j.at[path].kind != absent
	if isExact {
		return path
	}
	parent := parentOf(path)
	if parent == path {
		return path
	}
	if !j.at[parent].isFolder() {
		path = join(j.spelt(parent), path[strings.LastIndexByte(path, '/')+1:])
	}
	if !isThere(path) {
		return path
	}
	return spelling{}.of(path) // a listing would soon be out of date
}

// prepare notes what is at path, and saves its content if the intent would destroy that.
func (j *Journal) prepare(path string, intent Intent) error {
	left, err := j.visit(path)
	if err != nil {
		return &UnsavedError{path, gapUnreadable}
	}
	j.noteRestOfDatabase(left)
	// Git moves an object's time whenever it would have written the same again, and no undo minds that.
	isGitObject := intent == Retime && strings.Contains(path, "/.git/objects/")
	switch {
	case intent == Delete && left.kind == special && !left.isPipe() && !left.isSocket():
		return &UnsavedError{path, gapSpecial}
	case intent == Restyle || isGitObject || left.origin == nil:
		return nil
	}
	return j.save(left, intent == Delete)
}

// commit makes the notes last, and then the change. path is the one to blame if the notes fail.
func (j *Journal) commit(path string, do func() error) error {
	if err := j.log.flush(); err != nil {
		return &UnsavedError{path, whyUnsaved(err)}
	}
	return do()
}

// failed returns err, having taken back the links to files that were not deleted after all. A write to
// such a file would spoil what was saved.
func (j *Journal) failed(err error, deleted []string) error {
	for _, path := range deleted {
		left := j.at[path]
		if was := left.linkedAs; was != nil {
			j.Checkpoint.store.removeLinks([]*node{was})
			was.content = content{}
			left.origin = was
			left.linkedAs = nil
			j.log.add(was)
		}
	}
	return err
}

// Close ends the journal, once the command can change nothing more.
func (j *Journal) Close() {
	for path := range j.at {
		if now, err := j.look(path); err == nil {
			j.reconcile(path, now)
		}
	}
	j.log.close()
}
