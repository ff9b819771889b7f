package lineedit

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const tab = "    "

// Row is the part of the text that is on one row of the screen.
type Row struct{ Start, End int }

// Rows wraps the text between words, leaving each row a column for the cursor. It also returns
// where the cursor is.
func (e *Editor) Rows() (rows []Row, cursorRow, cursorColumn int) {
	var start, width, afterSpace int
	for at := 0; at < len(e.text); {
		length, columns := e.character(at)
		switch {
		case e.text[at] == '\n':
			rows = append(rows, Row{start, at})
			start, width = at+1, 0
		case width+columns >= e.Width && at > start:
			if afterSpace > start {
				at = afterSpace
			}
			rows = append(rows, Row{start, at})
			start, width = at, 0
			continue
		default:
			width += columns
			if e.text[at] == ' ' || columns > 1 {
				afterSpace = at + length
			}
		}
		at += length
	}
	rows = append(rows, Row{start, len(e.text)})
	byStart := func(row Row, cursor int) int { return row.Start - cursor }
	cursorRow, starts := slices.BinarySearchFunc(rows, e.cursor, byStart)
	if !starts {
		cursorRow--
	}
	return rows, cursorRow, ansi.StringWidth(e.Shown(Row{rows[cursorRow].Start, e.cursor}))
}

// Shown returns a row's text as it is to be drawn.
func (e *Editor) Shown(row Row) string {
	return strings.ReplaceAll(e.text[row.Start:row.End], "\t", tab)
}

func (e *Editor) character(at int) (length, columns int) {
	switch {
	case e.text[at] == '\t':
		return 1, len(tab)
	case e.text[at] < utf8.RuneSelf && (at+1 == len(e.text) || e.text[at+1] < utf8.RuneSelf):
		return 1, 1
	}
	character, columns := ansi.FirstGraphemeCluster(e.text[at:], ansi.GraphemeWidth)
	return len(character), columns
}

// vertical moves a row up or down, or beyond the text into the history. It stays in the history
// until a recalled line is changed or moved about in, so that a tall one is passed in one step.
func (e *Editor) vertical(step int) {
	rows, row, column := e.Rows()
	row += step
	if row < 0 || row >= len(rows) || e.recall.untouched(e.buffer) {
		e.browse(step)
		return
	}
	e.cursor = rows[row].Start
	for e.cursor < rows[row].End {
		length, columns := e.character(e.cursor)
		wraps := row+1 < len(rows) && e.cursor+length == rows[row+1].Start
		column -= columns
		if column < 0 || wraps {
			break
		}
		e.cursor += length
	}
}
