package secret

import "strings"

// passwordSymbols are what people add to a password because a rule demands it.
const passwordSymbols = "!#$%&*@^"

// compliantPassword finds a word such as Summer2024! or S3cret!Pa55 wherever it stands, from the
// position of a symbol's neighbour. Little but a password has capitals, digits and such a symbol.
func (s *scanner) compliantPassword(at int) {
	const longest = 32
	if at < s.wordsRead {
		return
	}
	isPart := func(at int) bool { return base64URL.at(s.text, at) || oneOf(byteAt(s.text, at), passwordSymbols) }
	word := extent{at, at}
	for isPart(word.start-1) && at-word.start <= longest {
		word.start--
	}
	for isPart(word.end) {
		word.end++
	}
	s.wordsRead = word.end
	opens := word.start == 0 || (space|quote).at(s.text, word.start-1) || oneOf(s.text[word.start-1], "=:,|>/(")
	endsSentence := byteAt(s.text, word.end) == '.' && !visible.at(s.text, word.end+1)
	closes := !(visible&^quote).at(s.text, word.end) || oneOf(s.text[word.end], ",;|<)") || endsSentence
	if opens && closes && word.end-word.start <= longest && looksCompliant(word.in(s.text)) && !s.inBlob(word) {
		s.add(word.start, word.end)
	}
}

// looksCompliant reports whether value begins as a word, and has digits and a symbol that no syntax explains.
func looksCompliant(value string) bool {
	at := strings.IndexAny(value, passwordSymbols)
	mark := value[at]
	head, tail := value[:at], value[at+1:]
	isWord := upper.at(head, 0) && lower.count(head) >= 3 && alnum.all(head) && upper.count(head) <= 2
	hasEntity := strings.Contains(value, "&#") || strings.HasSuffix(value, "&amp") || strings.HasSuffix(value, "&quot")
	if len(value) < 8 || !isWord || isCamelCase(head) || isTechnical(head) || hasEntity {
		return false
	}
	isMember := len(tail) > 4 && (isWords(tail) || (lower | digit).all(tail) || isCamelCase(tail))
	switch {
	case isMember, mark == '*' && tail == "": // a member, an object's address, or a pointer
		return false
	case mark == '$' && tail == "" && !digit.at(head, len(head)-1): // the end of a pattern
		return false
	case mark == '%' && (len(tail) < 3 || isFormat(value) || strings.Contains(tail, "%") || tail[0] == '2'):
		return false
	case mark == '!':
		return digit.count(value) > 0 && len(tail) <= 8 && !strings.ContainsAny(tail, "&%")
	}
	return digit.count(head) >= 2 || (mark == '@' && len(tail) >= 2 && digit.all(tail))
}

// inBlob reports whether a word is part of something like base85, in which any word may turn up.
func (s *scanner) inBlob(word extent) bool {
	const reach = 40
	around := s.text[max(word.start-reach, 0):min(word.end+reach, len(s.text))]
	return symbol.count(around)*5 > len(around) && changesIn(around, visible)*2 > len(around) && len(around) > reach
}

// afterAdministrator finds the string after one such as "root", in a call or a list.
func (s *scanner) afterAdministrator(at int) {
	user, isQuoted := quotedValue(upTo(s.text, at+longestName), at)
	if !isQuoted || byteAt(s.text, user.end+1) != ',' {
		return
	}
	if password, isQuoted := quotedValue(upTo(s.text, user.end+longestName), space.skip(s.text, user.end+2)); isQuoted {
		s.addIfPassword(&assignment{strength: sure}, password)
	}
}

// secretCall finds the key or the password that a function is given, from the position of a part of its
// name that says it takes one, such as a library of hashes.
func (s *scanner) secretCall(at int) {
	if end := nameChars.skip(upTo(s.text, at+longestName), at); byteAt(s.text, end) == '(' {
		s.argumentsOf(assignment{strength: sure}, end)
	}
}

// afterUser finds the password in user:password or user/password, after a word such as "login".
func (s *scanner) afterUser(at int) {
	end := letter.skip(upTo(s.text, at+longestName), at)
	if !oneOf(byteAt(s.text, end), ":= ") || alnum.at(s.text, at-1) || s.pairAfterPhrase(end) {
		return
	}
	user, next, exists := s.argumentAt(skipAny(s.text, end, ":= "))
	if !exists {
		return
	}
	password := extent{user.start + upToAny(user.in(s.text), ":/") + 1, user.end}
	if password.start > user.end {
		// In a sentence, anything may be the second word after "user".
		if s.text[end] == ' ' && !upper.at(s.text, end-1) && !strings.HasPrefix(s.text[next:], " / ") {
			return
		}
		password, _, exists = s.argumentAt(skipAny(s.text, next, " /"))
	}
	// A user is followed by many things, so this takes only what has both cases as well as digits.
	if !exists {
		return
	}
	if value := password.in(s.text); classesIn(value)&alnum == alnum && looksChosen(value) {
		s.add(password.start, password.end)
	}
}

// pairAfterPhrase reports whether a phrase such as " for staging is ann / x" begins at that position, and finds x.
func (s *scanner) pairAfterPhrase(at int) bool {
	if !strings.HasPrefix(s.text[at:], " for ") && !strings.HasPrefix(s.text[at:], " is ") {
		return false
	}
	phrase, _, isPair := strings.Cut(upTo(s.text[at:], longestName), " / ")
	if !isPair || !(nameChars | blank).all(phrase) {
		return false
	}
	word, _, exists := s.argumentAt(at + len(phrase) + len(" / "))
	return exists && s.addIfPassword(&assignment{strength: sure}, withoutPunctuation(s.text, word))
}

// afterDataSource finds the password in a call such as open("pgsql:host=db", "ann", "x"), from a
// position in the first string.
func (s *scanner) afterDataSource(at int) {
	text := upTo(s.text, at+recordReach/2)
	end := (visible &^ quote).skip(text, at)
	if !quote.at(text, end) || byteAt(text, end+1) != ',' {
		return
	}
	if rest, _ := listAt(text, end+1); len(rest) >= 2 {
		s.quoted(&assignment{name: "password", strength: sure, joint: codeOnly}, rest[1].start)
	}
}
