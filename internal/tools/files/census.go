package files

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// frequencies counts lines, and those that hold each term.
type frequencies struct {
	lines   int
	holding [mostTerms]int
}

func (f *frequencies) note(terms uint32, lines int) {
	f.lines += lines
	for terms &= alarming - 1; terms != 0; terms &= terms - 1 {
		f.holding[bits.TrailingZeros32(terms)] += lines
	}
}

func (f *frequencies) add(other frequencies) {
	f.lines += other.lines
	for i, count := range other.holding {
		f.holding[i] += count
	}
}

// weight is the sum of the terms' inverse frequencies, so that a rare one counts for most.
func (f *frequencies) weight(terms uint32) (sum float64) {
	for terms &= alarming - 1; terms != 0; terms &= terms - 1 {
		sum += math.Log(float64(f.lines+1) / float64(f.holding[bits.TrailingZeros32(terms)]+1))
	}
	return sum
}

// census folds the lines of a stretch into kinds, in bounded memory. A line is matched against the query
// only if its shape is new, so a log costs little more than its hashing.
type census struct {
	query query
	kinds kinds
	// spare counts, by their terms, the kinds that were let in once the table was full.
	spare map[uint32]int
	// left is the frequencies of the lines that were not let in.
	left frequencies
	err  error
}

const (
	// tableKinds is how many kinds fill a table, and mostSpare is how many more of each set of terms it takes.
	tableKinds = 10_000
	mostSpare  = 300
	// longestPassageLine is the length of the parts that a long line is judged in.
	longestPassageLine = 1000
)

func (c *census) take(lines string, at int64) {
	block := blocks.Get().(*[blockSize]byte)
	defer blocks.Put(block)
	lower := ""
	if len(c.query.figures) > 0 {
		lower = lowerASCII(block[:], lines)
	}
	isInBlock := func(figure string) bool { return strings.Contains(lower, figure) }
	hasFigure := slices.ContainsFunc(c.query.figures, isInBlock)
	var buffer [longestPassageLine]byte
	for start, end := 0, 0; start < len(lines); start = end {
		end = start + partOfLine(lines[start:])
		line := lines[start:end]
		shape := shapeOf(line)
		if shape == 0 { // it has no word
			continue
		}
		found := single(hit{at + int64(start), len(line)})
		if hasFigure {
			found.terms = c.query.figuresIn(lower[start:end])
			shape += uint64(found.terms)
		}
		if known := c.kinds.byShape[shape]; known != nil {
			known.count++
			known.last = found.last
			continue
		}
		found.terms |= c.query.termsIn(buffer[:], line)
		// The first line of each block gets in, so that all of a long text has a chance to be seen.
		if len(c.kinds.inOrder) < tableKinds || start == 0 || c.spares(found.terms) {
			c.kinds.add(shape, found, math.MaxInt)
		} else {
			c.left.note(found.terms, 1)
		}
	}
}

// partOfLine returns the length of the first line of text, or of as much of it as is judged at a time.
func partOfLine(text string) int {
	part := text[:min(len(text), longestPassageLine)]
	if end := strings.IndexByte(part, '\n'); end >= 0 {
		return end + 1
	}
	if gap := strings.LastIndexAny(part, " ,"); gap > 0 && len(part) < len(text) {
		return gap + 1
	}
	return len(part)
}

func (c *census) spares(terms uint32) bool {
	isFull := len(c.kinds.inOrder) >= 3*tableKinds && c.spare[terms] >= 2
	if terms == 0 || c.spare[terms] >= mostSpare || isFull || len(c.spare) >= tableKinds {
		return false
	}
	c.spare[terms]++
	return true
}

// candidate is a passage that may be shown.
type candidate struct {
	kind
	file int
	// merit is what it is worth apart from the query's terms.
	merit float64
	// isLogLine is set if it is shown alone, and stands for the others of its kind.
	isLogLine bool
	// span, if it is not empty, is exactly what to show.
	span stretch
}

// candidates returns a document's kinds of line as they are in those stretches, with their frequencies.
func (d *document) candidates(ctx context.Context, q query, stretches []stretch) ([]candidate, frequencies, error) {
	parts := make([]census, len(stretches))
	inParallel(ctx, len(parts), func(i int) {
		part := &parts[i]
		part.query = q
		part.spare = map[uint32]int{}
		part.err = d.scan(ctx, stretches[i], part.take)
	})
	var (
		all     kinds
		counted frequencies
		fault   error
	)
	for i := range parts {
		all.join(&parts[i].kinds, math.MaxInt)
		counted.add(parts[i].left)
		fault = cmp.Or(fault, parts[i].err)
	}
	distinct := len(all.inOrder) + counted.lines
	for _, lines := range all.inOrder {
		counted.note(lines.terms, lines.count)
	}
	const leastLogLines = 50
	isLog := counted.lines >= leastLogLines && distinct*2 < counted.lines
	found := make([]candidate, len(all.inOrder))
	for i, lines := range all.inOrder {
		found[i] = candidate{kind: *lines, isLogLine: isLog, merit: meritOf(*lines, isLog, counted.lines)}
		found[i].merit += float64(all.shapes[i]>>11%1024) / 10_000 // so that equals are picked from all over
		if i > 0 && isLog && follows(found[i-1].kind, *lines) {    // as a stack trace does its error
			found[i].terms |= found[i-1].terms &^ heading
			found[i].merit = found[i-1].merit - 0.01
		}
	}
	return found, counted, cmp.Or(fault, context.Cause(ctx))
}

// follows reports whether a kind of line first comes just after an alarming one, and no more often.
func follows(earlier, later kind) bool {
	isNext := later.first.start == earlier.first.start+int64(earlier.first.length)
	return isNext && earlier.terms&alarming != 0 && later.terms&alarming == 0 && later.count <= earlier.count
}

func meritOf(lines kind, isLog bool, total int) (merit float64) {
	switch {
	case !isLog && lines.terms&heading != 0:
		return 1
	case !isLog:
		return 0
	case lines.terms&alarming != 0:
		merit = 2
	}
	// The commonest lines say what is usual, and the rarest what is not.
	if lines.count*50 >= total {
		return merit + 2.5
	}
	return merit + 1/float64(bits.Len(uint(lines.count)))
}
