package undo

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
)

// storage is how a file's content is kept. The values are stored.
type storage uint8

const (
	unsaved storage = iota
	// packed content is part of a blob, with other small files. An empty file needs no blob.
	packed
	// copied content is a whole blob, which may be a reflink.
	copied
	// linked content is the file itself, under another name. A write to the file spoils it.
	linked
)

// digest is the first half of a SHA-256 sum. The zero value means that it is not known.
type digest [16]byte

// content says what a regular file held, and where that is kept.
type content struct {
	storage    storage
	blob       string
	offset     int64
	digest     digest
	attributes string
}

func digestOf(data []byte) digest {
	sum := sha256.Sum256(data)
	return digest(sum[:len(digest{})])
}

type hashBuffer [64 << 10]byte

var hashBuffers = sync.Pool{New: func() any { return new(hashBuffer) }}

// digestFrom returns the digest of what was opened, or zero if it cannot be read.
func digestFrom(source io.ReadCloser, err error) digest {
	if err != nil {
		return digest{}
	}
	defer func() { _ = source.Close() }()
	hash, buffer := sha256.New(), hashBuffers.Get().(*hashBuffer)
	defer hashBuffers.Put(buffer)
	if _, err := io.CopyBuffer(hash, struct{ io.Reader }{source}, buffer[:]); err != nil {
		return digest{}
	}
	return digest(hash.Sum(nil))
}

func openFile(path string) (*os.File, error) { return os.OpenFile(path, os.O_RDONLY|openFlags, 0) }

func create(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|openFlags, privateFile)
}

// newBlobName returns a name that begins with the time, in Unix seconds.
func newBlobName() string {
	return fmt.Sprintf("%d-%s", time.Now().Unix(), strings.ToLower(rand.Text()[:12]))
}

func blobAge(name string) time.Duration {
	prefix, _, _ := strings.Cut(name, "-")
	seconds, _ := strconv.ParseInt(prefix, 10, 64) // a foreign name counts as ancient
	return time.Since(time.Unix(seconds, 0))
}

func (s Store) blobPath(name string) string { return s.path(blobsFolder, name) }

var (
	errDamaged = errors.New("the saved copy is missing or damaged")
	errSpoiled = errors.New("it was kept by a hard link, and has been written to since")
)

// checkSaved returns why the content of n cannot be had, as far as a stat can tell.
func (s Store) checkSaved(n *node) error {
	if n.storage == unsaved {
		return errors.New("not saved: " + n.gap)
	} else if n.blob == "" {
		return nil
	}
	blob, err := lstat(s.blobPath(n.blob))
	switch {
	case err == nil && n.storage == linked && (blob.size != n.size || blob.mtime != n.mtime):
		return errSpoiled
	case err != nil || blob.size < n.offset+n.size:
		return errDamaged
	}
	return nil
}

// openSaved opens the content that was saved for n.
func (s Store) openSaved(n *node) (io.ReadCloser, error) {
	if err := s.checkSaved(n); err != nil {
		return nil, err
	}
	data := []byte{}
	if n.blob != "" {
		blob, err := openFile(s.blobPath(n.blob))
		if err != nil || n.storage != packed {
			return blob, err
		}
		defer func() { _ = blob.Close() }()
		data = make([]byte, n.size)
		if _, err := blob.ReadAt(data, n.offset); err != nil || digestOf(data) != n.digest {
			return nil, errDamaged
		}
	}
	return io.NopCloser(bytes.NewReader(data)), nil
}

// sameContent reports whether now, which was just looked at, holds what was did. Where that was
// neither copied nor hashed, the size and time have to stand for it.
func (s Store) sameContent(now, was *node) bool {
	switch {
	case now.kind != was.kind:
		return false
	case now.kind != regular:
		return now.target == was.target
	case now.size != was.size:
		return false
	case now.size == 0 || (now.stamp == was.stamp && !was.racy):
		return true
	}
	if was.digest == (digest{}) && was.storage == copied {
		was.digest = digestFrom(s.openSaved(was))
	}
	if was.digest != (digest{}) && now.digest == (digest{}) {
		now.digest = digestFrom(openFile(now.path))
	}
	if was.digest == (digest{}) || now.digest == (digest{}) {
		return now.mtime == was.mtime
	}
	return now.digest == was.digest
}

// alike is sameContent with the same mode.
func (s Store) alike(now, was *node) bool { return now.mode == was.mode && s.sameContent(now, was) }

// identical is alike with the same time, which for a folder or a device says nothing of the thing itself.
func (s Store) identical(now, was *node) bool {
	return (now.mtime == was.mtime || now.kind == folder || now.kind == special) && s.alike(now, was)
}
