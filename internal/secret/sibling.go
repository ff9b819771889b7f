package secret

import "strings"

var (
	// labelEndings end the name of a field whose value is the name of a setting.
	labelEndings = wordList{text: "name key id var variable parameter param property setting option header " +
		"field label"}
	// valueWords name the field that holds a setting's value, in order of preference.
	valueWords = wordList{text: "value values val default content string secretstring plaintext result body"}
)

// siblingValue finds the value that belongs to a name which is itself a value, as in
// {"name": "DB_PASSWORD", "value": "x"}.
func (s *scanner) siblingValue(a assignment) {
	if oneOf(byteAt(s.text, a.at.end), "([)") {
		return
	}
	// The name may be the last part of a path or of a label.
	start := a.at.start
	for start > a.at.start-longestName && tokenChars.at(s.text, start-1) && s.text[start-1] != '=' {
		start--
	}
	label, isValue := labelBefore(s.text, start)
	if !isValue {
		return
	}
	if label.in(s.text) == "type" && strings.HasSuffix(a.name, "_password") {
		s.generatedValue(a)
	}
	isInputType := label.in(s.text) == "type" && a.name == "password" && s.text[label.end] == '='
	if !isInputType && !labelEndings.anyOf(hasSuffixFold, label.in(s.text)) {
		return
	}
	own := s.lineAt(a.at.start)
	fields := s.siblings(label, recordReach)
	if next, exists := nextFilled(s.text, own); exists && own.column() == 0 && s.text[own.start] == '<' {
		// What was pasted may lack its first indentation.
		fields = append(fields, s.fieldsFrom(next.content, min(next.end, next.content+longestName))...)
	}
	if s.valueField(a, fields) {
		return
	}
	before := s.text[max(own.start, label.start-recordReach):label.start]
	inTag := strings.LastIndexByte(before, '<') > strings.LastIndexByte(before, '>')
	switch {
	case inTag && label.in(s.text) != "id" && a.findContent(s.text):
		if word := s.text[a.value:visible.skip(s.text, a.value)]; strings.Contains(word, "</") {
			s.valueOf(&a)
		}
	case strings.Contains(before, "form-data"):
		if next, exists := nextFilled(s.text, own); exists {
			a.joint = colon
			s.lineValue(&a, next)
		}
	}
}

// generatedValue finds the result of a resource whose type makes passwords, however deep it lies in the resource.
func (s *scanner) generatedValue(a assignment) {
	const field = `"result":`
	rest := upTo(s.text[a.at.end:], s.affordable(2*recordReach))
	s.recordsRead += len(rest)
	if at := strings.Index(rest, field); at >= 0 && !strings.Contains(rest[:at], `"mode":`) {
		s.quoted(&a, blank.skip(s.text, a.at.end+at+len(field)))
	}
}

// nestedValue finds the value in the record that a name stands for, which begins at that position.
func (s *scanner) nestedValue(a assignment, start int) bool {
	return !a.nested && s.valueInRecord(a, s.fieldsFrom(start, start+s.affordable(recordReach)))
}

// valueInRecord finds the secrets among the fields of a's own record, and reports whether one holds its value.
func (s *scanner) valueInRecord(a assignment, fields []extent) bool {
	s.memberValues(a, fields)
	return s.valueField(a, fields)
}

// valueField finds a's value in the fields of those that hold one, and reports whether there is any.
func (s *scanner) valueField(a assignment, fields []extent) (found bool) {
	for _, field := range fields {
		name := strings.TrimLeft(field.in(s.text), "-")
		if !valueWords.hasFold(name) && !hasSuffixFold(name, "value") {
			continue
		}
		if name == "content" && a.strength < likely { // of a page's meta tag, which is for all to read
			continue
		}
		held := a
		held.nested = true
		held.moveTo(s.text, field)
		// A field's name is no part of how its value reads, but a flag's dashes are.
		if gap := blank.skip(s.text, field.end); s.text[field.start] == '-' && gap > field.end {
			held.join(word, s.text, gap)
		} else if !held.findJoint(s.text) {
			continue
		}
		// The value may lie before the name, or after another that has yet to be read.
		read := s.namesRead
		s.valueOf(&held)
		s.namesRead = read
		found = true
	}
	return found
}

// memberValues finds, by their looks, the values in a record that has a name such as "secrets".
func (s *scanner) memberValues(a assignment, fields []extent) {
	if !containerEndings.anyOf(hasSuffixFold, a.name) {
		return
	}
	a.strength = likely
	for _, field := range fields {
		words := splitName(nil, field.in(s.text))
		if len(words) > 0 && !aboutWords.has(words[len(words)-1]) {
			s.addIfPassword(&a, s.scalarAfter(field))
		}
	}
}

var containerEndings = wordList{text: "secrets passwords tokens keys credentials oauth"}

// nextCell finds the value in the cell of an HTML table, or the definition, that follows the name's.
func (s *scanner) nextCell(a assignment) {
	end := skipAny(s.text, a.at.end, " :")
	rest := upTo(s.text[end:], 2*longestName)
	if !strings.HasPrefix(rest, "</t") && !strings.HasPrefix(rest, "</dt>") {
		return
	}
	_, next, _ := strings.Cut(rest, ">")
	next = next[space.skip(next, 0):]
	if !strings.HasPrefix(next, "<td") && !strings.HasPrefix(next, "<dd") {
		return
	}
	_, content, _ := strings.Cut(next, ">")
	start := end + len(rest) - len(content)
	s.addIfPassword(&a, extent{start, start + upToAny(content, "<")}.trimmed(s.text))
}

// markedRecord finds the value of a record that calls itself secret, as with "sensitive": true,
// from the position of that word.
func (s *scanner) markedRecord(at int) {
	if wordChars.at(s.text, at-1) {
		return
	}
	mark := extent{at, wordChars.skip(upTo(s.text, at+longestName), at)}
	label, isValue := labelBefore(s.text, at)
	isType := isValue && strings.EqualFold(strings.TrimLeft(label.in(s.text), "-"), "type")
	if !isType {
		label = mark
		setting := s.text[skipAny(s.text, mark.end, "\"' :="):]
		if !hasPrefixFold(setting, "true") {
			return
		}
	}
	s.valueField(assignment{name: "secret", strength: sure}, s.siblings(label, recordReach))
}
