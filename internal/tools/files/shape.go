package files

// The kinds of byte in a word.
const (
	letter = 1 << iota
	hexLetter
	digit
)

var wordBytes = func() (kinds [256]uint8) {
	for c := range kinds {
		switch lower := c | 0x20; {
		case c >= '0' && c <= '9':
			kinds[c] = digit
		case lower >= 'a' && lower <= 'f':
			kinds[c] = hexLetter
		case lower >= 'g' && lower <= 'z':
			kinds[c] = letter
		}
	}
	return kinds
}()

// shapeOf returns a hash that two lines of a log share if they differ only in times, counts and ids: that
// is, in words that have a digit or are hexadecimal. What may be HTTP's status for a failure is kept.
func shapeOf(line string) uint64 {
	const prime, leastHex = 1099511628211, 4
	var hash uint64
	for at := 0; at < len(line); at++ {
		if wordBytes[line[at]] == 0 {
			if line[at] > '~' {
				hash = (hash ^ uint64(line[at])) * prime
			}
			continue
		}
		var (
			start = at
			word  uint64
			kinds uint8
		)
		for ; at < len(line) && wordBytes[line[at]] != 0; at++ {
			kinds |= wordBytes[line[at]]
			word = word<<5 - word + uint64(line[at])
		}
		switch length := at - start; {
		case kinds == digit && length == 3 && isFailureStatus(line, start):
		case kinds&digit != 0, kinds == hexLetter && length >= leastHex:
			word = 1
		}
		hash = (hash ^ word) * prime
		if at < len(line) && line[at] > '~' {
			at--
		}
	}
	return hash
}

// isFailureStatus takes three digits for one if they are a common status, and no part of a time or an address.
func isFailureStatus(line string, at int) bool {
	switch line[at : at+3] {
	case "400", "401", "403", "404", "429", "500", "502", "503", "504":
		return at > 0 && line[at-1] != '.' && line[at-1] != ',' && line[at-1] != '/' && line[at-1] != '['
	}
	return false
}

// hit is a line, or a part of a long one.
type hit struct {
	// start is where to show it from, and length is how much of it there is.
	start  int64
	length int
}

// kind is the lines that have one shape.
type kind struct {
	first, last hit
	count       int
	// terms has a bit for each term of a query that the lines hold.
	terms uint32
}

func single(line hit) kind { return kind{first: line, last: line, count: 1} }

// kinds folds lines by their shapes.
type kinds struct {
	byShape map[uint64]*kind
	inOrder []*kind
	shapes  []uint64 // of inOrder
	// others counts the lines that there was no room for.
	others int
}

// add counts lines of a shape, unless it is new and there are most already.
func (k *kinds) add(shape uint64, lines kind, most int) {
	switch known := k.byShape[shape]; {
	case known != nil:
		known.count += lines.count
		known.last = lines.last
	case len(k.inOrder) >= most:
		k.others += lines.count
	default:
		if k.byShape == nil {
			k.byShape = map[uint64]*kind{}
		}
		k.byShape[shape] = new(lines)
		k.inOrder = append(k.inOrder, k.byShape[shape])
		k.shapes = append(k.shapes, shape)
	}
}

// join adds the lines of a later stretch.
func (k *kinds) join(later *kinds, most int) {
	for i, lines := range later.inOrder {
		k.add(later.shapes[i], *lines, most)
	}
	k.others += later.others
}
