package store

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// LastLines returns the last count lines of data, each with its line end if it has one.
func LastLines(data []byte, count int) []byte {
	start := len(bytes.TrimSuffix(data, []byte("\n")))
	for ; count > 0 && start >= 0; count-- {
		start = bytes.LastIndexByte(data[:start], '\n')
	}
	return data[min(start+1, len(data)):]
}

// AddLine adds a line to a file that several processes share. Once the file has twice keep lines, it
// is cut back to keep. A line that a full disk or a kill left torn does not spoil the next.
func AddLine(path string, line []byte, keep int) error {
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return err
	}
	// Without the lock, which a suspended process may hold for ever, it is still safe to append.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	lock := flock.New(path + ".lock")
	locked, _ := lock.TryLockContext(ctx, 2*time.Millisecond)
	defer func() { _ = lock.Unlock() }()

	data, _ := os.ReadFile(path)
	added := make([]byte, 0, len(line)+2)
	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		added = append(added, '\n')
	}
	added = append(append(added, line...), '\n')
	if locked && bytes.Count(data, []byte("\n")) >= 2*keep {
		return Replace(path, LastLines(append(data, added...), keep))
	}
	file, err := Append(path)
	if err != nil {
		return err
	}
	_, err = file.Write(added)
	return errors.Join(err, file.Close())
}
