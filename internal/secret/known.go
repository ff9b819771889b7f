package secret

import "strings"

// Any value of shortestKnown bytes holds a gram that starts at a multiple of stride in the text.
const (
	shortestKnown = 6
	gramLength    = 4
	stride        = shortestKnown - gramLength + 1
)

// knownSet finds any of many values in a text, at a cost that does not grow with their number.
// A bit filter of their first grams passes over nearly all of the text, and a radix tree decides.
type knownSet struct {
	values  []string
	longest int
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
	k.values, k.longest = append(k.values, value), max(k.longest, len(value))
	k.root.insert(value)
	k.initial[value[0]] = true
	unfiltered := k.values[len(k.values)-1:]
	if len(k.values)*2 > len(k.filter) {
		k.filter, unfiltered = make([]uint64, max(512, len(k.filter)*4)), k.values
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
	filter := k.filter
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
			n.initials, n.children = n.initials+rest[:1], append(n.children, &node{label: rest, complete: true})
			return
		}
		child, shared := n.children[at], 1
		for shared < min(len(rest), len(child.label)) && rest[shared] == child.label[shared] {
			shared++
		}
		if shared < len(child.label) {
			fork := &node{label: child.label[:shared], initials: child.label[shared : shared+1], children: []*node{child}}
			child.label = child.label[shared:]
			child, n.children[at] = fork, fork
		}
		n, rest = child, rest[shared:]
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
		if n = n.children[at]; !strings.HasPrefix(text[used:], n.label) {
			return length, strings.HasPrefix(n.label, text[used:])
		}
		if used += len(n.label); n.complete {
			length = used
		}
	}
	return length, len(n.children) > 0
}
