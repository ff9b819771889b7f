package undo

import (
	"cmp"
	"encoding/hex"
	"os"
	"slices"
	"strings"

	"nacre/internal/change"
	"nacre/internal/store"
)

// cacheEntry points to the latest manifest of one scope, so that content outlives a checkpoint that
// left no record.
type cacheEntry struct {
	Roots    []verbatim `json:"roots"`
	Manifest string     `json:"manifest"`
	Files    int        `json:"files"`
	Blobs    []string   `json:"blobs"`
}

// borrowLimit bounds the nodes that are read from the manifests of other scopes.
const borrowLimit = 100_000

// cache finds content that is in the store already.
type cache struct {
	store Store
	roots []string
	own   cacheEntry
	// manifest is the content of own.Manifest.
	manifest []byte
	known    map[stamp]*node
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

func (s Store) loadCache(roots []string) *cache {
	c := &cache{store: s, roots: roots, usable: map[string]int64{}}
	c.own, _ = s.cacheMemo(c.name()).Load()
	c.known = make(map[stamp]*node, min(c.own.Files, borrowLimit))
	c.manifest = c.learn(c.own)
	return c
}

// learn notes the content that an entry's manifest holds, and returns the manifest.
func (c *cache) learn(entry cacheEntry) []byte {
	data, _ := os.ReadFile(c.store.blobPath(entry.Manifest)) // any failure is a miss
	nodes, _ := decode(data, (*codec).node)
	for _, n := range nodes {
		if n.racy || (n.storage != packed && n.storage != copied) {
			continue
		}
		usable, checked := c.usable[n.blob]
		// A blob is not used for ever, or deleted files that share its pack would never expire.
		if !checked && n.blob != "" && blobAge(n.blob) < c.store.Lifetime {
			blob, _ := lstat(c.store.blobPath(n.blob)) // one that is gone has no size
			usable = blob.size
		}
		if !checked {
			c.usable[n.blob] = usable
		}
		if n.offset+n.size <= usable {
			c.known[n.stamp] = n
		}
	}
	return data
}

// reuse completes the jobs that need no work, and returns the others.
func (c *cache) reuse(jobs []job) []job {
	done := func(j job) bool {
		earlier := c.known[j.stamp]
		if earlier != nil {
			j.content = earlier.content
		}
		return earlier != nil
	}
	if jobs = slices.DeleteFunc(jobs, done); len(jobs) > 0 {
		c.borrow()
	}
	return slices.DeleteFunc(jobs, done)
}

// borrow learns from the other scopes that overlap this one, the largest first.
func (c *cache) borrow() {
	var entries []cacheEntry
	for _, name := range c.store.names(cacheFolder) {
		entry, _ := c.store.cacheMemo(name).Load()
		if entry.Manifest != c.own.Manifest && slices.ContainsFunc(entry.Roots, c.overlaps) {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b cacheEntry) int { return cmp.Compare(b.Files, a.Files) })
	for room := borrowLimit; room > 0 && len(entries) > 0; entries = entries[1:] {
		c.learn(entries[0])
		room -= entries[0].Files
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
	for _, n := range nodes {
		if n.blob != "" && slices.Contains(ways, n.storage) && (names == nil || names[len(names)-1] != n.blob) {
			names = append(names, n.blob)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
