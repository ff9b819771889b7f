package secret

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"
)

const (
	base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	base32Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
)

// radix is base64, base32 or hex, which all write a group of bytes as a group of digits. Only what
// decodes to text is kept, outward from a sign, so a hash or a picture costs little.
type radix struct {
	bit       uint8      // in groupMarks
	values    [256]uint8 // of each digit, plus one
	digitBits int
	groupSize int
	// separators may stand between digits. Without any, only a line break with its indentation may.
	separators string
}

func newRadix(number int, alphabets ...string) *radix {
	r := &radix{bit: 1 << number, digitBits: bits.Len(uint(len(alphabets[0]) - 1)), groupSize: 1}
	for r.groupSize*r.digitBits%8 != 0 {
		r.groupSize++
	}
	for _, alphabet := range alphabets {
		for value, c := range []byte(alphabet) {
			r.values[c] = uint8(value + 1)
		}
	}
	return r
}

func hexRadix(number int, separators string) *radix {
	r := newRadix(number, hexDigits, strings.ToUpper(hexDigits))
	r.separators = separators
	return r
}

func (r *radix) isDigit(text string, at int) bool {
	c := byteAt(text, at)
	beginsPrefix := r.separators != "" && c == '0' && byteAt(text, at+1) == 'x'
	return r.values[c] != 0 && !beginsPrefix
}

// neighbour returns the position of the digit after or before the one at that position, or -1.
func (r *radix) neighbour(text string, at, step int) int {
	const longestGap = 40
	next := at + step
	if r.isDigit(text, next) {
		return next
	}
	for !r.isDigit(text, next) {
		if c := byteAt(text, next); (next-at)*step > longestGap || (!space.has(c) && !oneOf(c, r.separators)) {
			return -1
		}
		next += step
	}
	if r.separators != "" || r.isWrapped(text, min(at, next)+1, max(at, next)) {
		return next
	}
	return -1
}

// isWrapped reports whether a gap is one line break, after a line that is long or nothing but digits.
func (r *radix) isWrapped(text string, gapStart, gapEnd int) bool {
	const longLine = 40
	start := gapStart
	for gapStart-start < longLine && r.isDigit(text, start-1) {
		start--
	}
	indentation := blank.skipBack(text, start)
	isFull := gapStart-start == longLine || indentation == 0 || text[indentation-1] == '\n'
	return isFull && lineBreak.has(text[gapStart]) && strings.Count(text[gapStart:gapEnd], "\n") == 1
}

// group is the bytes that some digits stand for.
type group struct {
	extent
	bytes  [8]byte
	length int
	next   int // the first digit of the following group, or -1
}

// read makes g the group that begins at start. A group that was returned would have to be copied, at twice the cost.
func (r *radix) read(g *group, text string, start int) {
	var value uint64
	digits := 0
	end, next := start, start
	for ; digits < r.groupSize && next >= 0; digits++ {
		value = value<<r.digitBits | uint64(r.values[text[next]]-1)
		end = next + 1
		if r.separators == "" && r.values[byteAt(text, end)] != 0 { // which spares most digits a call
			next = end
		} else {
			next = r.neighbour(text, next, 1)
		}
	}
	if digits < r.groupSize {
		end = skipAny(text, end, "=")
	}
	g.extent, g.next = extent{start, end}, next
	g.length = digits * r.digitBits / 8
	binary.BigEndian.PutUint64(g.bytes[:], value<<(64-digits*r.digitBits))
}

// isText reports whether the bytes could be a part of UTF-8 text without control characters.
func (g *group) isText() bool {
	for i, c := range g.bytes[:g.length] {
		if isControl(c) || c > 0xf4 {
			return false
		}
		if i == 0 {
			continue
		}
		previous, continues := g.bytes[i-1], !utf8.RuneStart(c)
		mustContinue := previous >= 0xc0
		if (continues && previous < utf8.RuneSelf) || (mustContinue && !continues) {
			return false
		}
	}
	return true
}

func isControl(c byte) bool { return c < ' ' && !space.has(c) }

// firstGroup goes back from a group to where the text begins. That may be in a group that is not all text.
func (r *radix) firstGroup(text string, start int) int {
	for {
		earlier := start
		for range r.groupSize {
			earlier = r.neighbour(text, earlier, -1)
			if earlier < 0 {
				return start
			}
		}
		start = earlier
		var g group
		r.read(&g, text, start)
		if !g.isText() {
			return start
		}
	}
}

// beginsText reports whether the groups from that position on give six bytes of printable ASCII, or
// end before that. The sign is looser, and lets through much of a hash.
func (r *radix) beginsText(text string, at int) bool {
	for length := 0; length < shortestKnown && at >= 0; {
		var g group
		r.read(&g, text, at)
		for _, c := range g.bytes[:g.length] {
			if c > '~' || isControl(c) {
				return false
			}
		}
		length += max(g.length, 1)
		at = g.next
	}
	return true
}

// inFraction reports whether that position is in the decimals of a number, which may read as hex.
func inFraction(text string, at int) bool {
	const mostDecimals = 24
	before := lastOf(text[:at], mostDecimals)
	return digit.all(upTo(text[at:], 12)) && byteAt(before, digit.skipBack(before, len(before))-1) == '.'
}

// decode adds the text of which a group begins at that position.
func (r *radix) decode(d *decoder, at int) {
	if d.groups.has(at, r.bit) || inFraction(d.text, at) || !r.beginsText(d.text, at) {
		return
	}
	d.groups.forgetBefore(at)
	for next := r.firstGroup(d.text, at); next >= 0; {
		var g group
		r.read(&g, d.text, next)
		d.groups.mark(g.start, r.bit)
		if g.length > 0 {
			d.emit(g.extent, g.bytes[:g.length]...)
		}
		if g.start > at && !g.isText() {
			break
		}
		next = g.next
	}
	d.endRegion()
}

// groupMarks has, at each position, the bit of every radix that has decoded a group from there. Signs
// are met in order, so it keeps only the stretch that is being read.
type groupMarks struct {
	start int
	bits  []uint8
}

func (m *groupMarks) has(at int, bit uint8) bool {
	return at >= m.start && at < m.start+len(m.bits) && m.bits[at-m.start]&bit != 0
}

func (m *groupMarks) mark(at int, bit uint8) {
	if lacking := at + 1 - m.start - len(m.bits); lacking > 0 {
		m.bits = append(doubled(m.bits, lacking), make([]uint8, lacking)...)
	}
	if at >= m.start {
		m.bits[at-m.start] |= bit
	}
}

// reach reports whether a sign that ends at that position or later may begin on a mark.
func (m *groupMarks) reach(at int) bool { return at-longestSign < m.start+len(m.bits) }

// forgetBefore begins a new stretch, if no sign from that position on can meet the marks.
func (m *groupMarks) forgetBefore(at int) {
	if !m.reach(at) {
		m.start = at - longestSign
		m.bits = m.bits[:0]
	}
}
