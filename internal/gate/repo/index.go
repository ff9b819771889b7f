package repo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sort"
	"strings"
)

// Index is what git tracks in a work tree. gitformat-index(5) describes the file.
type Index struct {
	// Entries is sorted by name.
	Entries []Entry
	// others holds the objects that the extensions refer to.
	others []ID
	// shared is the extension that names the rest of a split index.
	shared string
}

// Entry is a tracked path.
type Entry struct {
	// Name is the path in the work tree, with slashes.
	Name string
	ID   ID
	// Size is the low 32 bits of the file's size when git last looked.
	Size uint32
	mode uint32
	// flags holds the stage, and marks such as "intent to add".
	flags uint32
}

const (
	typeBits      = 0o170000
	regularType   = 0o100000
	submoduleType = 0o160000
	extendedFlag  = 0x4000
	nameLength    = 0xfff
)

// IsFile reports whether the entry is a regular file.
func (e Entry) IsFile() bool { return e.mode&typeBits == regularType }

// ReadIndex returns the index of the work tree. Of a split index, it has only the latest part.
func (r Repository) ReadIndex() (Index, error) {
	data, err := readFile(filepath.Join(r.Dir, "index"))
	if err != nil {
		return Index{}, err
	}
	return parseIndex(string(data), IDSize(r.Common))
}

// Under returns the part of the index whose names begin with prefix.
func (x Index) Under(prefix string) Index {
	first, _ := x.search(prefix)
	rest := x.Entries[first:]
	count := sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i].Name, prefix) })
	return Index{Entries: rest[:count]}
}

// Find returns the entry of that name.
func (x Index) Find(name string) (Entry, bool) {
	at, found := x.search(name)
	if !found {
		return Entry{}, false
	}
	return x.Entries[at], true
}

func (x Index) search(name string) (int, bool) {
	byName := func(e Entry, name string) int { return strings.Compare(e.Name, name) }
	return slices.BinarySearchFunc(x.Entries, name, byName)
}

// objects returns those that the repository must have for the index to be sound.
func (x Index) objects() []ID {
	ids := slices.Clone(x.others)
	for _, entry := range x.Entries {
		if entry.mode&typeBits != submoduleType {
			ids = append(ids, entry.ID)
		}
	}
	return ids
}

// digest is the same for two indexes that stage the same. `git status` rewrites the file, but not this.
func (x Index) digest() string {
	hash := sha256.New()
	_, _ = io.WriteString(hash, x.shared) // a hash never fails
	var line []byte
	for _, entry := range x.Entries {
		line = append(append(line[:0], entry.Name...), 0)
		line = append(line, entry.ID...)
		line = append(line, byte(entry.mode>>8), byte(entry.mode), byte(entry.flags>>24), byte(entry.flags>>8))
		_, _ = hash.Write(line)
	}
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}

var errBadIndex = errors.New("the index is damaged, or in a format that is not known")

func parseIndex(data string, idSize int) (Index, error) {
	if len(data) < idSize {
		return Index{}, errBadIndex
	}
	r := &reader{rest: data[:len(data)-idSize], idSize: idSize} // without the checksum
	signature := r.take(4)
	version := r.number(4)
	count := int(r.number(4))
	if signature != "DIRC" || version < 2 || version > 4 || count > len(r.rest)/idSize {
		return Index{}, errBadIndex
	}
	index := Index{Entries: make([]Entry, count)}
	previous := ""
	for i := range index.Entries {
		index.Entries[i] = r.entry(version, previous)
		previous = index.Entries[i].Name
	}
	for r.rest != "" && !r.failed {
		name := r.take(4)
		index.extend(name, &reader{rest: r.take(int(r.number(4))), idSize: idSize})
	}
	if r.failed {
		return Index{}, errBadIndex
	}
	return index, nil
}

// extend takes from an extension the objects that it refers to.
func (x *Index) extend(name string, r *reader) {
	switch name {
	case "link":
		x.shared = r.rest
	case "TREE":
		for r.rest != "" && !r.failed {
			r.until(0) // the folder's name
			if counts := r.until('\n'); !strings.HasPrefix(counts, "-") {
				x.others = append(x.others, ID(r.take(r.idSize)))
			}
		}
	case "REUC":
		for r.rest != "" && !r.failed {
			r.until(0) // the path that was in conflict
			for _, mode := range []string{r.until(0), r.until(0), r.until(0)} {
				if mode == "0" {
					continue
				}
				id := ID(r.take(r.idSize))
				if mode != "160000" { // a submodule's commit is in another repository
					x.others = append(x.others, id)
				}
			}
		}
	}
}

// reader takes fields off the front of rest. Once one is missing, it has failed and gives zero values.
type reader struct {
	rest   string
	idSize int
	failed bool
}

func (r *reader) entry(version uint32, previous string) Entry {
	start := len(r.rest)
	var e Entry
	r.take(24) // times, device and inode
	e.mode = r.number(4)
	r.take(8) // user and group
	e.Size = r.number(4)
	e.ID = ID(r.take(r.idSize))
	e.flags = r.number(2)
	if e.flags&extendedFlag != 0 {
		e.flags |= r.number(2) << 16
	}
	e.flags &^= extendedFlag | nameLength
	if version < 4 {
		e.Name = r.until(0)
		r.take(-(start - len(r.rest)) & 7) // padding to a multiple of eight
		return e
	}
	shared := len(previous) - r.varint()
	if shared < 0 || shared > len(previous) {
		r.failed = true
		return e
	}
	e.Name = previous[:shared] + r.until(0)
	return e
}

func (r *reader) take(size int) string {
	if size < 0 || size > len(r.rest) {
		r.failed = true
		return ""
	}
	field := r.rest[:size]
	r.rest = r.rest[size:]
	return field
}

func (r *reader) until(end byte) string {
	field := r.take(strings.IndexByte(r.rest, end))
	r.take(1)
	return field
}

func (r *reader) number(size int) (value uint32) {
	for _, b := range []byte(r.take(size)) {
		value = value<<8 | uint32(b)
	}
	return value
}

// varint reads git's own kind, in which each byte that continues also adds one.
func (r *reader) varint() int {
	b := int(r.number(1))
	value := b & 0x7f
	for b&0x80 != 0 {
		b = int(r.number(1))
		value = (value+1)<<7 | b&0x7f
	}
	return value
}
