package secret

import (
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// dump decodes the rows of xxd, hexdump or od that follow the line break at that position. A row is
// one piece, so that the column of characters beside the numbers is masked with them.
func (d *decoder) dump(lineBreakAt int) {
	start := lineBreakAt + 1
	if start < d.dumpsRead {
		return
	}
	var row []byte
	for line := range strings.Lines(d.text[start:]) {
		line = strings.TrimSuffix(line, "\n")
		offsetEnd := alnum.skip(line, 0)
		if offsetEnd < 6 || !oneOf(byteAt(line, offsetEnd), ": ") {
			break
		}
		row = appendRow(row[:0], line[offsetEnd:])
		if len(row) == 0 {
			break
		}
		d.emit(extent{start + blank.skip(line, offsetEnd+1), start + len(strings.TrimRight(line, " \r"))}, row...)
		start += len(line) + 1
		d.dumpsRead = start
	}
	if start > lineBreakAt+1 {
		d.endRegion()
	}
}

// appendRow appends the bytes of a row, given without its offset.
func appendRow(out []byte, row string) []byte {
	const cellWidth = 4
	row, isXxd := strings.CutPrefix(row, ":")
	if !isXxd && isInCells(row) {
		for cell := range slices.Chunk([]byte(strings.TrimRight(row, "\r")), cellWidth) {
			out = append(out, characterIn(strings.TrimLeft(string(cell), " ")))
		}
		return out
	}
	if isXxd {
		row, _, _ = strings.Cut(strings.TrimLeft(row, " "), "  ")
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
