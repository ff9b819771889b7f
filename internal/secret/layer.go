package secret

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"nacre/internal/base/worker"
)

// A text is searched together with its layers, which hold all that is escaped or encoded in it,
// decoded. A layer has layers of its own for what is still encoded there. What is found in a layer is
// traced back and masked where it stands in the text. So no rule knows of any encoding.
const (
	deepestLayer = 4
	// barrier stands between the regions of a layer, so that none reads as part of the next.
	barrier = "\n\x00\n"
	// layerSize is the length at which a layer is ended and another begun. Tracing a secret decodes
	// its layer again, so this bounds the cost of that.
	layerSize = 16 << 10
)

// layer is a text, or some decoded regions of the text above it.
type layer struct {
	text string
	// from is where the decoder of the text above stood when it began this layer.
	from  cursor
	below []layer
	// superseded are the regions, in order, whose names and values are read in a layer below instead.
	superseded []extent
	// patches are the regions, in order, that only look like text.
	patches []extent
	// found is what the rules have found in text.
	found []span
}

func isLayer(text string) bool { return strings.HasSuffix(text, barrier) }

// read gives a text its layers and, with applyRules, finds the secrets in each. The parts of a long text are
// scanned beside each other and the rest, since none needs another.
func (l *layer) read(applyRules bool) {
	const longText, parts = 256 << 10, 4
	var (
		own  [parts][]span
		scan worker.Group
	)
	if applyRules && len(l.text) > longText {
		var part extent
		for i := range parts {
			part = extent{part.end, lineEnd(l.text, len(l.text)*(i+1)/parts)}
			if taken := part; taken.end > taken.start {
				scan.Go(func() { own[i] = scanPart(l.text, taken) })
			}
		}
	} else if applyRules {
		own[0] = scanText(l.text)
	}
	l.decodeBelow(deepestLayer)
	for below := range l.all() {
		if applyRules && below != l {
			below.keep(scanText(below.text))
		}
	}
	scan.Wait()
	l.keep(slices.Concat(own[:]...))
}

// decodeBelow gives l its layers, to that depth.
func (l *layer) decodeBelow(depth int) {
	if depth == 0 {
		return
	}
	l.patches = binaryPatches(l.text)
	d := decoder{text: l.text, cursor: startOfText(), patches: l.patches}
	for d.at < len(l.text) {
		from := d.cursor
		d.decodeLayer()
		if len(d.out) > 0 {
			decoded := layer{text: string(d.out), from: from}
			decoded.decodeBelow(depth - 1)
			l.below = append(l.below, decoded)
		}
	}
	l.superseded = d.superseded
}

// all yields l and every layer under it.
func (l *layer) all() iter.Seq[*layer] {
	return func(yield func(*layer) bool) {
		queue := []*layer{l}
		for at := 0; at < len(queue) && yield(queue[at]); at++ {
			for i := range queue[at].below {
				queue = append(queue, &queue[at].below[i])
			}
		}
	}
}

// keep notes those of the rules' findings that are not left to a layer below.
func (l *layer) keep(found []span) {
	l.found = slices.DeleteFunc(found, func(s span) bool {
		isReadBelow := s.named && covers(l.superseded, min(s.nameAt, s.start), s.start)
		return isReadBelow || covers(l.patches, s.start, s.start)
	})
}

// covers reports whether one of the regions, which are in order, has both positions.
func covers(regions []extent, first, last int) bool {
	at := sort.Search(len(regions), func(i int) bool { return regions[i].end > last })
	return at < len(regions) && regions[at].start <= first
}

// trace returns where the spans of a layer below stand in l. It decodes that layer once more, to note
// its pieces, since most layers have nothing to trace. d is only lent for its buffers.
func (l *layer) trace(below *layer, spans []span, d *decoder) []span {
	*d = decoder{text: l.text, cursor: below.from, patches: l.patches, tracing: true, out: d.out, pieces: d.pieces[:0]}
	d.decodeLayer()
	var traced []span
	for _, s := range spans {
		first, last := s.start, s.end-1
		for first <= last && isInBarrier(below.text, first) {
			first++
		}
		for first <= last && isInBarrier(below.text, last) {
			last--
		}
		if first > last || strings.Contains(below.text[s.start:s.end], barrier) {
			continue
		}
		start, end := d.source(first).start, d.source(last).end
		traced = append(traced, span{start: start, end: end, lead: start})
	}
	return traced
}

// isInBarrier reports whether a layer's byte was decoded from nothing. A value that begins or ends with a line
// break can match one of those.
func isInBarrier(text string, at int) bool {
	reach := len(barrier) - 1
	return strings.Contains(text[max(at-reach, 0):min(at+reach+1, len(text))], barrier)
}
