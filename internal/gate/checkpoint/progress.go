package checkpoint

import (
	"strings"
	"sync/atomic"

	"nacre/internal/base/amount"
)

// Progress tells another goroutine how far the store's work has got.
type Progress struct {
	stage atomic.Pointer[stage]
}

type stage struct {
	doing        string
	total        int // 0 if it is not known
	files, bytes atomic.Int64
}

func (p *Progress) begin(doing string, total int) {
	if p != nil {
		p.stage.Store(&stage{doing: doing, total: total})
	}
}

func (p *Progress) add(files int, bytes int64) {
	if p == nil {
		return
	}
	if current := p.stage.Load(); current != nil {
		current.files.Add(int64(files))
		current.bytes.Add(bytes)
	}
}

// Labelled returns a function that gives label with the progress after it, from now on.
func (p *Progress) Labelled(label string) func() string {
	if p == nil {
		return func() string { return label }
	}
	p.stage.Store(nil)
	return func() string { return strings.TrimSuffix(label+": "+p.String(), ": ") }
}

// String is, for example, "saving 1,200 of 25,000 files, 30 MB", or "" before any work.
func (p *Progress) String() string {
	current := p.stage.Load()
	if current == nil {
		return ""
	}
	done := int(current.files.Load())
	text := amount.Of(done, "file")
	if current.total > 0 {
		text = amount.Number(min(done, current.total)) + " of " + amount.Of(current.total, "file")
	}
	if bytes := current.bytes.Load(); bytes > 0 {
		text += ", " + amount.Bytes(bytes)
	}
	return current.doing + " " + text
}
