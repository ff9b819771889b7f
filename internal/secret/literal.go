package secret

import (
	"slices"
	"strings"
)

// valueOf finds a's value if it is a literal, and not code or prose.
func (s *scanner) valueOf(a *assignment) {
	if start, end, quoted := quotedValue(s.text, a.value); quoted {
		if value := s.text[start:end]; a.fits(value) && (looksGenerated(value) || !a.describedBy(value)) {
			s.namesRead = end
			s.add(start, end)
			if next := blank.skip(s.text, end+2); byteAt(s.text, end+1) == ',' && (a.listed || byteAt(s.text, start-2) == '[') && quote.at(s.text, next) {
				a.value, a.listed = next, true
				s.valueOf(a)
			}
		}
		return
	}
	if a.joint == codeOnly {
		return
	}
	if a.joint == colon && oneOf(byteAt(s.text, a.value), "|>") {
		s.blockScalar(a)
		return
	}
	start := a.value
	if a.joint == tight && isEnvName(a.name) && oneOf(byteAt(s.text, start), `"'`) { // cut off before its closing quote
		start++
	}
	end := a.bareEnd(s.text, start)
	if whole := a.phraseEnd(s.text, start, end); whole > end {
		s.namesRead = whole
		s.add(start, whole)
		return
	}
	if value := s.text[start:end]; a.fits(value) && (looksGenerated(value) || a.isLiteral(value, upTo(s.text[end:], longestName))) {
		s.add(start, end)
	} else if len(value) < longestName || a.joint == element {
		return // it may hold an assignment of its own
	}
	s.namesRead = end
}

// programs are what commonly follows NAME=value in a command.
var programs = wordList{text: "bash bun cargo curl deno docker go gradle helm java kubectl make mongosh mvn mysql node npm npx php pnpm poetry psql pytest " +
	"python rails rake ruby sh sudo terraform uv yarn"}

// phraseEnd returns the end of a password of several plain words that fills a line of a .env file, or of an
// app password in four groups of four letters. Otherwise it returns the end of the first word.
func (a *assignment) phraseEnd(text string, start, firstEnd int) int {
	if a.strength != sure || byteAt(text, firstEnd) != ' ' || !letter.all(text[start:firstEnd]) || firstEnd == start || !a.startsLine() {
		return firstEnd
	}
	end := (alnum | blank).skip(upTo(text, start+longestName), start)
	words := strings.Fields(text[start:end])
	inGroups := len(words) == 4 && !slices.ContainsFunc(words, func(word string) bool { return len(word) != 4 || !lower.all(word) })
	inEnvFile := a.joint == tight && isEnvName(a.name) && len(words) > 1 && !programs.has(strings.TrimRight(words[1], "23"))
	if endsLine := end == len(text) || oneOf(text[end], "\r\n#"); endsLine && (inGroups || inEnvFile) {
		return blank.skipBack(text, end)
	}
	return firstEnd
}

// fits asks less of a value in a setting or a flag, where a token is not a parser's.
func (a *assignment) fits(value string) bool {
	inSetting := a.joint == word || a.joint == tight && (isEnvName(a.name) || a.before == "" || a.inQuery())
	if a.strength == likely && inSetting && !isStandIn(value) {
		if len(value) >= 12 && !strings.Contains(value, " ") && (a.inQuery() || a.startsLine()) || len(value) >= 6 && hasSuffixFold(a.name, "token") {
			return true
		}
	}
	return a.strength.fits(value)
}

// quotedValue returns the inside of the string that opens at from and closes on the same line.
func quotedValue(text string, from int) (start, end int, quoted bool) {
	if oneOf(byteAt(text, from), "bru") && oneOf(byteAt(text, from+1), `"'`) {
		from++
	}
	escaped := byteAt(text, from) == '\\' // as inside a JSON string
	if escaped {
		from++
	}
	if !quote.at(text, from) {
		return 0, 0, false
	}
	mark := text[from]
	if start = from + 1; byteAt(text, from+1) == mark && byteAt(text, from+2) == mark {
		start += 2
	}
	for end = start; end < len(text) && !lineBreak.has(text[end]); end++ {
		switch c, next := text[end], byteAt(text, end+1); {
		case c == '\\' && escaped && next == mark:
			return start, end, true
		case c == '\\' && (mark == '"' || alnum.at(text, end+2)), c == '\'' && mark == c && next == c && end > start:
			end++
		case c == mark:
			return start, end, true
		}
	}
	return 0, 0, false
}

// describedBy reports whether a quoted value is a label, a message or the code between two strings.
func (a *assignment) describedBy(value string) bool {
	if blank.has(value[0]) || oneOf(value[0], ",)") || strings.HasPrefix(value, "+") && strings.HasSuffix(value, "+") {
		return true
	}
	if a.joint == tight && isEnvName(a.name) || !isWords(strings.TrimRight(value, ":!? ")) {
		return false
	}
	bare := func(text string) string { return strings.Join(splitName(nil, text), "") }
	switch {
	case strings.Contains(value, " "):
		return upper.has(value[0]) && hasStem(value)
	case isEnvName(value):
		return strengthOf(value) != ordinary
	}
	return strings.HasSuffix(bare(a.name), bare(value))
}

// blockScalar finds a YAML value that is one word on the line after a | or a >.
func (s *scanner) blockScalar(a *assignment) {
	header := (hyphen | plusOrEquals).skip(s.text, a.value+1)
	start := space.skip(s.text, header)
	if !lineBreak.at(s.text, header) || !blank.at(s.text, start-1) {
		return
	}
	end := visible.skip(s.text, start)
	if !blank.at(s.text, end) && s.text[end-1] != ':' && a.fits(s.text[start:end]) {
		s.add(start, end)
	}
}

// bareEnd returns the end of a value without quotes.
func (a *assignment) bareEnd(text string, start int) int {
	wholeWord := a.startsLine() && !oneOf(byteAt(a.before, len(a.before)-1), "\"'`")
	inList := a.joint == tight && strings.HasSuffix(a.before, ";") // a connection string, which allows spaces
	separators := "&;,"
	if wholeWord && isEnvName(a.name) { // a line of a .env file
		separators = ";"
	}
	end := start
scan:
	for ; end < len(text); end++ {
		switch c := text[end]; {
		case nameChars.has(c):
		case a.joint == element:
			if c == '<' || c == '\n' || strings.HasPrefix(text[end:], "]]>") {
				break scan
			}
		case c == ' ' && inList && closesWithSemicolon(text, end):
		case c <= ' ', c == '`', c == '\\' && oneOf(byteAt(text, end+1), `nr"`) && (!wholeWord || startsPair(text, end+2)):
			break scan
		case c == '&' && a.inQuery(), c == ';' && inList, oneOf(c, separators) && startsPair(text, end+1):
			break scan
		case !wholeWord && (oneOf(c, `"'<`) || c == '#' && a.inQuery()):
			break scan
		}
	}
	if a.joint == element {
		return end
	}
	closers := ",;"
	if !wholeWord {
		closers = ",;.)]}>&"
	}
	if value := text[start:end]; strings.HasSuffix(value, "...") || oneOf(byteAt(value, 0), "<[{") {
		closers = ",;"
	}
	return start + len(strings.TrimRight(text[start:end], closers))
}

func startsPair(text string, at int) bool {
	end := (wordChars | blank).skip(upTo(text, at+30), at)
	return letter.at(text, at) && end > at+1 && byteAt(text, end) == '=' && byteAt(text, end+1) != '='
}

func closesWithSemicolon(text string, from int) bool {
	return byteAt(text, (base64URL|blank).skip(upTo(text, from+30), from)) == ';'
}
