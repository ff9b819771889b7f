package checkpoint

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

	"nacre/internal/gate/repo"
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
	// inGit content is a blob in the repository that tracks the file, whose ID stands in place of a
	// blob's name. Git may prune it, so it is taken out as soon as the file is known to have changed.
	inGit
)

// digest is the first half of a SHA-256 sum. The zero value means that it is not known.
type digest [16]byte

// content says what a regular file held, and where that is kept.
type content struct {
	storage storage
	blob    string
	// offset is where packed content begins. For linked content it is the link's number in the blob,
	// which is then a folder, or 0 if the blob is the link itself.
	offset int64
	digest digest
}

// hasCopy reports whether the content would survive a write to the file.
func (c content) hasCopy() bool { return c.storage != unsaved && c.storage != linked }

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

// contentPath returns the file that holds c, with other content if it is packed.
func (s Store) contentPath(c content) string {
	if c.storage == linked && c.offset > 0 {
		return join(s.blobPath(c.blob), strconv.FormatInt(c.offset, 10))
	}
	return s.blobPath(c.blob)
}

var (
	errDamaged = errors.New("the saved copy is missing or damaged")
	errInGit   = errors.New("git holds it")
)

// checkSaved returns why the content of n cannot be had, as far as a stat can tell.
func (s Store) checkSaved(n *node) error {
	if n.storage == unsaved {
		return errors.New("not saved: " + n.gap)
	} else if n.blob == "" || n.storage == inGit {
		return nil
	}
	blob, err := lstat(s.contentPath(n.content))
	if err != nil || (n.storage != linked && blob.size < n.offset+n.size) {
		return errDamaged
	}
	return nil
}

// writtenSince returns n as it is now if it is kept by a link and has been written to, and otherwise nil.
func (s Store) writtenSince(n *node) *node {
	if n.storage != linked {
		return nil
	}
	blob, err := lstat(s.contentPath(n.content))
	if err != nil || (blob.size == n.size && blob.mtime == n.mtime) {
		return nil
	}
	now := n.clone()
	now.size = blob.size
	now.mtime = blob.mtime
	return now
}

// openSaved opens the content that was saved for n.
func (s Store) openSaved(n *node) (io.ReadCloser, error) {
	if err := s.checkSaved(n); err != nil {
		return nil, err
	}
	if n.storage == inGit {
		return nil, errInGit
	}
	data := []byte{}
	if n.blob != "" {
		blob, err := openFile(s.contentPath(n.content))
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

// readSaved returns the content that was saved for n.
func (s Store) readSaved(n *node) ([]byte, error) {
	saved, err := s.openSaved(n)
	if err != nil {
		return nil, err
	}
	defer func() { _ = saved.Close() }()
	data := bytes.NewBuffer(make([]byte, 0, n.size+bytes.MinRead))
	_, err = data.ReadFrom(saved)
	return data.Bytes(), err
}

// matchesBlob reports whether the file of n holds exactly git's blob of that ID.
func matchesBlob(n *node, id repo.ID) bool {
	file, err := openFile(n.path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	buffer := hashBuffers.Get().(*hashBuffer)
	defer hashBuffers.Put(buffer)
	return id.Names(file, n.size, buffer[:])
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
	case was.storage == inGit:
		return matchesBlob(now, repo.ID(was.blob))
	case was.sparse && was.storage == copied: // hashing would read all the holes
		return sameData(now.path, s.contentPath(was.content), was.size)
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

// identical is alike with the same attributes and time. The time of a folder or a device says nothing of
// the thing itself.
func (s Store) identical(now, was *node) bool {
	sameTime := now.mtime == was.mtime || now.kind == folder || now.kind == special
	return sameTime && sameAttributes(now, was) && s.alike(now, was)
}

// sameAttributes is true unless they are known to differ.
func sameAttributes(a, b *node) bool {
	return !a.attributed || !b.attributed || a.attributes == b.attributes
}
