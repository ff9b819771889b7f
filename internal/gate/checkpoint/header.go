package checkpoint

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"

	"nacre/internal/base/store"
	"nacre/internal/base/worker"
	"nacre/internal/gate/change"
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
	id string
	// live says that the process that made the checkpoint is still waiting for its command.
	live    bool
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

	// The rest is not in version 1.
	Started     time.Time `json:"started,omitzero"`
	KeptSeconds int64     `json:"kept_seconds,omitzero"`
	Project     verbatim  `json:"project,omitzero"`
	Task        string    `json:"task,omitzero"`
	// Entries is the length of the list.
	Entries     int         `json:"entries,omitzero"`
	Held        int64       `json:"held,omitzero"`
	HeldByLinks int64       `json:"held_by_links,omitzero"`
	Gaps        []storedGap `json:"gaps,omitempty"`
	// Blind says that a change in some of the gaps would go unseen.
	Blind bool `json:"blind,omitzero"`
	// IsOpaque says that the command may have changed files outside the folders in Watch.
	IsOpaque bool `json:"opaque,omitzero"`
	// Journalled says that only the command's own changes are in the record. While it is running, its List
	// is a journal's log, and the names of its blobs begin with that one's.
	Journalled bool `json:"journalled,omitzero"`
	// Witnessed says that the list has every file of each database in it.
	Witnessed    bool             `json:"witnessed,omitzero"`
	Lenders      []lender         `json:"lenders,omitempty"`
	Repositories []repositoryNote `json:"repositories,omitempty"`
}

func (s Store) newHeader(state state, command, dir, project verbatim) *header {
	now := time.Now()
	return &header{
		State: state, Time: now, Started: now, KeptSeconds: int64(s.Lifetime / time.Second),
		Command: command, Dir: dir, Project: project, Task: s.Task,
	}
}

// began returns when the command did. In version 1, Time says that while the record is running.
func (h *header) began() time.Time {
	if h.Started.IsZero() {
		return h.Time
	}
	return h.Started
}

func (h *header) allBlobs() []string {
	blobs := append(slices.Clone(h.Blobs), h.List)
	for _, note := range h.Repositories {
		blobs = append(blobs, note.State, note.Earlier, note.Pack)
	}
	return slices.DeleteFunc(blobs, func(name string) bool { return name == "" })
}

type storedGap struct {
	Path   verbatim `json:"path"`
	Reason string   `json:"reason"`
	More   int      `json:"more,omitzero"`
}

func (h *header) setGaps(gaps []Gap) {
	for _, gap := range gaps {
		h.Gaps = append(h.Gaps, storedGap{verbatim(gap.Path), gap.Reason, gap.More})
	}
}

func (h *header) gaps() (gaps []Gap) {
	for _, gap := range h.Gaps {
		gaps = append(gaps, Gap{string(gap.Path), gap.Reason, gap.More})
	}
	return gaps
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
		random[0] &^= taskBit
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
	return s.writeHeaderAfter(h, func() error { return nil })
}

func (s Store) writeHeaderAfter(h *header, wait func() error) error {
	data, err := json.Marshal(h, jsontext.AllowInvalidUTF8(true)) // in the name of a ref
	if err != nil {
		return err
	}
	path := s.path(recordsFolder, h.id, headerFile)
	if h.State == running {
		return store.Replace(path, data)
	}
	return store.SaveAfter(path, data, wait)
}

// writeDifferences makes differences the record's list, once the content they need is on the disk.
func (s Store) writeDifferences(h *header, all differences) error {
	saved := all.befores()
	h.List = newBlobName()
	h.Entries = len(all)
	h.Counts = all.count()
	h.Blobs = blobsOf(saved, packed, copied, linked)
	h.Held, h.HeldByLinks = s.held(saved)
	copies := blobsOf(saved, packed, copied)
	var (
		syncing worker.Group
		listErr error
	)
	syncing.Go(func() { listErr = store.Save(s.blobPath(h.List), encode(all, (*codec).difference)) })
	syncing.Go(func() {
		inParallel(len(copies), func(_, i int) {
			if blob, err := os.OpenFile(s.blobPath(copies[i]), os.O_WRONLY, 0); err == nil {
				_ = errors.Join(blob.Sync(), blob.Close()) // a blob is checked when it is read
			}
		})
	})
	defer syncing.Wait()
	return s.writeHeaderAfter(h, func() error {
		syncing.Wait()
		return listErr
	})
}

func readList[T any](s Store, h *header, layout func(*codec, *T)) ([]*T, error) {
	data, readErr := os.ReadFile(s.blobPath(h.List))
	items, err := decode(data, layout)
	if err != nil {
		return nil, unreadableRecord(h.id, cmp.Or(readErr, err))
	}
	return items, nil
}

// readDifferences leaves out the objects that version 1 listed as the command's to remove.
func (s Store) readDifferences(h *header) (differences, error) {
	all, err := readList(s, h, (*codec).difference)
	if h.Started.IsZero() {
		all = differences(all).withoutWhatIsLeftToGit()
	}
	return all, err
}

func unreadableRecord(id string, err error) error {
	return withListHint(fmt.Errorf("cannot read the checkpoint %s: %w", id, err))
}

// readLatestHeader is readHeader that also finds out whether the record is live.
func (s Store) readLatestHeader(id string) (*header, error) {
	h, err := s.readHeader(id)
	if err != nil || h.State != running {
		return h, err
	}
	lock := flock.New(s.path(recordsFolder, id, runningLock), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, err := lock.TryRLock()
	if free || errors.Is(err, fs.ErrNotExist) { // either it was killed, or it has moved the record on since
		return s.readHeader(id)
	}
	h.live = true
	return h, nil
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
