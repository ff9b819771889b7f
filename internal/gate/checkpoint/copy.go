package checkpoint

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
)

// copyStep is how much is copied between looks at the context.
const copyStep = 16 << 20

// duplicate makes a private file at path with the first size bytes of source, by reflink if it can.
func duplicate(ctx context.Context, source io.Reader, size int64, path string, progress *Progress) error {
	if file, isFile := source.(*os.File); isFile && clone(file, path) == nil {
		progress.add(0, size)
		return os.Truncate(path, size) // it may have grown meanwhile
	}
	file, err := create(path)
	if err != nil {
		return err
	}
	return cmp.Or(fill(ctx, file, source, size, progress), file.Close())
}

// fill writes the first size bytes of source into an empty file. What was a hole stays one.
func fill(ctx context.Context, file *os.File, source io.Reader, size int64, progress *Progress) error {
	from, isFile := source.(*os.File)
	if !isFile {
		progress.add(0, size)
		_, err := io.Copy(file, source)
		return err
	}
	for offset := int64(0); offset < size; {
		start, end := nextData(from, offset, size)
		end = min(end, start+copyStep)
		_, fromErr := from.Seek(start, io.SeekStart)
		_, toErr := file.Seek(start, io.SeekStart)
		if err := cmp.Or(fromErr, toErr, ctx.Err()); err != nil {
			return err
		}
		if _, err := io.CopyN(file, from, end-start); err != nil {
			return err
		}
		progress.add(0, end-start)
		offset = end
	}
	return file.Truncate(size)
}

// sameData compares two files of that size, without reading where both have a hole.
func sameData(path, otherPath string, size int64) bool {
	var files [2]*os.File
	for i, name := range []string{path, otherPath} {
		file, err := openFile(name)
		if err != nil {
			return false
		}
		defer func() { _ = file.Close() }()
		files[i] = file
	}
	one, other := make([]byte, packBelow), make([]byte, packBelow)
	for offset := int64(0); ; offset += packBelow {
		start, _ := nextData(files[0], offset, size)
		otherStart, _ := nextData(files[1], offset, size)
		offset = min(start, otherStart)
		if offset >= size {
			return true
		}
		count, _ := files[0].ReadAt(one, offset) // a failure shows as a short count
		otherCount, _ := files[1].ReadAt(other, offset)
		if count == 0 || !bytes.Equal(one[:count], other[:otherCount]) {
			return false
		}
	}
}
