package secret

import "strings"

// listAt returns the items between the bracket at that position and its partner, and the position
// after that. A list that is never closed has the items that a comma ends.
func listAt(text string, opening int) (items []extent, end int) {
	start := space.skip(text, opening+1)
	depth := 0
	for at := start; at < len(text); at++ {
		switch c := text[at]; {
		case quote.has(c):
			if inside, isQuoted := quotedValue(text, at); isQuoted {
				at = inside.end
			}
		case oneOf(c, "([{"):
			depth++
		case oneOf(c, ")]}") && depth > 0:
			depth--
		case oneOf(c, ",)]}") && depth == 0:
			items = append(items, extent{start, max(start, space.skipBack(text, at))})
			if c != ',' {
				return items, at + 1
			}
			start = space.skip(text, at+1)
		}
	}
	return items, len(text)
}

// setterWords are in the names of the functions that take a setting's name, and then its value or default.
var setterWords = wordList{text: "define set setenv putenv put add env getenv environ setdefault header property"}

// nextArgument finds the argument after a name, as in setenv("NAME", "x") and ["--name", "x"], and
// those of a function that has the name.
func (s *scanner) nextArgument(a assignment) {
	at := blank.skip(s.text, a.closedAt(s.text))
	switch rest := s.text[at:]; {
	case strings.HasPrefix(rest, "(") && at == a.at.end:
		s.argumentsOf(a, at)
		return
	case strings.HasPrefix(rest, "=(") || strings.HasPrefix(rest, "= ("):
		s.argumentsOf(a, at+strings.IndexByte(rest, '('))
		return
	}
	a.joint = codeOnly
	isFlag := strings.HasPrefix(a.name, "--")
	if isFlag && s.lineAt(at).isItem && at >= s.lineAt(at).end { // in a list in YAML
		if next, exists := nextFilled(s.text, s.lineAt(at)); exists && next.isItem && s.text[next.content] != '-' {
			a.joint = colon
			s.lineValue(&a, next)
		}
		return
	}
	if byteAt(s.text, at) != ',' || a.strength < possible {
		return
	}
	a.value = skipAny(s.text, space.skip(s.text, at+1), "<")
	inside, isQuoted := quotedValue(upTo(s.text, a.value+longestUserInfo), a.value)
	switch {
	case !isQuoted, byteAt(s.text, inside.start) == '-' && isFlag:
	case a.isAuthorization() && strings.Contains(inside.in(s.text), " "):
		if !isPhrase(inside.in(s.text)) {
			s.authorization(a.value)
		}
	case quote.at(s.text, a.at.end) && (isFlag || a.isSetByCall()):
		s.quoted(&a, a.value)
	default:
		s.addIfPassword(&a, inside)
	}
}

// isPhrase reports whether a header's value ends in joined words, as "Bearer test-token" does. No service issues such.
func isPhrase(header string) bool {
	last := header[strings.LastIndexByte(header, ' ')+1:]
	return (lower | hyphen | underscore).all(last) && !lower.all(last)
}

// isSetByCall reports whether the name is the first argument of a function that sets or gets a setting.
func (a *assignment) isSetByCall() bool {
	call, isFirst := strings.CutSuffix(strings.TrimRight(a.before, " \"'"), "(")
	for _, word := range splitName(nil, call[nameChars.skipBack(call, len(call)):]) {
		if isFirst && setterWords.has(word) {
			return true
		}
	}
	return false
}

// loginWords end the names of the functions that take a user and a password.
var loginWords = wordList{text: "login auth authenticate authentication credential credentials connect " +
	"connection begin"}

// loginCall finds the password among the arguments of a function whose name ends just after that position.
func (s *scanner) loginCall(at int) {
	end := at + strings.IndexByte(s.text[at:], '(')
	if loginWords.anyOf(hasSuffixFold, s.text[:end]) {
		s.argumentsOf(assignment{name: lastOf(s.text[:end], len("authentication")), strength: likely}, end)
	}
}

// argumentsOf finds the secrets among the strings that a function is given.
func (s *scanner) argumentsOf(function assignment, opening int) {
	text := upTo(s.text, opening+recordReach/2)
	first := opening
	for first < len(text) && text[first] != ')' && !quote.has(text[first]) {
		first++
	}
	if !quote.at(text, first) || opening < s.callsRead {
		return
	}
	arguments, _ := listAt(text, opening)
	s.callsRead = first
	method := function.name[strings.LastIndexByte(function.name, '.')+1:]
	isSetter := (hasPrefixFold(method, "set") || hasPrefixFold(method, "with")) && strengthOf(method) == sure
	isLogin := loginWords.anyOf(hasSuffixFold, method) && len(arguments) > 1
	isPair := isLogin && len(arguments) == 2 && !strings.Contains(strings.ToLower(method), "connect")
	if isLogin {
		function = assignment{name: "password", strength: sure}
		arguments = arguments[1:]
	}
	function.joint = codeOnly
	for _, argument := range arguments {
		inside, isQuoted := quotedValue(text, argument.start)
		switch {
		case !isQuoted:
		case isSetter && len(arguments) == 1, isPair && quote.at(text, space.skip(text, opening+1)):
			s.quoted(&function, argument.start)
		default:
			s.addIfPassword(&function, inside)
		}
	}
}
