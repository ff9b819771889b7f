// Package docx turns a Word document into text that keeps its meaning. It follows ECMA-376 part 1:
// section 17 for the document, and section 22.1 for its equations.
package docx

import (
	"archive/zip"
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	"nacre/internal/base/amount"
)

// ErrNotDOCX is the error for data that is some other archive, or none.
var ErrNotDOCX = errors.New("it is not a DOCX")

// Document is what could be read of a DOCX.
type Document struct {
	// Text is empty if the document has nothing to read.
	Text string
	// Unread counts what is not text, as in "2 pictures and 1 chart". Text marks the place of each.
	Unread string
}

// Read returns the document in data. It stops early once the text is over mostBytes.
func Read(data []byte, mostBytes int) (Document, error) {
	files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return Document{}, ErrNotDOCX
	}
	archive := &archive{files: files}
	mains := archive.related("", "officeDocument", "word/document*.xml")
	if len(mains) == 0 || !strings.HasPrefix(mains[0], "word/") { // a workbook has one too
		return Document{}, ErrNotDOCX
	}
	main := mains[0]
	r := &reader{
		archive: archive, out: output{mostBytes: mostBytes},
		references: map[noteKey]*reference{}, noteCounts: map[string]int{}, unread: map[string]int{},
	}
	r.styles = readStyles(archive.parse(archive.single(main, "styles")))
	r.lists = readLists(archive.parse(archive.single(main, "numbering")), r.styles)

	r.margins(main, "header")
	r.walk(r.open(main), format{})
	for _, kind := range []string{"footnote", "endnote", "comment"} {
		r.notes(r.open(archive.single(main, kind+"s")), kind)
	}
	r.margins(main, "footer")
	isEmpty := !r.out.hasContent && !r.out.isFull()
	if archive.err != nil || isEmpty {
		return Document{}, archive.err
	}
	var unread []string
	for _, kind := range slices.Sorted(maps.Keys(r.unread)) {
		unread = append(unread, amount.Of(r.unread[kind], kind))
	}
	return Document{Text: r.out.String(), Unread: amount.List(unread, len(unread))}, nil
}

// reader walks the parts of one document.
type reader struct {
	archive *archive
	styles  styles
	lists   lists
	out     output

	links      map[string]relationship // of the current part
	fields     []*field                // those that have begun and not ended, outermost first
	references map[noteKey]*reference
	noteCounts map[string]int // by kind
	unread     map[string]int // by kind
}

// open returns a part, and makes it the one in which links are looked up.
func (r *reader) open(name string) *element {
	r.fields = nil
	r.links = r.archive.relationships(name)
	return r.archive.parse(name)
}

// margins writes each different header, or each different footer.
func (r *reader) margins(main, kind string) {
	seen := map[string]bool{"": true}
	for _, name := range r.archive.related(main, kind, "word/"+kind+"*.xml") {
		part := r.open(name)
		text := r.out.capture(func() { r.walk(part, format{}) })
		if !seen[text] {
			r.out.mark("[" + kind + ": " + text + "]\n")
		}
		seen[text] = true
	}
}

// walk writes what is inside parent. An element that it does not know is taken for a mere container.
func (r *reader) walk(parent *element, f format) {
	for e := range parent.all("") {
		if r.out.isFull() {
			return
		}
		switch e.name {
		case "p":
			r.paragraph(e, f)
		case "r":
			r.walk(e, r.styles.formatOf(e.child("rPr"), f))
		case "t", "delText":
			r.text(inFont(f.font, e.text), f)
		case "sym":
			r.text(symbol(e.attribute("font"), hexRune(e.attribute("char"))), f)
		case "symEx": // an emoji
			r.text(string(hexRune(e.attribute("char"))), f)
		case "tab", "ptab":
			r.text("\t", f.unscripted())
		case "noBreakHyphen":
			r.text("-", f)
		case "br", "cr":
			r.out.endLine()
		case "ins", "del", "moveTo", "moveFrom":
			r.walk(e, f.changed(e))
		case "rt": // a pronunciation
			r.text("("+r.out.capture(func() { r.walk(e, format{}) })+")", f)
		case "oMath":
			r.text(linear(e), f.unscripted())
		case "oMathPara":
			r.text(joined(e, "oMath", "\n", linear), f.unscripted())
		case "tbl":
			r.table(e, f)
		case "hyperlink":
			r.link(e, f)
		case "fldSimple":
			r.simpleField(e, f)
		case "fldChar":
			r.fieldMark(e, f)
		case "instrText", "delInstrText":
			r.instruct(e.text)
		case "sdt":
			r.control(e, f)
		case "footnoteReference", "endnoteReference", "commentReference", "commentRangeStart", "commentRangeEnd":
			r.refer(e)
		case "drawing", "pict", "object", "altChunk":
			r.graphic(e, f)
		case "AlternateContent": // the same thing twice, for newer and older programs
			r.walk(e.child(""), f)
		default:
			if !strings.HasSuffix(e.name, "Pr") { // properties have tabs and changes of their own
				r.walk(e, f)
			}
		}
	}
}

func (r *reader) paragraph(p *element, f format) {
	properties := r.styles.ofParagraph(p.child("pPr"))
	marks := p.child("pPr").child("rPr")
	removed := marks.child("del") != nil || marks.child("moveFrom") != nil
	if properties.heading > 0 {
		r.out.mark(strings.Repeat("#", properties.heading) + " ")
	}
	if !removed { // the numbers are those that the document will have once its changes are accepted
		indent, label := r.lists.next(properties)
		if properties.heading > 0 {
			indent = ""
		}
		r.out.mark(indent + label)
	}
	f.appearance = properties.appearance
	r.walk(p, f)
	r.endInstructions()
	r.out.endLine()
}

// table writes a line for each row, in which every column has its place.
func (r *reader) table(table *element, f format) {
	const mostColumns = 64
	pad := func(columns int) { r.out.mark(strings.Repeat("|  ", min(max(columns, 0), mostColumns))) }
	for row := range table.within("tr") {
		rowFormat := f.changed(row.child("trPr").child("ins")).changed(row.child("trPr").child("del"))
		pad(row.child("trPr").number("gridBefore"))
		for cell := range row.within("tc") {
			properties := cell.child("tcPr")
			text := r.out.capture(func() { r.walk(cell, rowFormat) })
			if merge := properties.child("vMerge"); merge != nil && merge.attribute("val") != "restart" && text == "" {
				text = "[as above]"
			}
			r.out.mark("| " + strings.ReplaceAll(text, "|", `\|`) + " ")
			pad(properties.number("gridSpan") - 1)
		}
		r.out.mark("|")
		r.out.endLine()
	}
	r.out.endLine()
}
