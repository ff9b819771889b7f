package secret

import "strings"

// valueOf finds a's value if it is a literal, and not code or prose.
func (s *scanner) valueOf(a *assignment) {
	switch {
	case a.isAuthorization():
		s.authorization(a.value)
	case hasSuffixFold(a.name, "cookie"):
		s.cookies(a)
	case a.joint == element:
		s.content(a)
	case s.valueBelow(a):
	case s.braced(a):
	case s.listItems(a):
	case s.quoted(a, a.value):
		first, _ := quotedValue(s.text, a.value)
		s.laterLiterals(a, first.end+1)
	case byteAt(s.text, a.value) == '{' && s.nestedValue(*a, a.value+1):
	case a.joint == codeOnly && s.printedValue(a):
	case a.joint == codeOnly || !s.bare(a):
		s.laterLiterals(a, a.value)
	}
}

// printedValue reports whether a secret without quotes ends the line after an arrow, and finds it.
func (s *scanner) printedValue(a *assignment) bool {
	if !strings.HasSuffix(s.text[:a.value], "=> ") {
		return false
	}
	end := tokenChars.skip(upTo(s.text, a.value+longestUserInfo), a.value)
	return !(visible|blank).at(s.text, end) && s.addIfPassword(a, extent{a.value, end})
}

// quoted reports whether a string opens at from, and finds it if it is a secret.
func (s *scanner) quoted(a *assignment, from int) bool {
	inside, isQuoted := quotedValue(s.text, from)
	if !isQuoted {
		return false
	}
	if value := inside.in(s.text); a.fits(value) && (looksGenerated(value) || !a.describedBy(value)) {
		s.add(inside.start, inside.end)
		s.namesRead = max(s.namesRead, inside.end)
	}
	return true
}

// braced reports whether the value is in braces, which quote it in a connection string, and finds it.
func (s *scanner) braced(a *assignment) bool {
	if byteAt(s.text, a.value) != '{' || a.joint != tight || !strings.HasSuffix(a.before, ";") {
		return false
	}
	value, _, closed := strings.Cut(upTo(s.text[a.value+1:], longestName), "}")
	isSecret := closed && a.fits(value) && !isVariable(value)
	if isSecret {
		s.add(a.value+1, a.value+1+len(value))
	}
	return isSecret
}

// listItems reports whether the value is a list of strings, and finds those that are secrets.
func (s *scanner) listItems(a *assignment) (isList bool) {
	if byteAt(s.text, a.value) != '[' || isVerb(a.name) {
		return false
	}
	// Go prints a list of one as [value].
	if end := tokenChars.skip(s.text, a.value+1); byteAt(s.text, end) == ']' && a.joint == colon {
		s.addIfPassword(a, extent{a.value + 1, end})
	}
	for at := a.value; at == a.value || byteAt(s.text, at) == ','; isList = true {
		start := space.skip(s.text, at+1)
		inside, isQuoted := quotedValue(s.text, start)
		if !isQuoted {
			break
		}
		if item := inside.in(s.text); !upper.at(item, 0) || !isWords(item) { // which would be a type or a label
			s.quoted(a, start)
		}
		s.namesRead = max(s.namesRead, inside.end)
		at = inside.end + 1
	}
	return isList
}

// laterLiterals finds the strings in the rest of an expression, such as a default, the argument of a
// conversion, or the new value in a plan. Only their looks tell them from the name of a setting.
func (s *scanner) laterLiterals(a *assignment, from int) {
	text := upTo(s.text, from+2*longestName)
	depth := 0
	for at := from; at < len(text); at++ {
		switch c := text[at]; {
		case (nameChars | blank).has(c):
		case quote.has(c):
			inside, isQuoted := quotedValue(upTo(s.text, at+longestUserInfo), at)
			if !isQuoted {
				return
			}
			if strings.HasSuffix(text[:at], "-> ") {
				s.quoted(a, at)
			} else if !namesHex(text[from:at]) {
				s.addIfPassword(a, inside)
			}
			at = inside.end
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case oneOf(c, ",;") && depth == 0, oneOf(c, "\n={})"), c == ':' && alnum.at(text, at-1) && blank.at(text, at+1):
			return
		}
	}
}

