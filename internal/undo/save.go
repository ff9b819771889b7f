package undo

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
)

const (
	// Files under packBelow share blobs of about packSize. A larger pack would keep more dead content alive.
	packBelow = 256 << 10
	packSize  = 2 << 20
	// copyStep is how much is copied between looks at the clock.
	copyStep = 16 << 20
)

// saver puts files' content in the store. A file that cannot be read gets a gap, but a store that
// cannot be written is an error.
type saver struct {
	store   Store
	packers []packer
}

// packer is one goroutine's share of a saver.
type packer struct {
	store Store
	name  string // of the pack being filled
	data  []byte
	made  []string
	err   error
}

func (s Store) newSaver() *saver {
	return &saver{s, slices.Repeat([]packer{{store: s}}, lanes())}
}

// save does the jobs in order. Those that are left when ctx ends get a gap.
func (s *saver) save(ctx context.Context, jobs []job) (err error) {
	inParallel(len(jobs), func(lane, i int) {
		if p := &s.packers[lane]; p.err == nil {
			p.save(ctx, jobs[i])
		}
	})
	for i := range s.packers {
		s.packers[i].flush()
		err = cmp.Or(err, s.packers[i].err)
	}
	return err
}

// keep stores data as a blob of its own.
func (s *saver) keep(data []byte) (name string, err error) {
	p := &s.packers[0]
	p.name, p.data = p.newBlob(), data
	name = p.name
	p.flush()
	p.data = nil
	return name, p.err
}

// discard removes every blob that was made.
func (s *saver) discard() {
	for _, p := range s.packers {
		s.store.removeBlobs(p.made)
	}
}

func (s Store) removeBlobs(names []string) {
	for _, name := range names {
		_ = os.Remove(s.blobPath(name)) // a sweep will try again
	}
}

func (p *packer) newBlob() string {
	p.made = append(p.made, newBlobName())
	return p.made[len(p.made)-1]
}

func (p *packer) save(ctx context.Context, j job) {
	switch {
	case ctx.Err() != nil:
		j.gap = p.store.Budget.overTime()
	case j.mayLink && p.link(j.node):
	case !j.mayCopy && readable(j.node):
		j.gap = p.store.Budget.overBytes()
	default:
		j.content, j.gap = p.copy(ctx, j.node)
	}
}

// link uses the blob name that n has, if it has one.
func (p *packer) link(n *node) bool {
	name := cmp.Or(n.blob, newBlobName())
	if os.Link(n.path, p.store.blobPath(name)) != nil {
		return false
	}
	p.made = append(p.made, name)
	n.storage, n.blob = linked, name
	return true
}

func (p *packer) copy(ctx context.Context, n *node) (saved content, gap string) {
	saved.storage = packed
	if n.size > 0 {
		source, err := openFile(n.path)
		if err != nil {
			return content{}, gapUnreadable
		}
		defer func() { _ = source.Close() }()
		if n.size < packBelow {
			saved, gap = p.pack(source, n.size)
		} else {
			saved, gap = p.copyWhole(ctx, source)
		}
		// Not the ctime, which moves when another name of the file is linked.
		if now, _ := lstat(n.path); gap == "" && (now.inode != n.inode || now.size != n.size || now.mtime != n.mtime) {
			gap = gapChanging
		}
		if gap != "" {
			return content{}, gap
		}
	}
	saved.attributes = readAttributes(n.path)
	return saved, ""
}

func (p *packer) pack(source *os.File, size int64) (content, string) {
	if len(p.data)+int(size) > packSize {
		p.flush()
	}
	start := len(p.data)
	p.data = slices.Grow(p.data, int(size))
	data := p.data[start : start+int(size)]
	if _, err := io.ReadFull(source, data); err != nil {
		return content{}, gapUnreadable
	}
	if p.name == "" {
		p.name = p.newBlob()
	}
	p.data = p.data[:start+len(data)]
	return content{storage: packed, blob: p.name, offset: int64(start), digest: digestOf(data)}, ""
}

func (p *packer) flush() {
	if p.name != "" && p.err == nil {
		p.err = os.WriteFile(p.store.blobPath(p.name), p.data, privateFile)
	}
	p.name, p.data = "", p.data[:0]
}

func (p *packer) copyWhole(ctx context.Context, source *os.File) (content, string) {
	name := p.newBlob()
	if err := duplicate(ctx, source, p.store.blobPath(name)); err != nil {
		if p.store.removeBlobs([]string{name}); !errors.Is(err, ctx.Err()) {
			p.err = err
		}
		return content{}, p.store.Budget.overTime()
	}
	return content{storage: copied, blob: name}, ""
}

// duplicate makes a private file at path with what source holds, by reflink if it can.
func duplicate(ctx context.Context, source io.Reader, path string) error {
	blob, whole := source.(*os.File)
	if whole && clone(blob, path) == nil {
		return nil
	}
	file, err := create(path)
	if err != nil {
		return err
	}
	if !whole { // it is in memory, and so needs neither steps nor a buffer
		_, err = io.Copy(file, source)
		return cmp.Or(err, file.Close())
	}
	for err == nil {
		if _, err = io.CopyN(file, source, copyStep); err == nil {
			err = ctx.Err()
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return cmp.Or(err, file.Close())
}
