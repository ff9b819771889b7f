package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"time"
)

const (
	// Files under packBelow share blobs of about packSize. A larger pack would keep more dead content alive.
	packBelow = 256 << 10
	packSize  = 2 << 20
	// copyAttempts is how often a file is tried that changes while it is being copied.
	copyAttempts = 4
	// familyMark follows the name of a journal's log in those of its blobs.
	familyMark = "+"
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
	// written is how much of data is in the pack's file.
	written int
	// family, if it is set, begins the name of each blob.
	family string
	// links is the latest link in the folder being filled. Each packer has a folder of its own, since
	// only one link at a time can be added to a folder.
	links content
	made  []string
	err   error
}

func (s Store) newSaver() *saver {
	return &saver{s, slices.Repeat([]packer{{store: s}}, lanes())}
}

// save does the jobs in order. Those that are left when ctx ends get a gap.
func (s *saver) save(ctx context.Context, jobs []job) error {
	s.store.Progress.begin("saving", len(jobs))
	inParallel(len(jobs), func(lane, i int) {
		if p := &s.packers[lane]; p.err == nil {
			p.save(ctx, jobs[i])
			s.store.Progress.add(1, 0)
		}
	})
	return s.flush()
}

func (s *saver) flush() (err error) {
	for i := range s.packers {
		s.packers[i].flush()
		err = cmp.Or(err, s.packers[i].err)
	}
	return err
}

// keep stores data as a blob of its own.
func (s *saver) keep(data []byte) (name string, err error) {
	name = s.packers[0].newBlob()
	return name, os.WriteFile(s.store.blobPath(name), data, privateFile)
}

// discard removes every blob that was made.
func (s *saver) discard() {
	for _, p := range s.packers {
		s.store.removeBlobs(p.made)
	}
}

func (s Store) removeBlobs(names []string) {
	inParallel(len(names), func(_, i int) {
		_ = os.RemoveAll(s.blobPath(names[i])) // a sweep will try again
	})
}

// removeLinks takes from the store those of nodes that are kept by a link.
func (s Store) removeLinks(nodes []*node) {
	inParallel(len(nodes), func(_, i int) {
		if nodes[i].storage == linked {
			_ = os.Remove(s.contentPath(nodes[i].content)) // it goes with its blob at the latest
		}
	})
}

func (p *packer) newBlob() string {
	name := newBlobName()
	if p.family != "" {
		name = p.family + familyMark + strconv.Itoa(len(p.made))
	}
	p.made = append(p.made, name)
	return name
}

func (p *packer) save(ctx context.Context, j job) {
	switch {
	case ctx.Err() != nil:
		j.gap = p.store.Budget.overTime()
	case j.mayLink && p.link(j.node):
	case !j.mayCopy && readable(j.node):
		j.gap = p.store.Budget.overBytes()
	default:
		p.copy(ctx, j.node)
	}
}

// link puts the link where n's content says, if it says.
func (p *packer) link(n *node) bool {
	place := n.content
	if place.blob == "" {
		if p.links.blob == "" {
			p.links.blob = p.newBlob()
			_ = os.Mkdir(p.store.blobPath(p.links.blob), privateFolder) // if this fails, so does the link
		}
		p.links.offset++
		place = p.links
	}
	place.storage = linked
	if os.Link(n.path, p.store.contentPath(place)) != nil {
		return false
	}
	n.content = place
	return true
}

// copy saves the file of n. If it has changed since n was made, n is brought up to date.
func (p *packer) copy(ctx context.Context, n *node) {
	for range copyAttempts {
		n.content, n.gap = p.copyOnce(ctx, n)
		now, err := lstat(n.path)
		if err != nil && !isMissing(err) {
			n.content, n.gap = content{}, gapUnreadable
			return
		}
		// Not the ctime, which moves when another name of the file is linked.
		isSteady := now.inode == n.inode && now.size == n.size && now.mtime == n.mtime
		// A log never stops growing, but what it held when it was seen stays as it was.
		onlyGrew := now.inode == n.inode && now.size > n.size && !n.mayBeDatabase()
		if isSteady || onlyGrew || ctx.Err() != nil || p.err != nil {
			n.readAttributes()
			return
		}
		n.content, n.gap = content{}, gapChanging
		if now.kind == absent { // it was some program's temporary file
			*n = node{path: n.path}
		}
		if now.kind != regular {
			return
		}
		n.restat(now)
	}
}

// restat brings a file's node up to date with a later stat.
func (n *node) restat(now node) {
	now.rank = n.rank
	now.gap = n.gap
	_ = now.complete(time.Now().Add(-time.Second)) // it fails only for a link
	*n = now
}

func (p *packer) copyOnce(ctx context.Context, n *node) (saved content, gap string) {
	if n.size == 0 {
		return content{storage: packed}, ""
	}
	source, err := openFile(n.path)
	if err != nil {
		return content{}, gapUnreadable
	}
	defer func() { _ = source.Close() }()
	return p.take(ctx, source, n.size)
}

// take saves size bytes from source.
func (p *packer) take(ctx context.Context, source io.Reader, size int64) (saved content, gap string) {
	if size < packBelow {
		return p.pack(source, size)
	}
	name := p.newBlob()
	err := duplicate(ctx, source, size, p.store.blobPath(name), p.store.Progress)
	if err == nil {
		return content{storage: copied, blob: name}, ""
	}
	p.store.removeBlobs([]string{name})
	switch {
	case errors.Is(err, io.EOF):
		return content{}, gapChanging
	case ctx.Err() == nil:
		p.err = err
	}
	return content{}, p.store.Budget.overTime()
}

func (p *packer) pack(source io.Reader, size int64) (content, string) {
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
	p.store.Progress.add(0, size)
	return content{storage: packed, blob: p.name, offset: int64(start), digest: digestOf(data)}, ""
}

func (p *packer) flush() {
	p.writePack()
	p.dropPack()
}

// writePack brings the pack's file up to date.
func (p *packer) writePack() {
	if p.written == len(p.data) || p.err != nil {
		return
	}
	file, err := os.OpenFile(p.store.blobPath(p.name), os.O_WRONLY|os.O_CREATE, privateFile)
	if err == nil {
		_, err = file.WriteAt(p.data[p.written:], int64(p.written))
		err = cmp.Or(err, file.Close())
	}
	p.written = len(p.data)
	p.err = err
}

// dropPack has what comes next go into another pack.
func (p *packer) dropPack() {
	p.name = ""
	p.data = p.data[:0]
	p.written = 0
}
