package secret

import (
	"slices"
	"strings"
)

// fillers may stand between a name and its value, in a directive or a sentence.
var fillers = wordList{text: "is was to as now set has been changed reset be will of = => -> - enc ascii md5 " +
	"sha plaintext cleartext encrypted password string"}

// nextWord finds a value that no sign joins to its name, as in a router's configuration, a dump of
// variables or a sentence. Nothing but its looks says that it is one.
func (s *scanner) nextWord(a assignment) {
	at := a.closedAt(s.text)
	if a.isAuthorization() && blank.at(s.text, at) && quote.at(s.text, blank.skip(s.text, at)) {
		s.authorization(blank.skip(s.text, at))
		return
	}
	if s.dumpedValue(&a, at) || (!blank.at(s.text, at) && byteAt(s.text, at) != ':') {
		return
	}
	isField := a.strength < sure && strings.Contains(a.name, ".")
	isParameter := strings.HasPrefix(s.text[at:], " string)") || strings.HasPrefix(s.text[at:], " string,")
	if isField || isParameter {
		return
	}
	next := at
	for range 5 {
		word, after, exists := s.argumentAt(next)
		if !exists {
			break
		}
		next = after
		word = withoutPunctuation(s.text, word)
		if (a.strength >= likely && s.passwordAfterUser(word, ":")) || s.addIfPassword(&a, word) {
			return
		}
		value := word.in(s.text)
		isLevel := value != "" && len(value) <= 2 && digit.all(value)
		if isLevel { // of encryption, in a router
			a.strength = max(a.strength, likely)
		}
		if isVerb(a.name) || (!isLevel && !isFiller(value)) {
			break
		}
		if value == "is" && s.quotedInSentence(&a, next) {
			return
		}
	}
	isLabel := a.strength == sure || upper.has(a.name[0])
	if isLabel && !isVerb(a.name) {
		s.valueAfterPhrase(&a, at)
	}
}

// isFiller reports whether a word leaves the next one to the name before it. Most long flags take that for themselves.
func isFiller(word string) bool {
	if flag, isLong := strings.CutPrefix(word, "--"); isLong {
		return fillers.has(flag) || valueWords.has(flag)
	}
	return word == "" || word[0] == '-' || fillers.hasFold(word)
}

// quotedInSentence reports whether a password in quotes follows `the passphrase is`, and finds it.
func (s *scanner) quotedInSentence(a *assignment, from int) bool {
	inside, isQuoted := quotedValue(upTo(s.text, from+longestName), from+1)
	value := inside.in(s.text)
	namesPassword := a.strength == sure && hasPrefixFold(a.name, "pass") && letter.all(a.name)
	isPassword := isQuoted && namesPassword && isDistinctive(value) && sure.fits(value) && !hasStem(value)
	if isPassword {
		s.add(inside.start, inside.end)
	}
	return isPassword
}

// sentBelow finds the string that a script sends in the line after it has awaited a prompt.
func (s *scanner) sentBelow(a assignment) {
	if a.strength < sure || byteAt(s.text, a.at.end) != ':' || !strings.Contains(a.before, "expect") {
		return
	}
	next, exists := nextFilled(s.text, s.lineAt(a.at.start))
	if !exists {
		return
	}
	statement := upTo(s.text[next.content:next.end], 2*longestName)
	opening := upToAny(statement, `"'`)
	inside, isQuoted := quotedValue(statement, opening)
	value := strings.TrimSuffix(strings.TrimSuffix(inside.in(statement), `\n`), `\r`)
	if isQuoted && strings.Contains(statement[:opening], "send") && sure.fits(value) {
		s.add(next.content+inside.start, next.content+inside.start+len(value))
	}
}

var printers = wordList{text: "echo cat printenv >>>"}

// printedBelow finds the line that a command such as `echo $DB_PASSWORD` has printed.
func (s *scanner) printedBelow(a assignment) {
	if a.strength < likely {
		return
	}
	isLast := lineBreak.at(s.text, skipAny(s.text, a.at.end, `}")`))
	if !isLast || !slices.ContainsFunc(strings.Fields(a.before), printers.has) {
		return
	}
	if next, exists := nextFilled(s.text, s.lineAt(a.at.start)); exists {
		s.lonePassword(&a, next)
	}
}

