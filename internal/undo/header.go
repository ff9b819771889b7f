package undo

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"nacre/internal/change"
	"nacre/internal/store"
)

// The entries of a record's folder.
const (
	headerFile = "record.json"
	// runningLock is held from a checkpoint until its comparison.
	runningLock = "running.lock"
)

// state is how far a record has got.
type state string

const (
	// running is a checkpoint that has not been compared. Its List is a manifest of nodes.
	running state = "running"
	// applying is an undo that has not ended. Its List holds the differences that it means to make.
	applying state = "applying"
	finished state = "finished"
)

// header is the stored form of a record. Replacing it is the one step that moves a record on.
type header struct {
	id      string
	State   state     `json:"state"`
	Time    time.Time `json:"time"`
	Command verbatim  `json:"command"`
	Dir     verbatim  `json:"dir"`
	Status  int       `json:"status"`
	Late    bool      `json:"late,omitzero"`
	UndoOf  string    `json:"undo_of,omitzero"`
	// Partial marks an undo that left steps out.
	Partial bool           `json:"partial,omitzero"`
	Counts  change.Counts  `json:"counts"`
	Targets []storedTarget `json:"targets,omitempty"`
	Watch   []verbatim     `json:"watch,omitempty"`
	// List names the blob that lists the files, and Blobs those with their content.
	List  string   `json:"list"`
	Blobs []string `json:"blobs"`
}

type storedTarget struct {
	Path verbatim `json:"path"`
	Tree bool     `json:"tree,omitzero"`
}

// verbatim is a string that need not be UTF-8. It is stored with Go's escapes.
type verbatim string

func (v verbatim) MarshalText() ([]byte, error) {
	quoted := strconv.Quote(string(v))
	return []byte(quoted[1 : len(quoted)-1]), nil
}

func (v *verbatim) UnmarshalText(text []byte) error {
	unquoted, err := strconv.Unquote(`"` + string(text) + `"`)
	*v = verbatim(unquoted)
	return err
}

func convert[To, From ~string](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}

func (h *header) setScope(scope Scope) {
	h.Targets, h.Watch = nil, convert[verbatim](scope.Watch)
	for _, target := range scope.Targets {
		h.Targets = append(h.Targets, storedTarget{verbatim(target.Path), target.Tree})
	}
}

func (h *header) scope() Scope {
	scope := Scope{Watch: convert[string](h.Watch)}
	for _, target := range h.Targets {
		scope.Targets = append(scope.Targets, change.Target{Path: string(target.Path), Tree: target.Tree})
	}
	return scope
}

// reserveID makes the folder for a new record.
func (s Store) reserveID() (string, error) {
	for {
		var random [3]byte
		_, _ = rand.Read(random[:]) // never fails
		id := hex.EncodeToString(random[:])
		if err := os.Mkdir(s.path(recordsFolder, id), privateFolder); !errors.Is(err, fs.ErrExist) {
			return id, err
		}
	}
}

var errBadHeader = errors.New("its description is damaged")

func (s Store) readHeader(id string) (*header, error) {
	data, err := os.ReadFile(s.path(recordsFolder, id, headerFile))
	h := &header{id: id}
	if err == nil && json.Unmarshal(data, h) != nil {
		err = errBadHeader
	}
	return h, err
}

// writeHeader waits for the disk unless the checkpoint is running, since most of those come to nothing.
func (s Store) writeHeader(h *header) error {
	data, err := json.Marshal(h)
	if err != nil {
		return err
	}
	path := s.path(recordsFolder, h.id, headerFile)
	if h.State == running {
		return store.Replace(path, data)
	}
	return store.Save(path, data)
}

// writeDifferences makes differences the record's list, once the content they need is on the disk.
func (s Store) writeDifferences(h *header, differences []*difference) error {
	h.List, h.Counts, h.Blobs = newBlobName(), count(differences), blobsOf(befores(differences), packed, copied, linked)
	copies := blobsOf(befores(differences), packed, copied)
	inParallel(len(copies), func(_, i int) {
		if blob, err := os.OpenFile(s.blobPath(copies[i]), os.O_WRONLY, 0); err == nil {
			_ = errors.Join(blob.Sync(), blob.Close()) // a blob is checked when it is read
		}
	})
	if err := store.Save(s.blobPath(h.List), encode(differences, (*codec).difference)); err != nil {
		return err
	}
	return s.writeHeader(h)
}

func readList[T any](s Store, h *header, layout func(*codec, *T)) ([]*T, error) {
	data, readErr := os.ReadFile(s.blobPath(h.List))
	items, err := decode(data, layout)
	if err != nil {
		return nil, unreadableRecord(h.id, cmp.Or(readErr, err))
	}
	return items, nil
}

func unreadableRecord(id string, err error) error {
	return withListHint(fmt.Errorf("cannot read the checkpoint %s: %w", id, err))
}

// inUse reports whether the process that made a checkpoint is still waiting for its command.
func (s Store) inUse(h *header) bool {
	if h.State != running {
		return false
	}
	lock := flock.New(s.path(recordsFolder, h.id, runningLock), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, err := lock.TryRLock()
	if errors.Is(err, fs.ErrNotExist) {
		free = true
	}
	if free { // either it was killed, or it has moved the record on since h was read
		latest, err := s.readHeader(h.id)
		*h = *latest
		return err != nil
	}
	return true
}

// removeRecord removes the header first, so that a record is never seen in part.
func (s Store) removeRecord(id string) {
	_ = os.Remove(s.path(recordsFolder, id, headerFile))
	_ = os.RemoveAll(s.path(recordsFolder, id)) // a sweep will try again
}

// names lists one of the store's folders, as far as it can.
func (s Store) names(folder string) (names []string) {
	entries, _ := os.ReadDir(s.path(folder))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