// namesHex reports whether code decodes hex, which is how test vectors are written.
func namesHex(code string) bool { return strings.Contains(strings.ToLower(code), "hex") }

// addIfPassword finds a value whose place is in doubt, if it looks like a password by itself.
func (s *scanner) addIfPassword(a *assignment, value extent) bool {
	text := value.in(s.text)
	isPassphrase := a.strength == sure && looksLikePassphrase(text) && strings.Contains(strings.ToLower(a.name), "pass")
	convincing := isPassphrase || a.strength.isConvincedBy(text)
	if convincing {
		s.add(value.start, value.end)
	}
	return convincing
}

// content finds the text of an XML element.
func (s *scanner) content(a *assignment) {
	if byteAt(s.text, a.value) == '<' {
		s.nestedValue(*a, a.value)
		return
	}
	text, closer := upTo(s.text[a.value:], 16*longestUserInfo), "<"
	if strings.HasSuffix(s.text[:a.value], "[CDATA[") {
		closer = "]]></"
	}
	value, after, closed := strings.Cut(text, closer)
	value = strings.TrimRight(value, " \t\r\n")
	closed = closed && (closer != "<" || strings.HasPrefix(after, "/"))
	if closed && !strings.Contains(value, "\n") && a.fits(value) && !a.describedBy(value) {
		s.add(a.value, a.value+len(value))
		s.namesRead = max(s.namesRead, a.value+len(value))
	}
}

// fits asks less of a value in a setting or a flag, where a token is not a parser's.
func (a *assignment) fits(value string) bool {
	if a.strength < sure && len(value) < shortestKnown {
		return false
	}
	inVariable := a.joint == tight && (isEnvName(a.name) || a.before == "" || a.inQuery())
	if a.strength == likely && (a.joint == word || inVariable) && len(value) >= 6 && !isStandIn(value) {
		isLongWord := len(value) >= 12 && !strings.Contains(value, " ") && (a.inQuery() || a.startsLine())
		if isLongWord || hasSuffixFold(a.name, "token") {
			return true
		}
	}
	return a.strength.fits(value)
}

// quotedValue returns the inside of the string that opens at from and closes on the same line.
func quotedValue(text string, from int) (inside extent, quoted bool) {
	if oneOf(byteAt(text, from), "bruNL@") && oneOf(byteAt(text, from+1), `"'`) {
		from++
	}
	if !quote.at(text, from) {
		return extent{}, false
	}
	mark, start := text[from], from+1
	if byteAt(text, from+1) == mark && byteAt(text, from+2) == mark {
		start += 2
	}
	for end := start; end < len(text) && !lineBreak.has(text[end]); end++ {
		c := text[end]
		escapes := c == '\\' && (mark == '"' || alnum.at(text, end+2))
		isDoubled := c == '\'' && mark == c && byteAt(text, end+1) == c && end > start
		if escapes || isDoubled {
			end++
		} else if c == mark {
			return extent{start, end}, true
		}
	}
	return extent{}, false
}

// describedBy reports whether a quoted value is a label, a message or the code between two strings.
func (a *assignment) describedBy(value string) bool {
	isConcatenated := strings.HasPrefix(value, "+") && strings.HasSuffix(value, "+")
	if blank.has(value[0]) || oneOf(value[0], ",)") || isConcatenated {
		return true
	}
	if a.setsVariable() {
		return false
	}
	if isMessage(value) {
		return true
	}
	if !isWords(strings.TrimRight(value, ":!? ")) {
		return false
	}
	bare := func(text string) string { return strings.Join(splitName(nil, text), "") }
	switch {
	case strings.Contains(value, " "):
		return (upper.has(value[0]) && hasStem(value)) || isSentence(value)
	case isEnvName(value):
		return strengthOf(value) > faint
	case value[0] == '_' && len(value) > 1 && a.isType(value[1:]): // as Python quotes a private type
		return true
	}
	isKeyOfMap := strings.Contains(value, "_") && bare(a.name) == bare(value)+"key"
	return isKeyOfMap || strings.HasSuffix(bare(a.name), bare(value))
}

// isMessage reports whether value is a capitalised sentence that speaks of a secret.
func isMessage(value string) bool {
	return upper.has(value[0]) && strings.Count(value, " ") >= 2 && hasStem(value)
}
