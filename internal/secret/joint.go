package secret

import "strings"

// findJoint reads from the end of the name to the start of its value, if a sign joins the two.
func (a *assignment) findJoint(text string) bool {
	text = upTo(text, a.at.end+4*longestName)
	at := blank.skip(text, a.closedAt(text))
	rest := text[at:]
	switch {
	case a.opensElement():
		return a.findContent(text)
	case strings.HasPrefix(rest, "="):
		return a.findAfterEquals(text, at)
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "?="):
		if isEnvName(a.name) { // in a makefile
			return a.join(spaced, text, at+2)
		}
		return a.join(codeOnly, text, at+2)
	case strings.HasPrefix(rest, ":"):
		return a.findAfterColon(text, at)
	case strings.HasPrefix(rest, "||"), strings.HasPrefix(rest, "??"):
		return strings.Contains(a.name, "env.") && a.join(codeOnly, text, at+2)
	case strings.HasPrefix(rest, "<- "): // in R
		return a.join(codeOnly, text, at+2)
	case strings.HasPrefix(rest, "string = "):
		return a.join(codeOnly, text, at+len("string ="))
	case strings.HasPrefix(rest, "{") && at > a.at.end: // a block with a label, as in HCL
		return a.join(codeOnly, text, at)
	case strings.HasPrefix(rest, `"`) && strings.HasPrefix(rest[nameChars.skip(rest, 1):], `" {`): // or with two
		return a.join(codeOnly, text, at+strings.IndexByte(rest, '{'))
	}
	return at > a.at.end && blank.at(text, a.at.end) && a.takesWord(text, at) && a.join(word, text, at)
}

// join notes that the value is the next thing from that position on.
func (a *assignment) join(by joint, text string, from int) bool {
	a.joint = by
	a.value = from
	if by != tight && by != element {
		a.value = blank.skip(text, from)
	}
	return true
}

func (a *assignment) findAfterEquals(text string, at int) bool {
	next, touches := byteAt(text, at+1), at == a.at.end
	isVariable := touches && isEnvName(a.name)
	switch {
	case oneOf(next, "=~") && !isVariable: // a comparison
		return false
	case next == '>' && !isVariable && strings.HasSuffix(a.before, "["): // as PHP prints an array
		return a.join(word, text, at+2)
	case next == '>' && !isVariable:
		return a.join(codeOnly, text, at+2)
	case touches && !blank.has(next):
		return a.join(tight, text, at+1)
	}
	return !isVariable && a.join(spaced, text, at+1) // a variable with a space there is set to nothing
}

func (a *assignment) findAfterColon(text string, at int) bool {
	rest := text[at+1:]
	switch {
	case quote.at(rest, 0), digit.at(rest, 0): // as in compact JSON
		return a.join(colon, text, at+1)
	case strings.HasPrefix(rest, ": ") && a.before == "": // base64 in LDIF
		return a.join(colon, text, at+2)
	case strings.HasPrefix(rest, ":"), strings.HasSuffix(a.before, "[type="): // a scope, or a selector in CSS
		return false
	case strings.HasPrefix(rest, "-") && strings.HasSuffix(a.before, "${"):
		return a.join(tight, text, at+2)
	case strings.HasPrefix(rest, "** "): // the end of a label in Markdown
		return a.join(colon, text, at+3)
	}
	if typed := afterType(text, at+1); typed > 0 {
		return a.join(codeOnly, text, typed)
	}
	return a.join(colon, text, afterProperties(text, at+1))
}

// afterType returns the position after `str =` in `password: str = "x"`, or 0.
func afterType(text string, from int) int {
	start := skipAny(text, from, " &")
	end := skipAny(text, wordChars.skip(text, start), "?")
	if end > start && strings.HasPrefix(text[end:], " = ") {
		return end + len(" =")
	}
	return 0
}

// afterProperties skips the anchor or the tag of a YAML value.
func afterProperties(text string, from int) int {
	start := blank.skip(text, from)
	if !strings.HasPrefix(text[start:], "&") && !strings.HasPrefix(text[start:], "!!") {
		return from
	}
	if end := visible.skip(text, start); byteAt(text, end) == ' ' && visible.at(text, end+1) && text[end+1] != '#' {
		return end
	}
	return from
}

