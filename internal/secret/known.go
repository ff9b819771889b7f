package secret

import (
	"cmp"
	"math/bits"
	"strings"
)

const (
	shortestKnown = 6
	gramLength    = 4
	// A set of up to fewValues may have a stride of up to longestStride. More would need a large filter.
	fewValues, longestStride = 256, 16
)

// knownSet finds any of many values in a text, at a cost that does not grow with their number.
// A bit filter of their first grams passes over nearly all of the text, and a radix tree decides.
type knownSet struct {
	values  []string
	longest int
	// stride is how far apart the text is probed. Any value has a gram that starts at a multiple of it.
	stride  int
	filter  []uint64 // its length is a power of two
	root    node
	initial [256]bool // whether a value begins with that byte
}

type node struct {
	label    string
	initials string // the first byte of each child's label
	children []*node
	complete bool
}

// add takes a value that is not in the set yet, of at least shortestKnown bytes.
func (k *knownSet) add(value string) {
	k.values = append(k.values, value)
	k.longest = max(k.longest, len(value))
	k.root.insert(value)
	k.initial[value[0]] = true

	stride := min(cmp.Or(k.stride, longestStride), len(value)-gramLength+1)
	if len(k.values) > fewValues {
		stride = shortestKnown - gramLength + 1
	}
	unfiltered := k.values[len(k.values)-1:]
	if stride != k.stride || len(k.values)*2 > len(k.filter) {
		k.stride = stride
		k.filter = make([]uint64, max(1024, 4<<bits.Len(uint(len(k.values)))))
		unfiltered = k.values
	}
	for _, value := range unfiltered {
		for offset := range stride {
			word, bit := slot(k.filter, value[offset:offset+gramLength])
			*word |= bit
		}
	}
}

func slot(filter []uint64, gram string) (word *uint64, bit uint64) {
	_ = gram[3]
	hash := uint64(uint32(gram[0])|uint32(gram[1])<<8|uint32(gram[2])<<16|uint32(gram[3])<<24) * 0x9e3779b97f4a7c15
	return &filter[int(hash>>33)&(len(filter)-1)], 1 << (hash >> 58)
}

// find appends the leftmost, longest values in text[from:].
func (k *knownSet) find(spans []span, text string, from int) []span {
	filter, stride := k.filter, k.stride
	if filter == nil {
		return spans
	}
	for probe := from; probe+gramLength <= len(text); probe += stride {
		if word, bit := slot(filter, text[probe:probe+gramLength]); *word&bit == 0 {
			continue
		}
		for start := max(from, probe-stride+1); start <= probe; start++ {
			if length, _ := k.root.match(text[start:]); length > 0 {
				spans = append(spans, span{lead: start, start: start, end: start + length})
				from = start + length
				probe = from - stride
				break
			}
		}
	}
	return spans
}

// unfinished returns where the longest ending of text[from:] that may grow into a value starts, or len(text).
func (k *knownSet) unfinished(text string, from int) int {
	for at := max(from, len(text)-k.longest); at < len(text); at++ {
		if !k.initial[text[at]] {
			continue
		}
		if _, growing := k.root.match(text[at:]); growing {
			return at
		}
	}
	return len(text)
}

func (n *node) insert(rest string) {
	for rest != "" {
		at := strings.IndexByte(n.initials, rest[0])
		if at < 0 {
			n.initials += rest[:1]
			n.children = append(n.children, &node{label: rest, complete: true})
			return
		}
		child, shared := n.children[at], 1
		for shared < min(len(rest), len(child.label)) && rest[shared] == child.label[shared] {
			shared++
		}
		if shared < len(child.label) {
			fork := &node{label: child.label[:shared], children: []*node{child}}
			child.label = child.label[shared:]
			fork.initials = child.label[:1]
			n.children[at] = fork
		}
		n = n.children[at]
		rest = rest[shared:]
	}
	n.complete = true
}

// match returns the length of the longest value that text begins with, and whether all of text is
// the beginning of a longer one.
func (n *node) match(text string) (length int, growing bool) {
	for used := 0; used < len(text); {
		at := strings.IndexByte(n.initials, text[used])
		if at < 0 {
			return length, false
		}
		n = n.children[at]
		if !strings.HasPrefix(text[used:], n.label) {
			return length, strings.HasPrefix(n.label, text[used:])
		}
		used += len(n.label)
		if n.complete {
			length = used
		}
	}
	return length, len(n.children) > 0
}
