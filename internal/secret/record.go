package secret

import (
	"slices"
	"strings"
)

// A record is the fields that belong together: an object in JSON or HCL, a mapping in YAML, the
// attributes and children of an XML element, or the flags of a command. Text may be cut off, mixed
// with a log or in no format at all, so records are found outward from a field and never parsed
// from the top. On one line they end at a bracket or a tag, and over several at a lesser indentation.

// recordReach is how far a name and its value may be apart.
const recordReach = 1 << 10

// fieldAt reads the name of the field that begins at that position, and returns what follows it too.
func fieldAt(text string, at int) (name extent, next int, isField bool) {
	start := skipAny(upTo(text, at+1), at, `"'<`)
	name = extent{start, nameChars.skip(text, start)}
	if byteAt(text, name.end) == ':' && letter.at(text, name.end+1) { // a namespace, perhaps
		if end := nameChars.skip(text, name.end+1); oneOf(byteAt(text, end), "=>") {
			name = extent{name.end + 1, end}
		}
	}
	next = name.end
	if quote.at(text, at) {
		if byteAt(text, next) != text[at] {
			return name, next, false
		}
		next++
	}
	isSigned := oneOf(byteAt(text, blank.skip(text, next)), ":=")
	return name, next, name.end > name.start && (isSigned || oneOf(byteAt(text, at), "<-"))
}

// nesting returns how the bracket or the tag at that position changes the depth.
func nesting(text string, at int) int {
	switch c, next := text[at], byteAt(text, at+1); {
	case oneOf(c, "{[("), c == '<' && letter.has(next):
		return 1
	case oneOf(c, "}])"), c == '<' && next == '/', c == '/' && next == '>':
		return -1
	}
	return 0
}

// fieldsFrom returns the names of the fields from that position to the end of their record, or to limit.
func (s *scanner) fieldsFrom(start, limit int) (names []extent) {
	text, at := upTo(s.text, limit), start
	for depth := 0; at < len(text) && depth >= 0; {
		name, next, isField := fieldAt(text, at)
		if isField && depth == 0 {
			names = append(names, name)
		}
		depth += nesting(text, at)
		if inside, isQuoted := quotedValue(text, at); isQuoted && !alnum.at(text, at-1) {
			next = inside.end + 1
		}
		at = max(next, at+1)
	}
	s.recordsRead += at - start
	return names
}

// affordable returns reach, or little once records have been read many times over. Real ones seldom
// overlap, so that keeps the scan of any text linear.
func (s *scanner) affordable(reach int) int {
	if s.recordsRead > 8*len(s.text)+64*recordReach {
		return longestName
	}
	return reach
}

// recordStart goes back from a field to just inside what opens its record, or else to from.
func recordStart(text string, from, at int) int {
	for depth := 0; at > from; at-- {
		if mark := text[at-1]; oneOf(mark, `"'`) {
			if opening := openingQuote(text[from:at-1], mark); opening >= 0 {
				at = from + opening + 1
			}
			continue
		}
		depth += nesting(text, at-1)
		if depth > 0 {
			return at
		}
	}
	return from
}

func openingQuote(text string, mark byte) int {
	at := strings.LastIndexByte(text, mark)
	for at > 0 && text[at-1] == '\\' {
		at = strings.LastIndexByte(text[:at], mark)
	}
	return at
}

// fieldsBelow returns the names of the fields that are indented one step under a line.
func (s *scanner) fieldsBelow(parent line, reach int) (names []extent) {
	column := 0
	for l := range linesAfter(s.text, parent, s.affordable(reach)) {
		s.recordsRead += l.end - l.start
		if l.isEmpty() || s.text[l.content] == '#' {
			continue
		}
		if l.column() <= parent.column() {
			break
		}
		if column == 0 {
			column = l.column()
		}
		if name, _, isField := fieldAt(s.text[:l.end], l.content); isField && l.column() == column {
			names = append(names, name)
		}
	}
	return names
}

// siblings returns the names of the other fields in the record of a label: first those after it, and
// then those before, the nearest first. A field of the label's own name belongs to another record.
func (s *scanner) siblings(label extent, reach int) []extent {
	own := s.lineAt(label.start)
	isLabel := func(name extent) bool { return name.in(s.text) == label.in(s.text) }
	untilLabel := func(names []extent) []extent {
		if at := slices.IndexFunc(names, isLabel); at >= 0 {
			return names[:at]
		}
		return names
	}
	reach = s.affordable(reach)
	opening := label.start
	if oneOf(byteAt(s.text, opening-1), `"'<`) {
		opening--
	}
	from := max(own.start, opening-reach)
	start, end := recordStart(s.text, from, opening), min(own.end, label.end+reach)
	if start > from || strings.HasSuffix(own.in(s.text), `\`) { // the record may go on over lines
		end = label.end + reach
	}
	after := s.fieldsFrom(opening, end)
	after = slices.DeleteFunc(after, func(name extent) bool { return name.start <= label.start })
	before := s.fieldsFrom(start, opening)
	slices.Reverse(before)
	if start == from && from == own.start {
		after = append(after, s.alignedFields(own, true, reach, isLabel)...)
		before = append(before, s.alignedFields(own, false, reach, isLabel)...)
	}
	return append(untilLabel(after), untilLabel(before)...)
}

// alignedFields returns the names that begin lines at the same column as own, in one direction, as
// far as the end of the record or a name for which isLast holds.
func (s *scanner) alignedFields(own line, forward bool, reach int, isLast func(extent) bool) (names []extent) {
	lines := linesAfter(s.text, own, reach)
	if !forward {
		if own.isItem {
			return nil
		}
		lines = linesBefore(s.text, own, reach)
	}
	for l := range lines {
		s.recordsRead += l.end - l.start
		if l.isEmpty() || l.column() > own.column() {
			continue
		}
		content := s.text[l.content:l.end]
		divides := strings.HasPrefix(content, "---") || oneOf(content[0], "[\x00")
		if l.column() < own.column() || divides || (l.isItem && forward) {
			break
		}
		name, _, isField := fieldAt(s.text[:l.end], l.content)
		if isField {
			names = append(names, name)
		}
		if l.isItem || (isField && isLast(name)) {
			break
		}
	}
	return names
}

// labelBefore returns the name of the field whose value begins at that position.
func labelBefore(text string, at int) (label extent, found bool) {
	from := max(at-longestName, 0)
	before := text[from:at]
	sign := (blank | quote).skipBack(before, len(before))
	end := sign
	for end > 0 && (before[end-1] == ':' || before[end-1] == '=' || before[end-1] == '>') {
		end--
	}
	isSigned := end < sign
	end = (blank | quote).skipBack(before, end)
	label = extent{from + nameChars.skipBack(before, end), from + end}
	isFlag := byteAt(text, label.start) == '-' && label.end < at
	return label, label.start < label.end && (isSigned || isFlag)
}
