package session

import (
	"bytes"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/message"
	"nacre/internal/problem"
	"nacre/internal/store"
)

// Writer appends to a session, and to any logs that copy it. Everything it writes is masked first.
// It is safe for concurrent use.
//
// Failing to write never fails the caller, whose answer matters more: the user is warned once.
type Writer struct {
	store Store
	kind  Kind

	mu      sync.Mutex
	id      string // empty until there is something to write
	release func()
	file    *os.File
	logs    []*os.File
}

// Write appends entry with one write to each file, so that a kill can tear at most that line.
func (w *Writer) Write(entry Entry) {
	line := w.encode(entry)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.id == "" {
		w.begin()
	}
	w.append(&w.file, line)
	for i := range w.logs {
		w.append(&w.logs[i], line)
	}
}

func (w *Writer) encode(entry Entry) []byte {
	mask := w.store.Masker.Mask
	entry.Text, entry.Command = mask(entry.Text), mask(entry.Command)
	var line bytes.Buffer
	if entry.Message != nil {
		line.Grow(message.RoomAsJSON(message.TextSize([]message.Message{*entry.Message})))
		entry.Message = new(entry.Message.MapText(mask))
	}
	if entry.Type != Delta {
		entry.Time = time.Now().Truncate(time.Millisecond)
	}
	if err := json.MarshalWrite(&line, entry, jsontext.AllowInvalidUTF8(true)); err != nil {
		w.store.Warn(fmt.Sprintf("an entry is missing from the session: %v", err))
		return nil
	}
	return append(line.Bytes(), '\n')
}

func (w *Writer) header() []byte {
	return w.encode(Entry{Type: Header, Version: Version, Kind: w.kind})
}

func (w *Writer) begin() {
	w.id = newID()
	err := w.open()
	w.append(&w.file, w.header())
	if err == nil && w.kind != Task {
		err = w.store.markLast(w.id)
	}
	if err != nil {
		w.store.Warn(fmt.Sprintf("this session is not being saved: %v", err))
	}
}

func (w *Writer) open() (err error) {
	if w.file, err = store.Append(w.store.path(w.id)); err == nil && w.release == nil {
		w.release = w.store.claim(w.id)
	}
	return err
}

// append gives up on a file at its first failure.
func (w *Writer) append(file **os.File, line []byte) {
	if *file == nil {
		return
	}
	if _, err := (*file).Write(line); err != nil {
		w.store.Warn(fmt.Sprintf("the rest of this session is not being saved: %v", err))
		_ = (*file).Close()
		*file = nil
	}
}

// Log copies later entries to the end of the file at path, after a header of their own, until stop
// is called. Logs must be stopped in the reverse of the order they were started in.
func (w *Writer) Log(path string) (stop func(), err error) {
	file, err := store.Append(path)
	if err != nil {
		return nil, problem.Usage(fmt.Sprintf("cannot open the log file: %v", err), "give --log-file a path that you can write to")
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	position := len(w.logs)
	w.logs = append(w.logs, file)
	w.append(&w.logs[position], w.header())
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.logs = w.logs[:position]
		_ = file.Close()
	}, nil
}

// Close lets another process continue the session.
func (w *Writer) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.file != nil {
		_ = w.file.Close()
		w.file = nil
	}
	if w.release != nil {
		w.release()
	}
}