// opensElement reports whether the name is that of an XML element, perhaps in a namespace.
func (a *assignment) opensElement() bool {
	if prefix, inNamespace := strings.CutSuffix(a.before, ":"); inNamespace {
		return byteAt(prefix, nameChars.skipBack(prefix, len(prefix))-1) == '<'
	}
	return strings.HasSuffix(a.before, "<")
}

// findContent reads past the rest of the XML tag that the name is in.
func (a *assignment) findContent(text string) bool {
	attributes, _, closed := strings.Cut(upTo(text[a.at.end:], 4*longestName), ">")
	if !closed || strings.HasSuffix(attributes, "/") || strings.Contains(attributes, "<") {
		return false
	}
	content := text[a.at.end+len(attributes)+1:]
	content = strings.TrimPrefix(content[space.skip(content, 0):], "<![CDATA[")
	return a.join(element, text, len(text)-len(content))
}

// takesWord reports whether a space alone joins the name to the value at that position, so surely
// that a plain word will do.
func (a *assignment) takesWord(text string, value int) bool {
	rest := text[value:]
	if strings.HasPrefix(a.name, "-") && len(a.name) > 3 && !oneOf(byteAt(a.before, len(a.before)-1), ")]") {
		isSwitch := strings.HasPrefix(a.name, "--no-") || strings.HasPrefix(a.name, "--ask-")
		return !isSwitch && !strings.HasPrefix(rest, "-")
	}
	before := a.before[:blank.skipBack(a.before, len(a.before))]
	if a.strength < sure && !isEnvName(a.name) && !strings.Contains(before, "config") {
		return false
	}
	previous := before[visible.skipBack(before, len(before)):]
	after := rest[blank.skip(rest, visible.skip(rest, 0)):]
	isLast := after == "" || oneOf(after[0], "\r\n#")
	switch {
	case a.strength == sure && quote.at(rest, 0): // a directive, or SQL
		inside, _ := quotedValue(rest, 0)
		isAlone := before == "" && !isVerb(a.name) && !letter.at(rest, blank.skip(rest, inside.end+1))
		return isAlone || isEnvName(a.name) || sqlWords.hasFold(previous) || definers.has(previous)
	case a.name == "password" && hasSuffixFold(previous, "password"): // a setting's type, after its name
		return isLast && !lower.all(previous)
	case a.name == "password" && followsLogin(lastOf(text[:a.at.start], longestName), before == ""):
		return isLast || netrcWords.has(after[:lower.skip(after, 0)])
	case a.strength == sure && before == "" && isLast:
		return isDirective(a.name, rest[:visible.skip(rest, 0)])
	}
	command := strings.TrimRight(a.before[:visible.skipBack(a.before, len(a.before))], " ")
	return configures(strings.TrimSuffix(command, " --global")) || (isEnvName(a.name) && definers.has(previous))
}

// isVerb is for the one name of a secret that is as often a word of a sentence.
func isVerb(name string) bool { return strings.EqualFold(name, "pass") }

// followsLogin reports whether text ends in a keyword of .netrc or the like, with its value.
func followsLogin(text string, onEarlierLine bool) bool {
	words := strings.Fields(text)
	if len(words) < 2 {
		return false
	}
	keyword := words[len(words)-2]
	return netrcWords.has(keyword) || (onEarlierLine && (keyword == "user" || keyword == "username"))
}

// isDirective tells a line such as `auth_pass letmein` from a field with its type, and from the end of a sentence.
func isDirective(name, value string) bool {
	isCompound := classesIn(name)&(underscore|hyphen) != 0 || (sureWords.has(name) && len(name) > len("pass"))
	isType := isWords(value) && (upper.at(value, 0) || strings.Contains(value, "."))
	return isCompound && classesIn(name)&upper == 0 && !isType && !strings.HasPrefix(value, "-")
}

func configures(command string) bool {
	return strings.HasSuffix(command, "config set") || strings.HasSuffix(command, "configure set") ||
		strings.HasSuffix(command, "git config")
}

var (
	// definers come before a variable's name where no sign joins it to its value.
	definers   = wordList{text: "ENV setenv SetEnv setx -x -gx -Ux -lx #define fastcgi_param uwsgi_param option"}
	sqlWords   = wordList{text: "with encrypted login"}
	netrcWords = wordList{text: "login machine account"}
)
