//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/change"
)

// maxDiffs bounds all the diffs of a trial together, in bytes.
const maxDiffs = 2 << 20

// openToRead does not wait or stray if a real file has meanwhile become a FIFO or a link.
func openToRead(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW, 0)
}

func readStart(path string, length int64) ([]byte, error) {
	file, err := openToRead(path)
	if err != nil {
		return nil, err
	}
	defer closeAll(file)
	return io.ReadAll(io.LimitReader(file, length))
}

// contentDiffers is needed because merely opening a file for writing copies it into the overlay. If
// it cannot tell, it is true.
func contentDiffers(ctx context.Context, before, after *version) (bool, error) {
	if !before.is(unix.S_IFREG) || !after.is(unix.S_IFREG) {
		return before.is(unix.S_IFREG) || after.is(unix.S_IFREG), nil
	}
	if before.Size != after.Size {
		return true, nil
	}
	if before.contentAt() == after.contentAt() {
		return false, nil
	}
	old, err := openToRead(before.contentAt())
	if err != nil {
		return true, err
	}
	defer closeAll(old)
	current, err := openToRead(after.contentAt())
	if err != nil {
		return true, err
	}
	defer closeAll(current)
	chunk := min(after.Size, 256<<10)
	was := make([]byte, chunk)
	is := make([]byte, chunk)
	for offset := int64(0); ; offset += chunk {
		offset = min(nextData(old, offset, after.Size), nextData(current, offset, after.Size))
		if offset >= after.Size {
			return false, nil
		}
		length := min(chunk, after.Size-offset)
		_, oldErr := old.ReadAt(was[:length], offset)
		_, currentErr := current.ReadAt(is[:length], offset)
		if err := errors.Join(oldErr, currentErr, ctx.Err()); err != nil || !bytes.Equal(was[:length], is[:length]) {
			return true, err
		}
	}
}

// nextData skips a hole, so that a sparse file costs only what it holds.
func nextData(file *os.File, offset, size int64) int64 {
	next, err := file.Seek(offset, unix.SEEK_DATA)
	if errors.Is(err, unix.ENXIO) {
		return size
	}
	return max(next, offset)
}

// diff returns a unified diff, or else a few words on why there is none. A version that is not a
// regular file counts as empty.
func diff(path string, before, after *version, hasRoom bool) (unified, instead string) {
	if !hasRoom {
		return "", "no diff, as there are too many"
	}
	return change.Diff(path, before.content(), after.content())
}

func (v *version) contentAt() string {
	if v.origin != nil && v.origin.isHollow {
		return v.origin.location
	}
	return v.location
}

func (v *version) content() change.Version {
	if !v.is(unix.S_IFREG) {
		return change.Version{}
	}
	return change.Version{Size: v.Size, Open: func() (io.ReadCloser, error) { return openToRead(v.contentAt()) }}
}
