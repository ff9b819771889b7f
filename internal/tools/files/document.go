package files

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"sort"
	"strings"
	"sync"
	"unsafe"

	"nacre/internal/base/plaintext"
)

// mostHeld is the size up to which a file is read whole, so that it is decoded and masked as one text.
const mostHeld = 4 << 20

// document is an open File. Its offsets count the bytes of the text as UTF-8.
type document struct {
	File
	content io.ReaderAt
	size    int64
	// isHeld is set if text is all of the content. raw is then the file's own bytes, if it is on disk.
	isHeld bool
	raw    []byte
	close  func()
	// view is the part that was masked last.
	view *view
}

var (
	errIrregular = errors.New("it is not a regular file")
	errBinary    = errors.New("it is binary, not text")
	errKey       = errors.New("it is a private key")
)

// openRegular looks first, since to open a FIFO is to wait for its writer.
func openRegular(path string) (_ *os.File, size int64, _ error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, errIrregular
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}

// open returns a document, which the caller must close.
func (f File) open() (*document, error) {
	if f.index == nil {
		f.index = new(index)
	}
	d := &document{File: f, close: func() {}}
	switch {
	case f.fault != nil:
		return nil, cannotRead(f.Name, f.fault)
	case f.spool != nil:
		d.content, d.size = f.spool, f.spool.Size()
	case f.path == "":
		d.hold(f.text)
	default:
		if err := d.load(); err != nil {
			d.close()
			return nil, cannotRead(f.Name, err)
		}
	}
	return d, nil
}

func (d *document) hold(text string) {
	d.text = text
	d.isHeld = true
	d.content, d.size = strings.NewReader(text), int64(len(text))
}

func (d *document) load() error {
	file, size, err := openRegular(d.path)
	if err != nil {
		return err
	}
	d.close = func() { _ = file.Close() }
	d.content, d.size = file, size

	// The size is only a hint: a file in /proc has none.
	data := bytes.NewBuffer(make([]byte, 0, min(size, sniffed)+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, sniffed)); err != nil {
		return err
	}
	switch reason := judge(data.Bytes()); {
	case d.isText:
	case reason == Binary:
		return errBinary
	case reason == Sensitive:
		return errKey
	}
	if size > mostHeld {
		return nil
	}
	if data.Len() == sniffed {
		data.Grow(max(int(size)-sniffed, 0) + bytes.MinRead)
		if _, err := data.ReadFrom(io.LimitReader(file, mostHeld)); err != nil {
			return err
		}
	}
	d.raw = data.Bytes()
	text, err := plaintext.Decode(d.raw)
	if err != nil {
		return errBinary
	}
	d.hold(text.Content)
	return nil
}

// read returns the bytes from start to end, or as many of them as there are.
func (d *document) read(start, end int64) (string, error) {
	end = min(end, d.size)
	start = min(start, end)
	if d.isHeld {
		return d.text[start:end], nil
	}
	data := make([]byte, end-start)
	if _, err := d.content.ReadAt(data, start); err != nil && len(data) > 0 {
		return "", d.failure(err)
	}
	return asString(data), nil
}

func (d *document) failure(err error) error {
	if errors.Is(err, io.EOF) {
		err = errors.New("it became shorter while it was being read")
	}
	return cannotRead(d.Name, err)
}

// asString shares data's memory, so the string lasts only as long as data stays the same.
func asString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// blockSize is how much is read at a time. It fits a processor's second-level cache.
const blockSize = 128 << 10

var blocks = sync.Pool{New: func() any { return new([blockSize]byte) }}

// readBlock is read into a block's memory, for at most its size.
func (d *document) readBlock(block *[blockSize]byte, start, end int64) (string, error) {
	end = min(end, start+blockSize, d.size)
	if d.isHeld || start >= end {
		return d.read(start, end)
	}
	if _, err := d.content.ReadAt(block[:end-start], start); err != nil {
		return "", d.failure(err)
	}
	return asString(block[:end-start]), nil
}

// stretch is a range of a document's bytes.
type stretch struct{ start, end int64 }

// scan calls visit with each run of whole lines in a stretch, which visit must not keep. A line that is
// longer than a block comes in parts, cut between words if it has any.
func (d *document) scan(ctx context.Context, within stretch, visit func(lines string, at int64)) error {
	block := blocks.Get().(*[blockSize]byte)
	defer blocks.Put(block)
	for at := within.start; at < within.end; {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		lines, err := d.readBlock(block, at, within.end)
		if err != nil {
			return err
		}
		if at+int64(len(lines)) < within.end {
			last := strings.LastIndexByte(lines, '\n')
			if last < 0 {
				last = strings.LastIndexAny(lines, ",{")
			}
			if last < 0 {
				last = strings.LastIndexByte(lines, ' ')
			}
			if last >= 0 {
				lines = lines[:last+1]
			}
		}
		visit(lines, at)
		at += int64(len(lines))
	}
	return nil
}

