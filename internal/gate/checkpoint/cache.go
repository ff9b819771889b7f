package checkpoint

import (
	"cmp"
	"encoding/hex"
	"os"
	"slices"
	"strings"

	"nacre/internal/base/store"
	"nacre/internal/gate/change"
)

// cacheEntry points to the latest manifest of one scope, so that content outlives a checkpoint that
// left no record.
type cacheEntry struct {
	name     string
	Roots    []verbatim `json:"roots"`
	Manifest string     `json:"manifest"`
	Files    int        `json:"files"`
	Blobs    []string   `json:"blobs"`
}

// The bounds on the nodes that are read from the manifests of other scopes: in all, and for each file
// that might be found there.
const (
	borrowLimit     = 600_000
	borrowedPerFile = 200
)

// cache finds content that is in the store already, or is known to be in git.
type cache struct {
	store Store
	roots []string
	own   cacheEntry
	// manifest is the digest of own.Manifest, once that has been read.
	manifest digest
	// usable is how many bytes of each blob can be relied on.
	usable map[string]int64
}

func (s Store) cacheMemo(name string) store.Memo[cacheEntry] {
	return store.Memo[cacheEntry]{Path: s.path(cacheFolder, name), Version: Version}
}

func (c *cache) name() string {
	sum := digestOf([]byte(strings.Join(c.roots, "\x00")))
	return hex.EncodeToString(sum[:])
}

func (s Store) newCache(roots []string) *cache {
	c := &cache{store: s, roots: roots, usable: map[string]int64{}}
	c.own, _ = s.cacheMemo(c.name()).Load()
	return c
}

// reuse gives content to those of files that an earlier checkpoint saved as they now are.
func (c *cache) reuse(files []*node) {
	wanted := make(map[inode]*node, len(files))
	for _, n := range files {
		if n.gap == "" {
			wanted[n.inode] = n
		}
	}
	c.manifest = c.learn(c.own, wanted)
	if len(wanted) > 0 {
		c.borrow(wanted)
	}
	// Each name of a file has its own node.
	byInode := map[inode]*node{}
	for _, n := range files {
		if n.names > 1 && n.storage != unsaved && n.storage != inGit {
			byInode[n.inode] = n
		}
	}
	for _, n := range files {
		if saved := byInode[n.inode]; saved != nil && n.gap == "" {
			n.adopt(saved)
		}
	}
}

func (n *node) adopt(saved *node) {
	n.content = saved.content
	n.attributes = saved.attributes
	n.attributed = saved.attributed
}

// learn takes from wanted the files that an entry's manifest has content for, and returns its digest.
func (c *cache) learn(entry cacheEntry, wanted map[inode]*node) digest {
	data, err := os.ReadFile(c.store.blobPath(entry.Manifest))
	if err != nil {
		return digest{}
	}
	_ = decodeEach(data, (*codec).node, func(earlier *node) { // what is damaged is a miss
		n := wanted[earlier.inode]
		if n == nil || n.stamp != earlier.stamp || earlier.racy || !earlier.hasCopy() {
			return
		}
		if earlier.storage == inGit {
			if n.rank != rankCommitted || n.blob != earlier.blob { // git may have pruned what it no longer tracks
				return
			}
			earlier.blob = n.blob // the same text, without another copy of it
		} else if earlier.offset+earlier.size > c.usableBytes(earlier.blob) {
			return
		}
		n.adopt(earlier)
		delete(wanted, n.inode)
	})
	return digestOf(data)
}

func (c *cache) usableBytes(blob string) int64 {
	usable, checked := c.usable[blob]
	// A blob is not used for ever, or deleted files that share its pack would never expire.
	if !checked && blob != "" && blobAge(blob) < c.store.Lifetime {
		found, _ := lstat(c.store.blobPath(blob)) // one that is gone has no size
		usable = found.size
	}
	if !checked {
		c.usable[blob] = usable
	}
	return usable
}

// borrow learns from the other scopes that overlap this one, the largest first.
func (c *cache) borrow(wanted map[inode]*node) {
	entries := slices.DeleteFunc(c.store.cacheEntries(), func(entry cacheEntry) bool {
		return entry.Manifest == c.own.Manifest || !slices.ContainsFunc(entry.Roots, c.overlaps)
	})
	slices.SortFunc(entries, func(a, b cacheEntry) int { return cmp.Compare(b.Files, a.Files) })
	// Reading a long manifest for a few files would take longer than copying them.
	var bytes int64
	for _, n := range wanted {
		bytes += n.size
	}
	room := min(borrowLimit, borrowedPerFile*(len(wanted)+int(bytes/linkFrom)))
	for _, entry := range entries {
		if entry.Files <= room && len(wanted) > 0 {
			c.learn(entry, wanted)
			room -= entry.Files
		}
	}
}

func (c *cache) overlaps(other verbatim) bool {
	return slices.ContainsFunc(c.roots, func(root string) bool {
		return change.Within(root, string(other)) || change.Within(string(other), root)
	})
}

// cacheRoots bounds the roots that an entry lists, since a glob can give thousands.
const cacheRoots = 32

func (c *cache) keep(manifest string, nodes []*node) {
	c.store.cacheMemo(c.name()).Keep(cacheEntry{
		Roots: convert[verbatim](c.roots[:min(len(c.roots), cacheRoots)]), Manifest: manifest, Files: len(nodes),
		Blobs: append(blobsOf(nodes, packed, copied), manifest),
	})
}

// blobsOf returns the blobs that keep content for nodes in one of the given ways.
func blobsOf(nodes []*node, ways ...storage) (names []string) {
	seen := map[string]bool{"": true}
	for _, n := range nodes {
		if slices.Contains(ways, n.storage) && !seen[n.blob] {
			seen[n.blob] = true
			names = append(names, n.blob)
		}
	}
	slices.Sort(names)
	return names
}
