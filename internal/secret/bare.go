package secret

import (
	"slices"
	"strings"
)

// bare finds a value without quotes, and reports whether there is no more to read in it.
func (s *scanner) bare(a *assignment) bool {
	start := a.value
	// A short word, which is what mostly follows a key or a token in code and logs, fits no vague name.
	if end := alnum.skip(s.text, start); a.strength < sure && end-start < shortestKnown && a.endsBare(s.text, end) {
		return false
	}
	isUnclosed := a.setsVariable() && oneOf(byteAt(s.text, start), `"'`)
	if isUnclosed {
		start++
	}
	firstEnd := a.bareEnd(s.text, start)
	end := a.phraseEnd(s.text, start, firstEnd)
	value := s.text[start:end]
	isLiteral := func() bool {
		after := upTo(s.text[end:], longestName)
		return a.isLiteral(value, after) || looksGenerated(value) || s.isSetting(a, value, after)
	}
	if end > firstEnd || (a.fits(value) && isLiteral()) || a.isDollarWord(value) {
		s.add(start, end)
	} else if len(value) < longestName {
		return false // it may hold an assignment of its own
	}
	s.namesRead = max(s.namesRead, end)
	return true
}

// isSetting decides for a line that could be code, such as password = my_word.
func (s *scanner) isSetting(a *assignment, value, after string) bool {
	if a.strength < sure || a.joint != spaced || !isVariable(value) || !endsLine(after) || !a.startsLine() {
		return false
	}
	return s.isInSection(a) || s.isUndefined(a, value)
}

// settingsReach is how far from such a line its file is read.
const settingsReach = 2 << 10

// isUndefined reports whether value would be a variable that nothing nearby mentions. A line that grep or
// diff has taken out of a program has lost what was nearby, but it has their marks.
func (s *scanner) isUndefined(a *assignment, value string) bool {
	nearby := upTo(s.text[max(a.value-settingsReach, 0):], 2*settingsReach)
	isMentionedOnce := strings.Count(nearby, value) == 1
	looksLikeCode := strings.HasPrefix(a.name, "self.") || hasStem(value) || isSelector(value)
	return blank.all(a.before) && isMentionedOnce && !looksLikeCode
}

// isInSection reports whether only settings and comments lie between the name and a heading, as in an INI file.
func (s *scanner) isInSection(a *assignment) bool {
	for above := range linesBefore(s.text, s.lineAt(a.at.start), settingsReach) {
		content := strings.TrimSpace(s.text[above.content:above.end])
		opensName := strings.HasPrefix(content, "[") && letter.at(content, 1)
		if opensName && strings.HasSuffix(content, "]") {
			return !strings.ContainsAny(content, ",(")
		}
		isSetting := strings.Contains(content, "=") || nameChars.all(content)
		if content != "" && !isSetting && !oneOf(content[0], "#;") {
			return false
		}
	}
	return false
}

// endsBare reports whether a value without quotes surely ends at that position.
func (a *assignment) endsBare(text string, at int) bool {
	endsField := byteAt(text, at) == ',' && quote.at(text, a.at.end) && quote.at(text, at+1)
	return endsField || (space.at(text, at) && !strings.HasSuffix(a.before, ";"))
}

// isDollarWord reports whether a value in a .env file begins with a dollar and yet is no variable,
// which there would be in capitals or be named after what it holds.
func (a *assignment) isDollarWord(value string) bool {
	word, hasDollar := strings.CutPrefix(value, "$")
	inEnvFile := a.setsVariable() && a.before == "" && a.strength == sure
	return inEnvFile && hasDollar && len(word) >= 10 && classesIn(word) == letter && !hasStem(word)
}

var (
	// programs are what commonly follows NAME=value in a command.
	programs = wordList{text: "bash bun cargo curl deno docker go gradle helm java kubectl make mongosh mvn " +
		"mysql node npm npx php pnpm poetry psql pytest python rails rake ruby sh sudo terraform uv yarn"}
	// sentenceWords make a description or an expression of what could be a passphrase.
	sentenceWords = wordList{text: "a an and are as at await be by bytes can else for from if in is it new no " +
		"not of on or optional required same see set should string that the this to typeof use used when will " +
		"with yield you your"}
)

// isSentence reports whether at least half of value's words are those that only join others.
func isSentence(value string) bool {
	words := strings.Fields(value)
	return len(slices.DeleteFunc(slices.Clone(words), sentenceWords.hasFold))*2 <= len(words)
}

// phraseEnd returns the end of a password of several plain words that fills its line. Otherwise it
// returns the end of the first word.
func (a *assignment) phraseEnd(text string, start, firstEnd int) int {
	beginsPhrase := firstEnd > start && byteAt(text, firstEnd) == ' ' && letter.all(text[start:firstEnd])
	if a.strength != sure || !beginsPhrase || !a.startsLine() {
		return firstEnd
	}
	end := (alnum | blank).skip(upTo(text, start+3*longestName), start)
	if end < len(text) && !oneOf(text[end], "\r\n#") {
		return firstEnd
	}
	words := strings.Fields(text[start:end])
	isPhrase := len(words) > 2 && !hasStem(text[start:end]) && !slices.ContainsFunc(words, sentenceWords.hasFold)
	if a.setsVariable() {
		isPhrase = len(words) > 1 && !programs.has(strings.TrimRight(words[1], "23"))
	}
	if isPhrase {
		return blank.skipBack(text, end)
	}
	return firstEnd
}

// bareEnd returns the end of a value without quotes.
func (a *assignment) bareEnd(text string, start int) int {
	wholeWord := a.startsLine() && !quote.at(a.before, len(a.before)-1)
	inList := a.joint == tight && strings.HasSuffix(a.before, ";") // a connection string, which allows spaces
	separators := "&;,"
	if wholeWord && isEnvName(a.name) { // a line of a .env file
		separators = ";"
	}
	end := nameChars.skip(text, start)
scan:
	for ; end < len(text); end++ {
		switch c := text[end]; {
		case nameChars.has(c):
		case c == ' ' && inList && closesWithSemicolon(text, end):
		case c <= ' ', c == '`', c == '\\' && byteAt(text, end+1) == 'n' && startsPair(text, end+2):
			break scan
		case c == '&' && a.inQuery(), c == ';' && inList, oneOf(c, separators) && startsPair(text, end+1):
			break scan
		case strings.HasPrefix(text[end:], "&amp;") && startsPair(text, end+len("&amp;")):
			break scan
		case !wholeWord && oneOf(c, `"'<`), c == '#' && a.inQuery():
			break scan
		}
	}
	closers := ",;"
	isOpenEnded := strings.HasSuffix(text[start:end], "...") || oneOf(byteAt(text, start), "<[{")
	if !wholeWord && !isOpenEnded {
		closers = `,;.)]}>&\`
	}
	return start + len(trimEnd(text[start:end], closers))
}

func startsPair(text string, at int) bool {
	end := (wordChars | dot | blank).skip(upTo(text, at+30), at)
	return letter.at(text, at) && end > at+1 && byteAt(text, end) == '=' && byteAt(text, end+1) != '='
}

func closesWithSemicolon(text string, from int) bool {
	return byteAt(text, (base64URL|blank).skip(upTo(text, from+30), from)) == ';'
}
