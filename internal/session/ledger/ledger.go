// Package ledger counts the tokens and cost of every request, in a JSON Lines file for each month. It
// holds no text of the user's, so it outlives their sessions. docs/formats.md describes it.
//
// A request has two lines with one id: an estimate before it is sent, which stands if the process is
// killed, and the outcome, which supersedes it. Each line is appended with one write, so processes
// share a file without a lock. Only Reserve takes one.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/store"
	"nacre/internal/message"
)

// Version is the format that this release writes, and the newest it reads.
const Version = 1

// MonthLayout is the form of a month in a file's name.
const MonthLayout = "2006-01"

const extension = ".jsonl"

// State is how far a request had got when its line was written.
type State string

// The states.
const (
	Sent      State = "sent"
	Answered  State = "answered"  // in whole or in part
	Uncharged State = "uncharged" // the service refused it, or was never reached
)

// Entry is one line.
type Entry struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	// Time is when the request began, in the user's time zone, which decides its day and its month.
	Time     time.Time `json:"time"`
	State    State     `json:"state"`
	Provider string    `json:"provider"`
	Model    string    `json:"model"`

	// Usage has a Cost if the service reported one, or if the model's price was known.
	Usage           message.Usage `json:"usage"`
	TokensEstimated bool          `json:"tokens_estimated,omitzero"`
	CostEstimated   bool          `json:"cost_estimated,omitzero"`
	// Reserved is the most that a request that is Sent can cost, in US dollars.
	Reserved float64 `json:"reserved_usd,omitzero"`
}

// Ledger is the folder of months.
type Ledger struct{ Folder string }

func (l Ledger) path(month time.Time) string {
	return filepath.Join(l.Folder, month.Format(MonthLayout)+extension)
}

// Add appends entry to its month.
func (l Ledger) Add(entry Entry) error {
	entry.Version = Version
	line, err := json.Marshal(entry, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	file, err := store.Append(l.path(entry.Time))
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// Reserve adds the entry that decide returns, given the totals of the month that now is in. Processes
// take turns at it, so two of them cannot both spend what is left. An error from decide adds nothing.
func (l Ledger) Reserve(ctx context.Context, now time.Time, decide func(Totals) (Entry, error)) error {
	unlock, err := store.Lock(ctx, filepath.Join(l.Folder, "lock"))
	if err != nil {
		return err
	}
	defer unlock()
	// The memo spares each request from reading the whole month again.
	path := l.path(now)
	memo := store.Memo[Totals]{Path: strings.TrimSuffix(path, extension) + ".totals", Version: Version}
	totals, _ := memo.Load()
	if err := totals.catchUp(path); err != nil {
		return err
	}
	memo.Keep(totals)
	entry, err := decide(totals)
	if err != nil {
		return err
	}
	return l.Add(entry)
}

// Since returns the rows from a day on, in order. damaged counts the lines that could not be read.
func (l Ledger) Since(day time.Time) (rows []Row, damaged int, err error) {
	files, err := os.ReadDir(l.Folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, 0, err
	}
	for _, file := range files {
		month, isMonth := strings.CutSuffix(file.Name(), extension)
		if !isMonth || month < day.Format(MonthLayout) {
			continue
		}
		var totals Totals
		if err := totals.catchUp(filepath.Join(l.Folder, file.Name())); err != nil {
			return nil, 0, err
		}
		rows = append(rows, totals.All()...)
		damaged += totals.Damaged
	}
	first := day.Format(time.DateOnly)
	return slices.DeleteFunc(rows, func(row Row) bool { return row.Day < first }), damaged, nil
}

// catchUp takes in the lines that have been added to path since the totals last read it.
func (t *Totals) catchUp(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		*t = Totals{}
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() < t.Offset { // the user has cut it back
		*t = Totals{}
	}
	if err := t.read(io.NewSectionReader(file, t.Offset, info.Size()-t.Offset)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
