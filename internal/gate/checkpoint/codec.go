package checkpoint

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
)

// codec reads or writes a list of nodes or differences. One function describes each layout for both
// directions, so they cannot drift apart.
//
// A list is a count, the items, and a CRC-32. Numbers are signed varints. A string is the number of
// bytes that it shares with the same field of the item before, then a length and the rest.
type codec struct {
	data             []byte
	reading, damaged bool
	last             struct{ path, target, gap, blob, attributes, movedTo, twin, caution string }
}

var errCorrupt = errors.New("its list of files is damaged")

func encode[T any](items []*T, layout func(*codec, *T)) []byte {
	c := codec{data: make([]byte, 0, 96*len(items)+16)}
	number(&c, new(len(items)))
	for _, item := range items {
		layout(&c, item)
	}
	return binary.LittleEndian.AppendUint32(c.data, crc32.ChecksumIEEE(c.data))
}

func decode[T any](data []byte, layout func(*codec, *T)) ([]*T, error) {
	var items []*T
	err := decodeEach(data, layout, func(item *T) { items = append(items, new(*item)) })
	if err != nil {
		return nil, err
	}
	return items, nil
}

// decodeEach calls use with each item, which it must not keep.
func decodeEach[T any](data []byte, layout func(*codec, *T), use func(*T)) error {
	end := len(data) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return errCorrupt
	}
	c := codec{data: data[:end], reading: true}
	var count int
	number(&c, &count)
	if count < 0 || count > end {
		return errCorrupt
	}
	var item, empty T
	for range count {
		item = empty
		layout(&c, &item)
		if c.damaged {
			return errCorrupt
		}
		use(&item)
	}
	if len(c.data) > 0 {
		return errCorrupt
	}
	return nil
}

func (c *codec) node(n *node) {
	c.text(&n.path, &c.last.path)
	number(c, &n.kind)
	if n.kind == absent {
		return
	}
	number(c, &n.device)
	number(c, &n.number)
	number(c, &n.size)
	c.time(&n.mtime)
	c.time(&n.ctime)
	number(c, &n.user)
	number(c, &n.group)
	number(c, &n.mode)
	number(c, &n.names)
	c.flags(&n.racy, &n.listed, &n.sparse, &n.attributed)
	c.text(&n.gap, &c.last.gap)
	switch n.kind {
	case folder:
		if n.attributed {
			c.text(&n.attributes, &c.last.attributes)
		}
	case symlink:
		c.text(&n.target, &c.last.target)
	case regular:
		number(c, &n.storage)
		c.text(&n.blob, &c.last.blob)
		number(c, &n.offset)
		c.fixed(n.digest[:])
		c.text(&n.attributes, &c.last.attributes)
	}
}

func (c *codec) difference(d *difference) {
	var before, after node
	var remarks remarks
	if !c.reading {
		before, after = *d.before, *d.after
		before.path, after.path = d.path, d.path
		remarks = *d.remarks
	}
	c.node(&before)
	c.node(&after)
	c.text(&d.movedTo, &c.last.movedTo)
	c.text(&remarks.twinBefore, &c.last.twin)
	c.text(&remarks.twinAfter, &c.last.twin)
	c.text(&remarks.caution, &c.last.caution)
	c.flags(&d.incidental, &d.implied, &d.witness)
	if c.reading {
		d.path = before.path
		d.before, d.after = before.kept(), after.kept()
		d.setRemarks(remarks)
	}
}

// namedValue is an entry of a repository's state.
type namedValue struct{ name, value string }

func (c *codec) namedValue(entry *namedValue) {
	c.text(&entry.name, &c.last.path)
	c.text(&entry.value, &c.last.target)
}

func number[T ~int | ~int64 | ~uint8 | ~uint32 | ~uint64](c *codec, value *T) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*value))
	} else if read, size := binary.Varint(c.data); size > 0 {
		*value, c.data = T(read), c.data[size:]
	} else {
		c.damaged = true
	}
}

// time takes eight bytes, which is fewer than a varint would.
func (c *codec) time(value *int64) {
	var field [8]byte
	binary.LittleEndian.PutUint64(field[:], uint64(*value))
	c.fixed(field[:])
	if c.reading {
		*value = int64(binary.LittleEndian.Uint64(field[:]))
	}
}

func (c *codec) fixed(field []byte) {
	if c.reading {
		copy(field, c.take(len(field)))
	} else {
		c.data = append(c.data, field...)
	}
}

func (c *codec) flags(flags ...*bool) {
	var bits uint8
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	number(c, &bits)
	if c.reading {
		for i, flag := range flags {
			*flag = bits&(1<<i) != 0
		}
	}
}

func (c *codec) text(value, last *string) {
	shared := 0
	for shared < len(*value) && shared < len(*last) && (*value)[shared] == (*last)[shared] {
		shared++
	}
	rest := len(*value) - shared
	number(c, &shared)
	number(c, &rest)
	switch {
	case !c.reading:
		c.data = append(c.data, (*value)[shared:]...)
	case shared < 0 || shared > len(*last):
		c.damaged = true
	default:
		*value = (*last)[:shared] + string(c.take(rest))
	}
	*last = *value
}

func (c *codec) take(size int) (taken []byte) {
	if size < 0 || size > len(c.data) {
		c.damaged = true
		return nil
	}
	taken, c.data = c.data[:size], c.data[size:]
	return taken
}
