package secret

import (
	"math/bits"
	"slices"
	"sort"
	"strings"
	"sync"
)

// A text is searched together with its layers. The first is all that is escaped or encoded in the
// text, decoded; the second is all that is still encoded in the first; and so on. What is found in
// a layer is traced back and masked where it stands in the text. So no rule knows of any encoding.
const (
	mostLayers = 5
	// barrier stands between the regions of a layer, so that none reads as part of the next.
	barrier = "\n\x00\n"
)

// layer is the decoded regions of the text above it.
type layer struct {
	text string
	// superseded are the regions above, in order, in which names and values are read here instead.
	superseded []extent
}

// piece says that the layer, from at to the next piece, was decoded from above[from:to]. Where
// the two are equally long they match byte for byte. Otherwise the piece cannot be divided.
type piece struct{ at, from, to int32 }

// layersOf returns text, and then its layers.
func layersOf(text string) []layer {
	const longestTraced = 1<<31 - 1
	layers := []layer{{text: text}}
	for len(layers) < mostLayers && len(text) < longestTraced/8 {
		d := decoder{text: text}
		d.decode()
		if len(d.out) == 0 {
			break
		}
		text = string(d.out)
		layers = append(layers, layer{text, d.superseded})
	}
	return layers
}

func isLayer(text string) bool { return strings.HasSuffix(text, barrier) }

// trace returns where the spans of the layer stand in the text above. It decodes that once more, to
// note the pieces, since most layers have nothing to trace.
func (l *layer) trace(spans []span, above string) []span {
	d := decoder{text: above, tracing: true}
	d.decode()
	var traced []span
	for _, s := range spans {
		if strings.Contains(l.text[s.start:s.end], barrier) {
			continue
		}
		start, end := d.source(s.start).start, d.source(s.end-1).end
		traced = append(traced, span{start: start, end: end, lead: start})
	}
	return traced
}

// source returns what the byte at that position was decoded from.
func (d *decoder) source(at int) extent {
	next := sort.Search(len(d.pieces), func(i int) bool { return int(d.pieces[i].at) > at })
	found := d.pieces[next-1] // and a barrier's piece always follows
	if d.pieces[next].at-found.at != found.to-found.from {
		return extent{int(found.from), int(found.to)}
	}
	start := int(found.from) + at - int(found.at)
	return extent{start, start + 1}
}

// supersedes reports whether a span above lies, with its name, in a region that is read here instead.
func (l *layer) supersedes(s span) bool {
	at := sort.Search(len(l.superseded), func(i int) bool { return l.superseded[i].end > s.start })
	return s.named && at < len(l.superseded) && l.superseded[at].start <= min(s.nameAt, s.start)
}

// decoder makes the layer of a text.
type decoder struct {
	text       string
	out        []byte
	superseded []extent
	tracing    bool // pieces is wanted
	pieces     []piece

	escapesRead, dumpsRead int
	// decoded has, at each position, the bit of every radix that has decoded a group from there.
	decoded []uint8
}

// emit adds the bytes that were decoded from a part of the text.
func (d *decoder) emit(from extent, decoded ...byte) {
	if d.tracing {
		d.pieces = append(doubled(d.pieces, 1), piece{int32(len(d.out)), int32(from.start), int32(from.end)})
	}
	d.out = append(d.out, decoded...)
}

// copy adds a part of the text as it is.
func (d *decoder) copy(from extent) {
	if from.end > from.start {
		d.emit(from)
		d.out = append(doubled(d.out, from.end-from.start), from.in(d.text)...)
	}
}

func (d *decoder) endRegion() { d.emit(extent{}, []byte(barrier)...) }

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
		{[]string{"&", "#aglq", "0123456789xmptu"}, (*decoder).entities},
		{slices.Repeat(textInBase64, 2), newRadix(0, base64Digits, base64Digits[:62]+"-_").decode},
		{append(textInBase32, base32Digits[4:16]), newRadix(1, base32Digits).decode},
		{slices.Repeat([]string{printable, hex}, 6), hexRadix(2, "").decode},
		{slices.Repeat([]string{printable, hex, " :,-"}, 4), hexRadix(3, " :,-").decode},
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

func (d *decoder) decode() {
	table, text := signs(), d.text
	at, state := table.next(text, 0, table.first&table.allowed['\n']) // a text begins a line
	for state != 0 {
		for ended := state & table.last; ended != 0; ended &= ended - 1 {
			found := &table.byLastBit[bits.TrailingZeros64(ended)]
			found.decode(d, at-len(found.positions))
		}
		if d.escapesRead > at { // what else is encoded there is for the next layer
			at = d.escapesRead
			state = 0
		}
		at, state = table.next(text, at, state)
	}
}