// reportedBelow finds a line such as "New value: x" under a sentence about a secret.
func (s *scanner) reportedBelow(a assignment) {
	if a.strength < sure || !blank.at(s.text, a.at.end) {
		return
	}
	next, _ := nextFilled(s.text, s.lineAt(a.at.start))
	label, _, isLabelled := strings.Cut(upTo(s.text[next.content:next.end], longestName), " value: ")
	if isLabelled && letter.all(label) {
		next.content += len(label) + len(" value: ")
		s.lonePassword(&a, next)
	}
}

// stringNearby finds a string later in the name's line that belongs to no other name, as a default or
// a typed dump has it.
func (s *scanner) stringNearby(a assignment) {
	if a.strength < sure && (a.strength < likely || !blank.at(s.text, a.at.end) || strings.Contains(a.name, ".")) {
		return
	}
	text := upTo(s.text, min(s.lineAt(a.at.start).end, a.at.end+2*longestName))
	start := min(a.closedAt(s.text), len(text))
	if classesIn(text[start:])&quote == 0 {
		return
	}
	for at := start; at < len(text); at++ {
		if a.strength < sure && strings.HasPrefix(text[at:], " | ") { // the end of a cell
			return
		}
		if !quote.has(text[at]) {
			continue
		}
		inside, isQuoted := quotedValue(text, at)
		if !isQuoted {
			return
		}
		label, isLabelled := labelBefore(text, at)
		isOwn := !isLabelled || valueWords.hasFold(strings.TrimLeft(label.in(text), "-"))
		inList := strings.HasSuffix(strings.TrimRight(text[:at], " "), ",")
		if isOwn && !inList && !namesHex(text[a.at.end:at]) && s.addIfPassword(&a, inside) {
			return
		}
		at = inside.end
	}
}

// passwordAfterUser finds, by its looks, the password in a word such as user:password.
func (s *scanner) passwordAfterUser(word extent, separators string) bool {
	user := nameChars.skip(s.text[:word.end], word.start)
	if byteAt(s.text, user) == '@' {
		user = nameChars.skip(s.text[:word.end], user+1)
	}
	isPair := user > word.start && user < word.end && oneOf(s.text[user], separators)
	return isPair && s.addIfPassword(&assignment{strength: sure}, extent{user + 1, word.end})
}

// valueAfterPhrase finds the value in "password for the user admin: x", which may be on the next line.
func (s *scanner) valueAfterPhrase(a *assignment, from int) {
	own := s.lineAt(from)
	phrase := s.text[from:max(from, min(own.end, from+longestName))] + " "
	for _, sign := range [...]string{": ", " = ", " is "} {
		words, _, signed := strings.Cut(phrase, sign)
		if !signed || strings.ContainsAny(words, `,;{"`) || strings.Contains(words, ". ") {
			continue
		}
		at := from + len(words) + len(sign) - 1
		if next := s.argumentsFrom(at, 1); len(next) > 0 {
			s.addIfPassword(a, withoutPunctuation(s.text, next[0]))
		} else if below, exists := nextFilled(s.text, own); exists {
			s.lonePassword(a, below)
		}
	}
}

// withoutPunctuation leaves out what a sentence puts after a word.
func withoutPunctuation(text string, word extent) extent {
	if !quote.at(text, word.end) {
		for word.end > word.start && oneOf(text[word.end-1], ".,;:)") {
			word.end--
		}
	}
	return word
}

// dumpedValue finds the string that follows a quoted name with nothing but its length or its number
// in between, as PHP and Redis print them.
func (s *scanner) dumpedValue(a *assignment, from int) bool {
	if !quote.at(s.text, a.at.end) || a.strength < likely {
		return false
	}
	text := upTo(s.text, from+longestName)
	between := text[from : from+upToAny(text[from:], `"`)]
	words := strings.Trim(between, "0123456789()=>;: \t\r\n")
	isDump := digit.count(between) > 0 && (words == "" || words == "s" || words == "string")
	return isDump && s.quoted(a, from+len(between))
}
