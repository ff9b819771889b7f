// Package store writes nacre's own files: private to the user, and never seen half written.
package store

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	fileMode   = 0o600
	folderMode = 0o700
)

// Append opens path for appending, creating it and its folders if need be.
func Append(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, fileMode)
}

// Replace makes data the content of path in one step. It does not wait for the disk, so it suits
// what can be worked out again after a power cut.
func Replace(path string, data []byte) error {
	return publish(path, data, func(*os.File) error { return nil })
}

// Save is Replace for what the user would miss: it waits for the disk, and if path is a symbolic
// link it replaces the target and keeps the link.
func Save(path string, data []byte) error { return SaveAfter(path, data, func() error { return nil }) }

// SaveAfter is Save for content that must not appear until other writes are on the disk. It calls wait for those
// once it has waited for its own, so the disk can take them all together.
func SaveAfter(path string, data []byte, wait func() error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return publish(path, data, func(draft *os.File) error { return errors.Join(draft.Sync(), wait()) })
}

func publish(path string, data []byte, settle func(draft *os.File) error) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, folderMode); err != nil {
		return err
	}
	draft, err := os.CreateTemp(folder, "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	_, err = draft.Write(data)
	if err == nil {
		err = settle(draft)
	}
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// Memo is a JSON file that holds something nacre can work out again, such as a cache.
type Memo[T any] struct {
	Path    string
	Version int
	// ReadOnly makes Keep do nothing.
	ReadOnly bool
}

type envelope[T any] struct {
	Version int `json:"version"`
	Value   T   `json:"value"`
}

// Load returns the stored value. A missing or damaged file, or another version, is a miss.
func (m Memo[T]) Load() (value T, found bool) {
	data, err := os.ReadFile(m.Path)
	var stored envelope[T]
	if err != nil || json.Unmarshal(data, &stored) != nil || stored.Version != m.Version {
		return value, false
	}
	return stored.Value, true
}

// Keep stores value if it can. A failure only costs the work of finding the value again.
func (m Memo[T]) Keep(value T) {
	if m.ReadOnly {
		return
	}
	if data, err := json.Marshal(envelope[T]{m.Version, value}, jsontext.AllowInvalidUTF8(true)); err == nil {
		_ = Replace(m.Path, data)
	}
}
