//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"bufio"
	"encoding/binary"
	"io"
)

// outcome is the first process's answer: a refusal, or else a report.
type outcome struct {
	refusal refusal
	report  Report
}

func (t *Trial) fields(w *wire) {
	list(w, &t.Argv, w.text)
	list(w, &t.Env, w.text)
	w.text(&t.Dir)
	list(w, &t.Writable, w.text)
	number(w, &t.Limits.Time)
	number(w, &t.Limits.Disk)
	number(w, &t.Limits.Memory)
	number(w, &t.Limits.Processes)
	w.flag(&t.hollows)
}

func (o *outcome) fields(w *wire) {
	w.text(&o.refusal.cause)
	w.text(&o.refusal.hint)
	w.text(&o.report.Reason)
	number(w, &o.report.Status)
	w.text(&o.report.Output)
	w.flag(&o.report.needsHollows)
	list(w, &o.report.Changes, func(c *Change) {
		w.text(&c.Path)
		w.text((*string)(&c.Kind))
		w.flag(&c.Folder)
		number(w, &c.Size)
		w.text(&c.From)
		w.text(&c.Litter)
		w.text(&c.Detail)
		w.text(&c.Diff)
	})
}

// wire carries values between the two processes, reading if it has a source and otherwise writing,
// so that one list of fields serves both ends. JSON would alter names and output that are not UTF-8,
// and gob builds tables at start-up.
type wire struct {
	source  *bufio.Reader
	written []byte
	err     error
}

func send(to io.Writer, fields func(*wire)) error {
	var w wire
	fields(&w)
	_, err := to.Write(w.written)
	return err
}

func receive(from *bufio.Reader, fields func(*wire)) error {
	w := wire{source: from}
	fields(&w)
	return w.err
}

func number[N ~int | ~int64](w *wire, n *N) {
	if w.source == nil {
		w.written = binary.AppendVarint(w.written, int64(*n))
	} else if w.err == nil {
		var read int64
		read, w.err = binary.ReadVarint(w.source)
		if w.err == nil {
			*n = N(read)
		}
	}
}

func (w *wire) flag(set *bool) {
	n := 0
	if *set {
		n = 1
	}
	number(w, &n)
	*set = n == 1
}

func (w *wire) text(s *string) {
	length := len(*s)
	number(w, &length)
	if w.source == nil {
		w.written = append(w.written, *s...)
	} else if w.err == nil {
		read := make([]byte, length)
		_, w.err = io.ReadFull(w.source, read)
		*s = string(read)
	}
}

func list[T any](w *wire, items *[]T, item func(*T)) {
	length := len(*items)
	number(w, &length)
	if w.source != nil && length > 0 {
		*items = make([]T, length)
	}
	for i := range *items {
		item(&(*items)[i])
	}
}
