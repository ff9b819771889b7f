package secret

import (
	"slices"
	"strings"
)

const (
	longestRow = 4 << 10
	// aligned is the delimiter of columns that are lined up with spaces.
	aligned = "  "
)

// delimiters are in order of precedence, since a cell may hold a later one.
var delimiters = [...]string{"│", "┃", "|", "\t", aligned, ",", ";"}

// row is a line that is cut into cells.
type row struct {
	line
	delimiter string
	cells     []extent
}

// rowOf cuts a line at a delimiter, except inside a quoted cell.
func rowOf(text string, l line, delimiter string) row {
	r := row{line: l, delimiter: delimiter}
	text = text[:l.end]
	for at := l.start; at <= len(text); {
		if delimiter == aligned {
			at = blank.skip(text, at)
		}
		from := at
		if inside, isQuoted := quotedValue(text, skipAny(text, at, " ")); isQuoted {
			from = inside.end + 1
			for strings.HasPrefix(text[from:], `"`) { // a quote is doubled inside a cell
				from += 1 + strings.IndexByte(text[from+1:], '"') + 1
			}
		}
		length := strings.Index(text[from:], delimiter)
		if length < 0 {
			length = len(text) - from
		}
		r.cells = append(r.cells, extent{at, from + length}.trimmed(text).unquoted(text))
		at = from + length + len(delimiter)
	}
	return r
}

// delimiterOf returns what parts the cells of a line, if it could be a row.
func delimiterOf(text string, l line) (delimiter string, isRow bool) {
	content := strings.TrimSpace(l.in(text))
	for _, delimiter := range delimiters {
		if strings.Contains(content, delimiter) {
			return delimiter, true
		}
	}
	next, exists := nextFilled(text, l) // psql rules off even a single column
	return "|", exists && blank.at(text, l.start) && isRule(next.in(text))
}

// isRule reports whether a line only divides the rows of a table.
func isRule(line string) bool {
	return strings.ContainsAny(line, "-=─━═") && classesIn(line)&alnum == 0
}

// isHeading reports whether a cell could name a column.
func isHeading(cell string) bool {
	for _, c := range []byte(cell) {
		if !(nameChars | blank | slash).has(c) && !oneOf(c, "()#%") && c <= '~' {
			return false
		}
	}
	return strings.Count(cell, " ") < 4 && !digit.at(cell, 0)
}

// tableValues finds the column that a name heads, or else the value in the name's row.
func (s *scanner) tableValues(a assignment) {
	a.strength = a.strength.inTable(a.name)
	if a.strength < possible || (a.strength < sure && strings.Contains(a.name, ".")) {
		return
	}
	own := s.lineAt(a.at.start)
	if s.insertedValues(a, own) || own.end-own.start > longestRow {
		return
	}
	if strings.HasPrefix(own.in(s.text), "# ") && !strings.ContainsAny(own.in(s.text), "|,.:=") {
		s.columnsUnderComment(own)
		return
	}
	delimiter, isRow := delimiterOf(s.text, own)
	if !isRow || !a.fillsCell(s.text) {
		return
	}
	if own.start != s.row.start || s.row.cells == nil {
		s.row = rowOf(s.text, own, delimiter)
		s.columnsUnder(s.row)
	}
	hasName := func(cell extent) bool { return cell.start <= a.at.start && a.at.end <= cell.end }
	at := slices.IndexFunc(s.row.cells, hasName)
	if at >= 0 && at+1 < len(s.row.cells) && own.start != s.header && isHeading(s.row.cells[at].in(s.text)) {
		s.valueInRow(s.row, at)
	}
}

// inTable is the strength of a name in a cell. There "key" heads the settings, but "key1" is one of an account's.
func (s strength) inTable(name string) strength {
	if s == faint && digit.at(name, len(name)-1) {
		return possible
	}
	return s
}

// fillsCell passes quickly over the names in code, by the brackets and the signs around them.
func (a *assignment) fillsCell(text string) bool {
	next := byteAt(text, blank.skip(text, a.at.end))
	return !oneOf(next, "[{:=)]") && byteAt(text, a.at.end) != '('
}

// columnsUnder finds the cells under each heading that names a secret, if header is one.
func (s *scanner) columnsUnder(header row) {
	isHeader := !slices.ContainsFunc(header.cells, func(cell extent) bool { return !isHeading(cell.in(s.text)) })
	if header.start < s.tablesRead || !isHeader || s.inExpandedRecord(header) || s.valueColumn(header) > 0 {
		return
	}
	text := header.in(s.text)
	// Lists in code and sentences have a space after a comma, and fields with their types are aligned.
	next, _ := nextFilled(s.text, header.line)
	isRuled := isRule(next.in(s.text))
	isList := strings.Contains(text, ", ") || strings.HasSuffix(text, ",") || strings.HasSuffix(text, ";")
	isSure := isRuled || (header.delimiter != aligned && header.column() == 0 && !isList)
	if !isSure && header.delimiter != aligned {
		return
	}
	inCell := false // of CSV, which may go on over lines
	for l := range linesAfter(s.text, header.line, len(s.text)) {
		if isRule(l.in(s.text)) {
			continue
		}
		cells := s.cellsUnder(header, l)
		if cells == nil && inCell {
			inCell = strings.Count(l.in(s.text), `"`)%2 == 0
			s.tablesRead = l.end
			continue
		}
		if cells == nil || repeatsHeading(s.text, header, cells) {
			break
		}
		inCell = header.delimiter == "," && strings.Count(l.in(s.text), `"`)%2 == 1
		s.header = header.start
		s.tablesRead = l.end
		for i, heading := range header.cells {
			s.cellValue(heading.in(s.text), cells[i], isSure)
		}
	}
}

