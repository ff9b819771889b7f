package secret

import (
	"slices"
	"strings"
)

// insertedValues reports whether the name is a column of an INSERT or a COPY, and finds its values.
func (s *scanner) insertedValues(a assignment, own line) bool {
	if !oneOf(byteAt(s.text, a.closedAt(s.text)), ",)") {
		return false
	}
	from := max(own.start, a.at.start-recordReach)
	opening := strings.LastIndexByte(s.text[from:a.at.start], '(')
	if opening < 0 || !inInsert(s.text[from:from+opening]) {
		return false
	}
	columns, end := listAt(upTo(s.text, a.at.end+recordReach), from+opening)
	column := slices.IndexFunc(columns, func(name extent) bool { return name.unquoted(s.text) == a.at })
	at := space.skip(s.text, end)
	switch {
	case column < 0:
		return false
	case hasPrefixFold(s.text[at:], "values"):
		for at += len("values"); byteAt(s.text, space.skip(s.text, at)) == '('; at++ {
			var values []extent
			values, at = listAt(s.text, space.skip(s.text, at))
			if len(values) == len(columns) {
				s.insertedValue(&a, values[column])
			}
		}
	case hasPrefixFold(s.text[at:], "from stdin"):
		for l := range linesAfter(s.text, own, len(s.text)) {
			cells := rowOf(s.text, l, "\t").cells
			if len(cells) != len(columns) {
				break
			}
			s.cellValue(a.name, cells[column], true)
		}
	default:
		return false
	}
	return true
}

// inInsert reports whether text ends in the name of a table that is being filled.
func inInsert(text string) bool {
	keyword := text[:blank.skipBack(text, visible.skipBack(text, blank.skipBack(text, len(text))))]
	return hasSuffixFold(keyword, "into") || hasSuffixFold(keyword, "copy")
}

// insertedValue finds a string, by itself or as the argument of a function such as crypt.
func (s *scanner) insertedValue(a *assignment, value extent) {
	s.quoted(a, value.start+upToAny(value.in(s.text), `'"`))
	s.namesRead = a.at.end // other columns have yet to be read
}

// identifiedBy finds the password in a statement about an account, from the position of IDENTIFIED.
func (s *scanner) identifiedBy(at int) {
	before := strings.ToLower(lastOf(s.text[:at], 200))
	if !strings.Contains(before, "user ") && !strings.Contains(before, "grant ") {
		return
	}
	previous := ""
	for _, word := range s.argumentsFrom(at, 6) {
		value := strings.TrimSuffix(word.in(s.text), ";")
		if (strings.EqualFold(previous, "by") || strings.EqualFold(previous, "as")) && sure.fits(value) {
			if quote.at(s.text, word.end) || sure.isConvincedBy(value) {
				s.add(word.start, word.start+len(value))
			}
		}
		previous = value
	}
}
