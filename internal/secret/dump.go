package secret

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// cellWidth is what od gives each character.
const cellWidth = 4

// dump decodes the rows of xxd, hexdump, od or tcpdump whose first offset follows that position.
func (d *decoder) dump(at int) {
	start := blank.skipBack(d.text, at+1)
	if byteAt(d.text, at) == 'x' && byteAt(d.text, at-1) == '0' {
		start = blank.skipBack(d.text, at-1)
	}
	d.rows(start, func(out []byte, line string) (data int, decoded []byte) {
		offset := extent{blank.skip(line, 0), alnum.skip(line, blank.skip(line, 0))}
		if offset.end-offset.start < 6 || !digit.at(line, offset.start) || !oneOf(byteAt(line, offset.end), ": ") {
			return 0, nil
		}
		return blank.skip(line, offset.end+1), appendRow(out, line[offset.end:])
	})
}

// cells decodes the rows of od -An -c, of which the first has a character at that position.
func (d *decoder) cells(at int) {
	before := lastOf(d.text[:at], 16*cellWidth)
	start := at - len(before) + strings.LastIndexByte(before, '\n') + 1
	d.rows(start, func(out []byte, line string) (data int, decoded []byte) {
		if len(line)%cellWidth != 0 {
			return 0, nil
		}
		for cell := 0; cell < len(line); cell += cellWidth {
			if line[cell] != ' ' || letter.has(line[cell+1]) {
				return 0, nil
			}
		}
		return blank.skip(line, 0), appendCells(out, line)
	})
}

// rows adds the lines from start on for as long as read gets bytes out of them. A row is one piece
// from the start of its data, so that a column of characters beside the numbers is masked with them.
func (d *decoder) rows(start int, read func(out []byte, line string) (data int, decoded []byte)) {
	if start < d.dumpsRead || (start > 0 && d.text[start-1] != '\n') {
		return
	}
	var row []byte
	next := start
	for line := range strings.Lines(d.text[start:]) {
		content := strings.TrimRight(line, "\r\n")
		var data int
		data, row = read(row[:0], content)
		if len(row) == 0 {
			break
		}
		d.emit(extent{next + data, next + max(data, blank.skipBack(content, len(content)))}, row...)
		next += len(line)
	}
	d.dumpsRead = max(next, start+1)
	if next > start {
		d.endRegion()
	}
}

// appendRow appends the bytes of a row, given without its offset.
func appendRow(out []byte, row string) []byte {
	row, isXxd := strings.CutPrefix(row, ":")
	if !isXxd && isInCells(row) {
		return appendCells(out, row)
	}
	var characters string
	if isXxd {
		row, characters, _ = strings.Cut(strings.TrimLeft(row, " "), "  ")
		characters = strings.TrimLeft(characters, " ")
	}
	for number := range strings.FieldsSeq(row) {
		word, err := hex.DecodeString(number)
		if octal, octalErr := strconv.ParseUint(number, 8, 16); len(number) == 6 && octalErr == nil && !isXxd {
			word = []byte{byte(octal >> 8), byte(octal)}
		} else if err != nil {
			break
		}
		if !isXxd { // the others print words as the processor reads them
			slices.Reverse(word)
		}
		out = append(out, word...)
	}
	// If the numbers are in bits or in another order, the characters beside them have to do.
	if shown, _, _ := strings.Cut(characters, "."); !bytes.Contains(out, []byte(shown)) {
		return append(out[:0], characters...)
	}
	return out
}

func appendCells(out []byte, row string) []byte {
	for cell := range slices.Chunk([]byte(row), cellWidth) {
		out = append(out, characterIn(strings.TrimLeft(string(cell), " ")))
	}
	return out
}

// isInCells reports whether a row begins with a character, its name or three octal digits, in four columns.
func isInCells(row string) bool {
	_, notHex := hex.DecodeString(strings.TrimSpace(upTo(row, 4)))
	return len(row) >= 4 && !visible.at(row, 4) && (notHex != nil || blank.all(row[:4]))
}

// characterIn reads a cell of od -c, -a or -b.
func characterIn(cell string) byte {
	if octal, err := strconv.ParseUint(cell, 8, 8); err == nil && len(cell) == 3 {
		return byte(octal)
	}
	switch {
	case cell == "" || cell == "sp":
		return ' '
	case len(cell) == 1:
		return cell[0]
	}
	return '\n'
}
