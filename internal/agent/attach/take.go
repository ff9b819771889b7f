package attach

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"nacre/internal/base/plaintext"
	"nacre/internal/base/problem"
	"nacre/internal/base/store"
	"nacre/internal/base/worker"
	"nacre/internal/message"
)

// MostHeld is how much text is kept in memory. More than that is left in its file, or put in a scratch file,
// and is never sent whole.
const MostHeld = 16 << 20

// source is one input that is being read.
type source struct {
	name   string
	stream io.Reader
	limit  limit
	// held is how much of it may be kept in memory.
	held int64
	// rest is all of the stream, if it is a regular file. path is that file's, if it can be opened again.
	rest *io.SectionReader
	path string
}

// taken is a source that has been read to its end: data, or else a large text.
type taken struct {
	data  []byte
	large *message.Input
}

// restOf returns what has yet to be read of a stream, if it is a regular file.
func restOf(stream io.Reader) *io.SectionReader {
	file, isFile := stream.(*os.File)
	if !isFile {
		return nil
	}
	info, statErr := file.Stat()
	offset, seekErr := file.Seek(0, io.SeekCurrent)
	if statErr != nil || seekErr != nil || !info.Mode().IsRegular() || offset >= info.Size() {
		return nil
	}
	return io.NewSectionReader(file, offset, info.Size()-offset)
}

// take reads a source. Data that is over its kind's limit ends one byte after it.
func (r Reader) take(s source) (taken, error) {
	const judged = 256 << 10 // how much tells what kind it is
	start, err := io.ReadAll(io.LimitReader(s.stream, judged))
	if err != nil || len(start) < judged {
		return taken{data: start}, err
	}
	most := int64(r.limitFor(start, s.limit).bytes)
	isText := !isDocument(start)
	if isText {
		most = min(most, max(s.held, judged))
	}
	// Only the part of a buffer that is filled takes up memory, whereas one that grows leaves copies behind.
	room := min(most+1, 2*MostHeld)
	if s.rest != nil {
		room = min(most+1, s.rest.Size())
	}
	data := bytes.NewBuffer(append(make([]byte, 0, max(room, judged)+bytes.MinRead), start...))
	_, err = data.ReadFrom(io.LimitReader(s.stream, most+1-judged))
	if size := int64(data.Len()); err != nil || !isText || size <= most || size > int64(s.limit.bytes) {
		return taken{data: data.Bytes()}, err
	}
	s.stream = io.MultiReader(data, s.stream)
	large, err := r.takeLarge(s, start)
	return taken{large: large}, err
}

// takeLarge leaves a text where it is, if it is a file in UTF-8, and otherwise copies it to a scratch file.
func (r Reader) takeLarge(s source, start []byte) (*message.Input, error) {
	converted, guessed, err := plaintext.Converting(start, s.stream)
	switch {
	case err != nil:
		return nil, binary(s.name)
	case r.NeedsWhole:
		return nil, limit{bytes: MostHeld}.check(s.name, MostHeld+1)
	case s.rest != nil && s.rest.Size() > int64(s.limit.bytes):
		return nil, s.limit.check(s.name, s.rest.Size())
	case converted == nil && s.path != "":
		return &message.Input{Path: s.path, Size: s.rest.Size(), IsLarge: true}, nil
	case converted == nil && s.rest != nil:
		return &message.Input{Spool: s.rest, Size: s.rest.Size(), IsLarge: true}, nil
	case guessed != "":
		r.Notify(s.name + " " + guessNotice(guessed))
	}
	spool, err := r.spool(s, cmp.Or(converted, s.stream))
	if err != nil {
		return nil, err
	}
	return &message.Input{Spool: spool, Size: spool.Size(), IsLarge: true}, nil
}

func (r Reader) spool(s source, text io.Reader) (*io.SectionReader, error) {
	noRoom := func(err error) error {
		return problem.WithHint(fmt.Errorf("cannot keep %s in a scratch file: %w", s.name, err),
			"free some disk space, or attach a file, which is read where it is")
	}
	file, err := store.Scratch(r.ScratchFolder)
	if err != nil {
		return nil, noRoom(err)
	}
	size, err := copyInLargeWrites(file, io.LimitReader(text, int64(s.limit.bytes)+1))
	if failure, isFiles := errors.AsType[*os.PathError](err); isFiles && failure.Op == "write" {
		err = noRoom(failure.Err)
	}
	if err = cmp.Or(err, s.limit.check(s.name, size)); err != nil {
		_ = file.Close()
		return nil, err
	}
	return io.NewSectionReader(file, 0, size), nil
}

// copyInLargeWrites is io.Copy for a pipe, whose small pieces would take twice as long to write. It reads on
// while it writes.
func copyInLargeWrites(file io.Writer, text io.Reader) (size int64, readErr error) {
	const blockSize = 2 << 20
	var (
		blocks   [2]bytes.Buffer
		writer   worker.Group
		writeErr error
	)
	for turn := 0; ; turn++ {
		block := &blocks[turn%2]
		block.Grow(blockSize + bytes.MinRead)
		var length int64
		length, readErr = block.ReadFrom(io.LimitReader(text, blockSize))
		writer.Wait()
		if length == 0 || readErr != nil || writeErr != nil {
			return size, cmp.Or(readErr, writeErr)
		}
		size += length
		writer.Go(func() { _, writeErr = block.WriteTo(file) })
	}
}

// parts returns what was taken as it goes in a message. Any text is the first of them, and has an Input.
func (r Reader) parts(ctx context.Context, s source, read taken) ([]message.Part, error) {
	if read.large != nil {
		read.large.Name = s.name
		return []message.Part{{Kind: message.TextPart, Input: read.large}}, nil
	}
	parts, err := r.decode(ctx, s.name, read.data, s.limit)
	if err != nil || parts[0].Image != nil {
		return parts, err
	}
	text := parts[0].Text
	parts[0].Input = &message.Input{Name: s.name, Size: int64(len(text))}
	if s.path != "" && s.rest.Size() == int64(len(text)) && text == string(read.data) {
		parts[0].Input.Path = s.path
	}
	return parts, nil
}