// divide cuts the document between lines into a stretch for each core, or into one if it is small.
func (d *document) divide() []stretch {
	var (
		stretches []stretch
		start     int64
	)
	count := min(int64(cores()), d.size/mostHeld+1)
	for i := int64(1); i < count; i++ {
		cut := d.size * i / count
		following, _ := d.read(cut, cut+blockSize) // a scan will meet the same fault
		cut += int64(strings.IndexByte(following, '\n') + 1)
		stretches = append(stretches, stretch{start, cut})
		start = cut
	}
	return append(stretches, stretch{start, d.size})
}

// index has a mark for the start of each block of a document, as far as it has been read.
type index struct {
	mu    sync.Mutex
	marks []mark
}

type mark struct {
	// lineEnds is how many come before the block.
	lineEnds int
	// paragraph is the start of the last line before the block that follows an empty one, or else 0.
	paragraph int64
}

// markOf returns the mark of a block, which must begin inside the document or at its end.
func (d *document) markOf(ctx context.Context, number int) (mark, error) {
	d.index.mu.Lock()
	defer d.index.mu.Unlock()
	if d.index.marks == nil {
		d.index.marks = []mark{{}}
	}
	first := len(d.index.marks) - 1
	missing := make([]mark, max(number-first, 0))
	faults := make([]error, len(missing))
	inParallel(ctx, len(missing), func(i int) { missing[i], faults[i] = d.markAfter(first + i) })
	for i, own := range missing {
		if faults[i] != nil || ctx.Err() != nil {
			return mark{}, errors.Join(faults[i], context.Cause(ctx))
		}
		before := d.index.marks[first+i]
		next := mark{before.lineEnds + own.lineEnds, max(before.paragraph, own.paragraph)}
		d.index.marks = append(d.index.marks, next)
	}
	return d.index.marks[number], nil
}

// markAfter returns what one block adds to the mark of the next.
func (d *document) markAfter(number int) (mark, error) {
	block := blocks.Get().(*[blockSize]byte)
	defer blocks.Put(block)
	start := int64(number) * blockSize
	text, err := d.readBlock(block, start, d.size)
	own := mark{lineEnds: strings.Count(text, "\n")}
	if strings.Contains(text, "\n\n") { // which is quicker than to search backwards
		own.paragraph = start + int64(strings.LastIndex(text, "\n\n")+2)
	}
	return own, err
}

// place is a position in a document.
type place struct {
	line      int // from 1
	paragraph int64
}

func (d *document) placeOf(ctx context.Context, offset int64) (place, error) {
	number := offset / blockSize
	before, err := d.markOf(ctx, int(number))
	if err != nil {
		return place{}, err
	}
	block := blocks.Get().(*[blockSize]byte)
	defer blocks.Put(block)
	text, err := d.readBlock(block, number*blockSize, offset)
	found := place{before.lineEnds + strings.Count(text, "\n") + 1, before.paragraph}
	if !d.isHeld && strings.Contains(text, "\n\n") {
		found.paragraph = number*blockSize + int64(strings.LastIndex(text, "\n\n")+2)
	}
	return found, err
}

// countLines counts a last line that has no line end too.
func (d *document) countLines(ctx context.Context) (int, error) {
	if d.size == 0 {
		return 0, nil
	}
	last, err := d.placeOf(ctx, d.size-1)
	return last.line, err
}

// startOf returns the offset of a line, or the document's size if it has fewer.
func (d *document) startOf(ctx context.Context, line int) (int64, error) {
	if line <= 1 {
		return 0, nil
	}
	last := int(d.size / blockSize)
	if _, err := d.markOf(ctx, last); err != nil {
		return 0, err
	}
	d.index.mu.Lock()
	marks := d.index.marks
	d.index.mu.Unlock()
	number := sort.Search(last+1, func(i int) bool { return marks[i].lineEnds >= line-1 }) - 1
	start := int64(number) * blockSize
	text, err := d.read(start, start+blockSize)
	for range line - 1 - marks[number].lineEnds {
		length := strings.IndexByte(text, '\n') + 1
		if length == 0 {
			return d.size, err
		}
		start += int64(length)
		text = text[length:]
	}
	return start, err
}
