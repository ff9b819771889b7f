package secret

import "strings"

// longestBlock is the most that Kubernetes takes in a Secret.
const longestBlock = 1 << 20

// valueBelow reports whether the value begins on a later line than the name, and finds it there.
func (s *scanner) valueBelow(a *assignment) bool {
	if alnum.at(s.text, a.value) || (quote.at(s.text, a.value) && !quote.at(s.text, a.value+1)) {
		return false
	}
	text := upTo(s.text, a.value+longestName)
	opener := text[a.value:visible.skip(text, a.value)]
	if after := blank.skip(text, a.value+len(opener)); after < len(text) && !lineBreak.has(text[after]) {
		return false
	}
	own := s.lineAt(a.at.start)
	switch {
	case a.joint == colon && isBlockHeader(opener):
		s.blockText(a, own, "")
	case opener == `"""`, opener == "'''":
		s.blockText(a, own, opener)
	case strings.HasPrefix(opener, "<<") && len(opener) > len("<<-"):
		s.blockText(a, own, strings.Trim(opener, `<-~'"`))
	case opener == "" && a.setsVariable(): // it is set to nothing
	case opener == "", opener == "(", opener == `\`:
		s.indentedValue(a, own)
	default:
		return false
	}
	return true
}

// isBlockHeader reports whether word opens a block scalar in YAML.
func isBlockHeader(word string) bool {
	return oneOf(byteAt(word, 0), "|>") && skipAny(word, 1, "+-123456789") == len(word)
}

// blockAfter returns the lines from own to a closer, or without one those that are indented under it.
func (s *scanner) blockAfter(own line, closer string) (block extent) {
	for l := range linesAfter(s.text, own, longestBlock) {
		text, _, closes := strings.Cut(l.in(s.text), closer)
		if closer == "" {
			text = l.in(s.text)
			closes = false
		}
		content := extent{l.start, l.start + len(text)}.trimmed(s.text)
		if content.start < content.end {
			if closer == "" && content.start-l.start <= own.column() {
				break
			}
			if block.end == 0 {
				block.start = content.start
			}
			block.end = content.end
		}
		if closes {
			break
		}
	}
	return block
}

// blockText finds a value of whole lines, unless they are a document that is read for itself.
func (s *scanner) blockText(a *assignment, own line, closer string) {
	if own.start < s.blocksRead {
		return
	}
	block := s.blockAfter(own, closer)
	s.blocksRead = max(s.blocksRead, block.end)
	value := block.in(s.text)
	first, _, isSeveral := strings.Cut(value, "\n")
	first = strings.TrimSuffix(first, "\r")
	isDocument := strings.HasPrefix(value, dashes) || strings.HasPrefix(value, "{") ||
		strings.HasSuffix(first, ":") || strings.Contains(first, ": ") || strings.Contains(first, " = ")
	isProse := strings.Contains(first, " ") && (isSeveral || hasStem(first) || strings.HasSuffix(first, "."))
	if !isDocument && !isProse && a.fits(first) {
		s.add(block.start, block.end)
	}
}

// indentedValue finds what stands under a name that ends its line: a value, a list or a record.
func (s *scanner) indentedValue(a *assignment, own line) {
	next, exists := nextFilled(s.text, own)
	if !exists {
		return
	}
	endsSentence := a.joint == colon && !a.startsLine() && !quote.at(s.text, a.at.end)
	if next.column() <= own.column() || endsSentence {
		s.lonePassword(a, next)
		return
	}
	if next.isItem {
		for l := range linesAfter(s.text, own, recordReach) {
			if !l.isItem || l.column() != next.column() {
				break
			}
			s.lineValue(a, l)
		}
	} else if !s.lineValue(a, next) && a.joint == colon && !a.nested {
		s.valueInRecord(*a, s.fieldsBelow(own, recordReach))
	}
}

// lineValue reports whether a line is one value, and finds it if it is a secret.
func (s *scanner) lineValue(a *assignment, l line) bool {
	_, next, isField := fieldAt(s.text[:l.end], l.content)
	if isField && byteAt(s.text, next) == ':' && (quote.at(s.text, next-1) || !visible.at(s.text, next+1)) {
		return false
	}
	if s.quoted(a, l.content) {
		return true
	}
	value := extent{l.content, l.end}.trimmed(s.text)
	word := value.in(s.text)
	isPlainWord := a.joint == colon && lower.all(word) && a.strength.fits(word) && !statements.has(word)
	if isPlainWord || (visible.all(word) && a.strength.isConvincedBy(word)) {
		s.add(value.start, value.end)
	}
	return true
}

var statements = wordList{text: "pass return break continue raise"}

// lonePassword finds a line that is nothing but a password.
func (s *scanner) lonePassword(a *assignment, l line) {
	s.addIfPassword(a, extent{l.content, l.end}.trimmed(s.text).unquoted(s.text))
}
