package session

import (
	"bytes"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/problem"
	"nacre/internal/base/store"
	"nacre/internal/base/worker"
	"nacre/internal/message"
)

// Writer appends to a session, and to any logs that copy it. Everything it writes is masked first.
// It is safe for concurrent use.
//
// Failing to write never fails the caller, whose answer matters more: the user is warned once.
type Writer struct {
	store Store
	kind  Kind

	overlapped worker.Group

	mu      sync.Mutex
	id      string // empty until there is something to write
	unsaved bool
	begun   bool
	backlog []byte // the lines that belong in the file and are not there
	release func()
	file    *os.File
	logs    []*os.File
	// fingerprinted is how many of the masker's fingerprints have been written.
	fingerprinted int
	// wantedName is to be the id, once there is something to write.
	wantedName string
}

// ID returns the session's id, or "" if it has no file yet.
func (w *Writer) ID() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.id
}

// Write appends entry with one write to each file, so that a kill can tear at most that line. A
// Choice waits for the next entry, being no reason by itself to keep a session.
//
// A long message is written while the caller goes on to send it, and every other method waits for that.
func (w *Writer) Write(entry Entry) {
	w.mu.Lock()
	if entry.Message != nil && isWorthOverlapping(*entry.Message) {
		entry.Message = new(*entry.Message)
		w.overlapped.Go(func() { w.writeAndUnlock(entry) })
	} else {
		w.writeAndUnlock(entry)
	}
}

// isWorthOverlapping is false for a huge message too, since another copy of that would raise the peak of memory.
func isWorthOverlapping(m message.Message) bool {
	const long = 256 << 10
	size := message.TextSize([]message.Message{m})
	return size > long && size < message.HugeText
}

func (w *Writer) writeAndUnlock(entry Entry) {
	defer w.mu.Unlock()
	line := w.encode(entry)
	for i := range w.logs {
		w.append(&w.logs[i], line)
	}
	if entry.Type != Delta && entry.Type != Choice {
		line = w.withFingerprints(line)
	}
	if !w.begun && !w.unsaved && entry.Type != Choice {
		w.begin(line)
	} else {
		w.append(&w.file, line)
	}
	if w.file == nil && entry.Type != Delta {
		w.backlog = append(w.backlog, line...)
	}
}

// deltaMark begins each delta, so that a reader can pass over them without decoding.
const deltaMark = `{"type":"delta",`

func (w *Writer) encode(entry Entry) []byte {
	masker := w.store.Masker
	if entry.Type == Delta {
		text := masker.MaskKnown(entry.Text)
		line := fmt.Appendf(make([]byte, 0, len(text)*9/8+64), `%s"part":%q,"text":`, deltaMark, entry.Part)
		line, _ = jsontext.AppendQuote(line, text) // its only error is for bytes that it replaces
		return append(line, "}\n"...)
	}
	entry.Text = masker.Mask(entry.Text)
	entry.Command = masker.Mask(entry.Command)
	entry = maskedChoice(entry, masker)
	entry.Time = time.Now().Truncate(time.Millisecond)
	line := &bytes.Buffer{}
	if entry.Message != nil {
		line = bytes.NewBuffer(message.BufferForJSON(message.TextSize([]message.Message{*entry.Message})))
		entry.Message = new(Masked(*entry.Message, masker))
		entry.Attachments = attachmentsOf(*entry.Message)
	}
	if err := json.MarshalWrite(line, entry, jsontext.AllowInvalidUTF8(true)); err != nil {
		w.store.Warn(fmt.Sprintf("an entry is missing from the session: %v", err))
		return nil
	}
	return append(line.Bytes(), '\n')
}

func (w *Writer) header() []byte {
	return w.encode(Entry{Type: Header, Version: Version, Kind: w.kind})
}

// begin opens the file and brings it up to line. Only then does it become the one that -c continues,
// and a new file that cannot take that much is not left behind.
func (w *Writer) begin(line []byte) {
	w.begun = true
	if w.id == "" {
		w.id = w.takeName()
	}
	var err error
	w.file, err = store.Append(w.store.path(w.id))
	if err != nil {
		w.warnUnsaved(err)
		return
	}
	if w.release == nil {
		w.release = w.store.claim(w.id)
	}
	info, err := w.file.Stat()
	isNew := err == nil && info.Size() == 0
	if isNew {
		w.append(&w.file, w.header())
	}
	w.append(&w.file, w.backlog)
	w.append(&w.file, line)
	if w.file == nil {
		if isNew {
			w.letGo()
			_ = w.store.remove(w.id) // it will expire
		}
		return
	}
	w.backlog = nil
	w.store.expireDaily()
	if w.kind.converses() {
		if err := w.store.markLast(w.id); err != nil {
			w.store.Warn(fmt.Sprintf("-c will not find this session, though /load will: %v", err))
		}
	}
}

func (w *Writer) warnUnsaved(err error) {
	w.store.Warn(fmt.Sprintf("from here on, this session is not being saved: %v", err))
}

// append gives up on a file at its first failure, and makes it nil.
func (w *Writer) append(file **os.File, lines []byte) {
	if *file == nil || len(lines) == 0 {
		return
	}
	if _, err := (*file).Write(lines); err != nil {
		w.warnUnsaved(err)
		_ = (*file).Close()
		*file = nil
	}
}

// content returns the session's entries, in the file or not.
func (w *Writer) content() ([]byte, error) {
	data, err := os.ReadFile(w.store.path(w.id))
	if neverWritten := w.id == "" || (w.begun && w.file == nil); neverWritten {
		err = nil
	}
	data = afterHeader(data)
	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, '\n')
	}
	return append(data, bytes.TrimLeft(w.backlog, "\n")...), err
}

// Touch makes a session that was opened the most recent, although nothing has been added.
func (w *Writer) Touch() {
	if id := w.ID(); id != "" {
		// A write will warn of any fault.
		_ = w.store.markLast(id)
		_ = os.Chtimes(w.store.path(id), time.Time{}, time.Now())
	}
}

// Detach gives up the session's file, so that it can be deleted. The next entry starts a copy.
func (w *Writer) Detach() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.backlog, _ = w.content() // if the file has gone already, so be it
	w.letGo()
	w.id = ""
	w.begun = false
	w.unsaved = w.store.Unsaved
}

// Log copies later entries to the end of the file at path, after a header of their own, until stop
// is called. Logs must be stopped in the reverse of the order they were started in.
func (w *Writer) Log(path string) (stop func(), err error) {
	file, err := store.Append(path)
	if err != nil {
		return nil, problem.Usage(fmt.Sprintf("cannot open the log file: %v", err),
			"give --log-file a path that you can write to")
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
	w.overlapped.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.letGo()
}

func (w *Writer) letGo() {
	if w.file != nil {
		_ = w.file.Close()
	}
	if w.release != nil {
		w.release()
	}
	w.file = nil
	w.release = nil
}
