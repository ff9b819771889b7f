package files

import (
	"context"
	"strings"
	"unicode/utf8"

	"nacre/internal/base/plaintext"
	"nacre/internal/secret"
)

// A secret is often known only by what is around it: a name on the line above, the first line of a private
// key, the heading of a column. So nothing is cut out of a document and then masked. A document that is held
// is surveyed whole. In a larger one, the survey takes in reach bytes on each side of what is shown, and the
// first lines of its paragraph, where a table has its header.
const (
	reach       = 32 << 10
	headerBytes = 4 << 10
)

// view is a part of a document with its secrets found.
type view struct {
	text   string
	survey secret.Survey
	// shift is what to add to an index in text for the offset in the document.
	shift int64
	// serves is the part that has enough context.
	serves stretch
}

func (d *document) viewOf(ctx context.Context, masker *secret.Masker, wanted stretch) (*view, error) {
	if d.view != nil && d.view.serves.start <= wanted.start && wanted.end <= d.view.serves.end {
		return d.view, nil
	}
	if d.isHeld {
		d.view = &view{text: d.text, survey: masker.Survey(d.text), serves: stretch{0, d.size}}
		return d.view, nil
	}
	const spare = 8 << 10 // so that one view serves neighbouring lines
	serves := stretch{max(wanted.start-spare, 0), wanted.end + spare}
	start := max(serves.start-reach, 0)
	text, err := d.read(start, serves.end+reach)
	if err != nil {
		return nil, err
	}
	header := ""
	if start > 0 {
		partial := strings.IndexByte(text[:reach/2], '\n') + 1
		text = text[partial:]
		start += int64(partial)
		if header, err = d.headerAbove(ctx, start); err != nil {
			return nil, err
		}
	}
	text = header + text
	d.view = &view{text: text, survey: masker.Survey(text), shift: start - int64(len(header)), serves: serves}
	return d.view, nil
}

// headerAbove returns the first lines of the paragraph that offset is in.
func (d *document) headerAbove(ctx context.Context, offset int64) (string, error) {
	at, err := d.placeOf(ctx, offset)
	if err != nil {
		return "", err
	}
	header, err := d.read(at.paragraph, min(at.paragraph+headerBytes, offset))
	return header[:strings.LastIndexByte(header, '\n')+1], err
}

// piece is a line, or a part of a long one, as it may be sent. A secret of several lines makes one piece
// of them all.
type piece struct {
	// stretch includes the line end, and text does not.
	stretch
	text string
	// lineEnds is how many of them the stretch holds.
	lineEnds int
	// isMasked is set if a secret was taken out.
	isMasked             bool
	beginsLine, endsLine bool
}

// pieceAt returns the text from offset to the end of its line, or about most bytes of that.
func (d *document) pieceAt(ctx context.Context, masker *secret.Masker, offset int64, most int) (piece, error) {
	v, err := d.viewOf(ctx, masker, stretch{offset, min(offset+int64(most), d.size)})
	if err != nil {
		return piece{}, err
	}
	from := int(offset - v.shift)
	limit := v.runeStart(min(from+most, len(v.text)))
	start, end := v.survey.Widen(v.runeStart(from), v.lineEnd(from, limit))
	for end < limit && v.text[end] != '\n' { // a secret has led on to a later line
		start, end = v.survey.Widen(start, v.lineEnd(end, limit))
	}
	text := v.survey.Masked(start, end)
	found := piece{
		text:       plaintext.WithNULsNamed(strings.ToValidUTF8(strings.TrimSuffix(text, "\r"), "\ufffd")),
		isMasked:   text != v.text[start:end],
		beginsLine: start == 0 || v.text[start-1] == '\n',
		endsLine:   int64(end)+v.shift >= d.size,
	}
	if end < len(v.text) && v.text[end] == '\n' {
		found.endsLine = true
		end++
	}
	found.stretch = stretch{int64(start) + v.shift, int64(end) + v.shift}
	found.lineEnds = strings.Count(v.text[start:end], "\n")
	return found, nil
}

// lineEnd returns where the line at from ends, or limit if that comes first.
func (v *view) lineEnd(from, limit int) int {
	if length := strings.IndexByte(v.text[from:limit], '\n'); length >= 0 {
		return from + length
	}
	return limit
}

func (v *view) runeStart(index int) int {
	for at := index; at > index-utf8.UTFMax && at >= 0; at-- {
		if at == len(v.text) || utf8.RuneStart(v.text[at]) {
			return at
		}
	}
	return index
}

// clipped returns the text with a mark at each end where its line goes on.
func (p piece) clipped() string {
	text := p.text
	if !p.beginsLine {
		text = "…" + text
	}
	if !p.endsLine {
		text += "…"
	}
	return text
}