// inExpandedRecord reports whether r is a name and its value, under another such row with its bar in the same column.
func (s *scanner) inExpandedRecord(r row) bool {
	if !r.isPair() || r.start == 0 {
		return false
	}
	above := lastOf(s.text[:r.start-1], longestRow)
	above = above[strings.LastIndexByte(above, '\n')+1:]
	return strings.IndexByte(above, '|') == strings.IndexByte(r.in(s.text), '|')
}

// isPair reports whether r is shaped as psql prints one field of a record.
func (r row) isPair() bool { return len(r.cells) == 2 && r.delimiter == "|" && r.column() == 0 }

// columnsUnderComment reads a file whose columns are words, and are named in a comment above them.
func (s *scanner) columnsUnderComment(header line) {
	headings := strings.Fields(header.in(s.text))[1:]
	if len(headings) < 2 || header.start < s.tablesRead || slices.ContainsFunc(headings, sentenceWords.hasFold) {
		return
	}
	for l := range linesAfter(s.text, header, len(s.text)) {
		cells := s.argumentsFrom(l.start, len(headings)+1)
		if s.text[l.start] == '#' || len(cells) < len(headings)-1 || len(cells) > len(headings) {
			break
		}
		s.tablesRead = l.end
		for i, cell := range cells {
			s.cellValue(headings[i], cell, false)
		}
	}
}

// repeatsHeading tells lines that only begin alike from a header and its row.
func repeatsHeading(text string, header row, cells []extent) bool {
	first := header.cells[0].in(text)
	return first != "" && first == cells[0].in(text) && strengthOf(first) == ordinary
}

// cellsUnder returns a cell of l for each heading, or nil if it is no row of that table.
func (s *scanner) cellsUnder(header row, l line) []extent {
	if l.isEmpty() {
		return nil
	}
	cells := rowOf(s.text, l, header.delimiter).cells
	if len(cells) == len(header.cells) {
		return cells
	}
	if header.delimiter != aligned {
		return nil
	}
	// Cells may be empty or close together, so each is the word under the start of its heading.
	cells = make([]extent, len(header.cells))
	for i, heading := range header.cells {
		if at := l.start + heading.start - header.start; at < l.end {
			cells[i] = extent{visible.skipBack(s.text, at), visible.skip(s.text, at)}
		}
	}
	return cells
}

// cellValue finds a cell under or beside a name. Only in what is surely a table may it be a plain word.
func (s *scanner) cellValue(name string, cell extent, isSure bool) {
	a := assignment{name: name, strength: strengthOf(name).inTable(name), joint: colon}
	value := cell.in(s.text)
	if a.strength < possible || value == "" || s.addIfPassword(&a, cell) || !isSure {
		return
	}
	isSetting := isEnvWords(value) || (isWords(value) && strings.Contains(value, "_") && hasStem(value))
	isCode := isSetting || isExpression(value) || isDate(value)
	isWord := !strings.Contains(value, " ") && classesIn(value)&alnum != 0
	if isWord && !isCode && a.fits(value) && !a.describedBy(value) {
		s.add(cell.start, cell.end)
	}
}

// valueInRow finds the value beside the name in a table of settings.
func (s *scanner) valueInRow(r row, nameCell int) {
	name := r.cells[nameCell].in(s.text)
	column := s.valueColumn(r)
	if column > nameCell && column < len(r.cells) {
		s.cellValue(name, r.cells[column], true)
		return
	}
	s.cellValue(name, r.cells[nameCell+1], r.isPair() && !isEnvName(name))
	if nameCell+2 < len(r.cells) && isWords(r.cells[nameCell+1].in(s.text)) { // after its type
		s.cellValue(name, r.cells[nameCell+2], false)
	}
}

// valueColumn returns the column that is headed "value" in a line before r and in its table, or 0.
func (s *scanner) valueColumn(r row) int {
	const longestTable = 64 << 10
	from := max(s.valuesSought, r.start-longestTable)
	if gap := strings.LastIndex(s.text[min(from, r.start):r.start], "\n\n"); gap >= 0 {
		from += gap
	}
	for text := range strings.Lines(s.text[min(from, r.start):r.start]) {
		if space.all(text) {
			s.valueHeader = line{}
		} else if mayHeadValues(text) {
			if l := lineOf(s.text, extent{from, from + len(text) - 1}); s.headedValue(l, r.delimiter) > 0 {
				s.valueHeader = l
			}
		}
		from += len(text)
	}
	s.valuesSought = max(s.valuesSought, r.start)
	return s.headedValue(s.valueHeader, r.delimiter)
}

var valueHeadings = wordList{text: "value values setting"}

// mayHeadValues is a quick way to pass over the lines that have none of valueHeadings.
func mayHeadValues(line string) bool {
	return strings.Contains(line, "alue") || strings.Contains(line, "ALUE") || strings.Contains(line, "| setting")
}

func (s *scanner) headedValue(l line, delimiter string) int {
	if l.isEmpty() || l.end-l.start > longestRow {
		return 0
	}
	return max(0, slices.IndexFunc(rowOf(s.text, l, delimiter).cells, func(cell extent) bool {
		return valueHeadings.hasFold(cell.in(s.text))
	}))
}
