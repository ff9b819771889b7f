package secret

import (
	"math/bits"
	"slices"
	"sort"
	"sync"
)

// decoder makes the layers of a text.
type decoder struct {
	cursor
	text       string
	patches    []extent // are passed over
	out        []byte   // the layer so far
	superseded []extent
	groups     groupMarks
	tracing    bool // pieces is wanted
	pieces     []piece
}

// cursor is all that a decoder carries from one layer to the next.
type cursor struct {
	at    int
	state uint64 // of the search for signs
	// Each of these is how far one kind of encoding has been read.
	escapesRead, dumpsRead, revisionsRead int
}

// startOfText is the cursor after a line break, since a text begins a line.
func startOfText() cursor { return cursor{state: signs().first & signs().allowed['\n']} }

// piece says that the layer, from at to the next piece, was decoded from a part of the text. Where
// the two are equally long they match byte for byte. Otherwise the piece cannot be divided.
type piece struct {
	at   int
	from extent
}

// decodeLayer puts the next layer in d.out. It is empty if nothing more is encoded.
func (d *decoder) decodeLayer() {
	table := signs()
	d.out = d.out[:0]
	for d.at < len(d.text) && (len(d.out) < layerSize || d.groups.reach(d.at)) {
		d.at, d.state = table.next(d.text, d.at, d.state)
		if len(d.patches) > 0 && covers(d.patches, d.at, d.at) {
			continue
		}
		for ended := d.state & table.last; ended != 0; ended &= ended - 1 {
			found := &table.byLastBit[bits.TrailingZeros64(ended)]
			found.decode(d, d.at-len(found.positions))
		}
		if d.escapesRead > d.at { // what else is encoded there is for a deeper layer
			d.at = d.escapesRead
			d.state = 0
		}
	}
}

// emit adds the bytes that were decoded from a part of the text.
func (d *decoder) emit(from extent, decoded ...byte) {
	d.notePiece(len(d.out), from)
	d.out = append(doubled(d.out, len(decoded)), decoded...)
}

// copy adds a part of the text as it is.
func (d *decoder) copy(from extent) {
	d.notePiece(len(d.out), from)
	d.out = append(d.out, from.in(d.text)...)
}

func (d *decoder) notePiece(at int, from extent) {
	if d.tracing {
		d.pieces = append(doubled(d.pieces, 1), piece{at, from})
	}
}

func (d *decoder) endRegion() { d.emit(extent{}, []byte(barrier)...) }

// source returns the part of the text from which the layer's byte at that position was decoded.
func (d *decoder) source(at int) extent {
	next := sort.Search(len(d.pieces), func(i int) bool { return d.pieces[i].at > at })
	found := d.pieces[next-1] // and a barrier's piece always follows
	if d.pieces[next].at-found.at != found.from.end-found.from.start {
		return found.from
	}
	start := found.from.start + at - found.at
	return extent{start, start + 1}
}

// longestSign is at least the number of positions in any sign.
const longestSign = 16

// sign is how an encoding gives itself away: the bytes that may stand at each of a few positions.
type sign struct {
	positions []string
	decode    func(d *decoder, at int)
}

// signTable looks for all signs at once, by the shift-and method. Each position of each sign has one
// bit, and all 64 are taken.
type signTable struct {
	allowed     [256]uint64
	first, last uint64
	byLastBit   [64]sign
}

var signs = sync.OnceValue(func() *signTable {
	const hex, printable = "0123456789abcdefABCDEF", "234567"
	// These are the base64 digits with which three bytes of ASCII text can be written.
	textInBase64 := []string{
		"CD" + base64Digits[8:32], "ACDEFGHQSTUVWXgijklmnwyz0123", "ABEFIJMNQRUVYZcdghklopstwx014589",
		base64Digits + "-_",
	}
	textInBase32 := slices.Concat([]string{base32Digits[4:16]}, slices.Repeat([]string{base32Digits}, 7))
	table, bit := new(signTable), 0
	for _, s := range []sign{
		{[]string{`\`}, (*decoder).backslashes},
		{[]string{"%", "0234567CDEcde", hex}, (*decoder).percents},
		{[]string{"&", "#aglq"}, (*decoder).entities},
		{[]string{"[~", "dhim~", "eino "}, (*decoder).revisions},
		{slices.Repeat(textInBase64, 2), newRadix(0, base64Digits, base64Digits[:62]+"-_").decode},
		{append(textInBase32, base32Digits[4:16]), newRadix(1, base32Digits).decode},
		{slices.Repeat([]string{printable, hex}, 6)[:11], hexRadix(2, "").decode},
		{slices.Repeat([]string{printable, hex, " :,-"}, 4)[:11], hexRadix(3, " :,-").decode},
		{[]string{printable, hex, ",", " ", "0", "x"}, hexRadix(4, " ,0x").decode},
		{[]string{"\n \tx", "0", "0", hex, hex}, (*decoder).dump},
		{[]string{alnumBytes, " ", " ", " ", alnumBytes}, (*decoder).cells},
	} {
		table.first |= 1 << bit
		for _, allowed := range s.positions {
			for _, c := range []byte(allowed) {
				table.allowed[c] |= 1 << bit
			}
			bit++
		}
		table.last |= 1 << (bit - 1)
		table.byLastBit[bit-1] = s
	}
	return table
})

// next reads on from at until a sign ends, and returns the position after it with the new state.
func (t *signTable) next(text string, at int, state uint64) (int, uint64) {
	first, last := t.first, t.last
	state &^= last // so that nothing is carried into a first bit, and one instruction can shift and add
	for ; at >= 0 && at < len(text); at++ {
		state = (state*2 + first) & t.allowed[text[at]]
		if state&last != 0 {
			return at + 1, state
		}
	}
	return at, 0
}
