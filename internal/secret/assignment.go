package secret

import "strings"

const longestName = 80

// joint is what stands between a name and its value.
type joint int

const (
	tight    joint = iota // NAME=value
	spaced                // name = value, in an INI file or in code
	colon                 // name: value, in YAML, code or prose
	word                  // --name value, or a line of .netrc
	element               // <name>value</name>
	codeOnly              // name := value and the like, where only a quoted value is a literal
)

// assignment is a name with a stem in it, and the place where its value would start.
type assignment struct {
	before   string // the end of the line before the name
	name     string
	strength strength
	joint    joint
	value    int
	listed   bool // the value is a later item of a list
}

// namedValue finds the value of the name that has a stem at that position.
func (s *scanner) namedValue(stem int) {
	if stem < s.namesRead || strings.HasPrefix(s.text[max(stem-len(placeholderWord+"_"), 0):], placeholderPrefix) {
		return
	}
	text := s.text
	end := nameChars.skip(text, stem)
	s.namesRead = end
	if !(space|quote).at(text, end) && !oneOf(byteAt(text, end), `=:>]\,(`) {
		return
	}
	start := nameChars.skipBack(text, stem)
	if end-start > longestName {
		return
	}
	before := lastOf(text[:start], longestName)
	if strings.HasSuffix(before, `\`) && oneOf(text[start], "nt") { // an escaped line break
		start, before = start+1, `"`
	}
	a := assignment{name: text[start:end], before: before}
	if !a.findJoint(text, end) {
		return
	}
	a.before = a.before[strings.LastIndexByte(a.before, '\n')+1:]
	switch {
	case hasSuffixFold(a.name, "authorization"):
		s.authorization(a.value)
	case hasSuffixFold(a.name, "cookie") && a.joint == colon:
		s.cookies(a.value)
	default:
		if a.strength = strengthOf(a.name); a.inQuery() && queryNames.anyOf(hasSuffixFold, a.name) {
			a.strength = max(a.strength, likely)
		}
		if a.strength != ordinary {
			s.valueOf(&a)
		}
	}
}

// queryNames end the names that hold a secret in the query of a URL, if nowhere else.
var queryNames = wordList{text: "key sig signature"}

func (a *assignment) inQuery() bool {
	return a.joint == tight && oneOf(byteAt(a.before, len(a.before)-1), "?&")
}

// findJoint reads from the end of the name to the start of its value, if it has one.
func (a *assignment) findJoint(text string, nameEnd int) bool {
	text = upTo(text, nameEnd+2*longestName)
	closed := nameEnd
	for closed < nameEnd+4 && oneOf(byteAt(text, closed), `"'\]`) {
		closed++
	}
	at := blank.skip(text, closed)
	sign, next := byteAt(text, at), byteAt(text, at+1)
	switch rest := text[at:]; {
	case sign == '=' && (next == '=' || next == '~') && (at > nameEnd || !isEnvName(a.name)), sign == ':' && next == ':':
		return false
	case oneOf(sign, ":?") && next == '=' && isEnvName(a.name): // in a makefile
		a.joint, at = spaced, at+2
	case sign == '=' && next == '>', oneOf(sign, ":?") && next == '=', oneOf(sign, "|?") && next == sign && strings.Contains(a.name, "env."):
		a.joint, at = codeOnly, at+2
	case sign == '=' && at == nameEnd && !blank.has(next):
		a.joint, a.value = tight, at+1
		return true
	case sign == '=' && at == nameEnd && isEnvName(a.name): // it is set to nothing
		return false
	case sign == '=':
		a.joint, at = spaced, at+1
	case sign == ':' && next == '-' && strings.HasSuffix(a.before, "${"):
		a.joint, a.value = tight, at+2
		return true
	case sign == ',' && closed > nameEnd && a.takesWord(rest) && strings.HasPrefix(a.name, "--"): // in a list of arguments
		a.joint, at = codeOnly, at+1
	case sign == ':':
		if typed := afterType(text, at+1); typed > 0 {
			a.joint, at = codeOnly, typed
		} else {
			a.joint, at = colon, afterProperties(text, at+1)
		}
	case sign == '>' && at == nameEnd:
		a.joint, at = element, at+1
		if strings.HasPrefix(rest, "><![CDATA[") {
			at += len("<![CDATA[")
		}
		a.value = at
		prefix := strings.TrimSuffix(a.before, ":") // of a namespace
		return byteAt(prefix, nameChars.skipBack(prefix, len(prefix))-1) == '<'
	case sign == '>' && at == nameEnd+1 && strings.HasSuffix(a.before, ` name="`):
		a.joint, a.value = element, at+1
		return true
	case sign == ',' && settingCalls.anyOf(hasSuffixFold, lastBut(a.before)), sign == '(' && at == nameEnd && isSetter(a.name):
		a.joint, at = codeOnly, at+1
	case strings.HasPrefix(rest, "string = "):
		a.joint, at = codeOnly, at+len("string =")
	case at > closed && closed == nameEnd && a.takesWord(rest):
		a.joint = word
	default:
		return a.findValueField(text, closed)
	}
	a.value = blank.skip(text, at)
	return true
}

// settingCalls take the name of a setting, and then its value or its default.
var settingCalls = wordList{text: "define( env( setdefault( environ.get( env.fetch("}

func isSetter(name string) bool {
	method := name[strings.LastIndexByte(name, '.')+1:]
	return (hasPrefixFold(method, "set") || hasPrefixFold(method, "with")) && strengthOf(method) == sure
}

// afterProperties skips the anchor or the tag of a YAML value, and the bracket that opens a list of strings.
func afterProperties(text string, from int) int {
	start := blank.skip(text, from)
	if rest := text[start:]; strings.HasPrefix(rest, `["`) {
		return start + 1
	} else if end := visible.skip(text, start); (strings.HasPrefix(rest, "&") || strings.HasPrefix(rest, "!!")) && byteAt(text, end) == ' ' && visible.at(text, end+1) && text[end+1] != '#' {
		return end
	}
	return from
}

func lastBut(text string) string { return text[:max(len(text)-1, 0)] }

// afterType returns the position after `str =` in `password: str = "x"`, or 0.
func afterType(text string, from int) int {
	start := blank.skip(text, from)
	if byteAt(text, start) == '&' {
		start++
	}
	if end := wordChars.skip(text, start); end > start && strings.HasPrefix(text[end:], " = ") {
		return end + len(" =")
	}
	return 0
}

// findValueField reads on to a field called value, as follows a name in Kubernetes and in .NET's settings.
func (a *assignment) findValueField(text string, from int) bool {
	const field = "value"
	if byteAt(text, from) == ',' {
		from++
	}
	at := (space | quote).skip(text, from)
	if !hasPrefixFold(text[at:], field) {
		return false
	}
	label := strings.TrimRight(a.before, `"' :=`)
	a.before = ""
	return (hasSuffixFold(label, "name") || hasSuffixFold(label, "key")) && a.findJoint(text, at+len(field))
}

// takesWord reports whether a space alone joins the name to the value that rest begins with.
func (a *assignment) takesWord(rest string) bool {
	if strings.HasPrefix(a.name, "--") {
		return !strings.HasPrefix(rest, "-") && !strings.HasPrefix(a.name, "--no-") && !strings.HasPrefix(a.name, "--ask-")
	}
	before := strings.TrimRight(a.before, " \t\r\n")
	switch a.name {
	case "requirepass", "masterauth", "bindpw", "rootpw":
		return before == "" || strings.Contains(a.before[len(before):], "\n")
	case "PASSWORD":
		return strings.HasPrefix(rest, "'")
	case "password": // in SQL, or in .netrc after `login NAME` or `machine HOST`
		if strings.HasPrefix(rest, "'") && (hasSuffixFold(before, " with") || hasSuffixFold(before, " encrypted")) {
			return true
		}
		before = strings.TrimRight(before[:visible.skipBack(before, len(before))], " \t")
		value := visible.skip(rest, 0)
		after := rest[blank.skip(rest, value):]
		alone := after == "" || lineBreak.has(after[0]) || netrcWords.has(after[:lower.skip(after, 0)])
		return alone && netrcWords.has(before[visible.skipBack(before, len(before)):])
	}
	if setting := strings.TrimSuffix(strings.TrimRight(a.before[:visible.skipBack(a.before, len(a.before))], " "), " --global"); configures(setting) {
		return true
	}
	return isEnvName(a.name) && (definers.anyOf(strings.HasSuffix, before) || strings.HasSuffix(before, "set -x"))
}

func configures(command string) bool {
	return strings.HasSuffix(command, "config set") || strings.HasSuffix(command, "configure set") || strings.HasSuffix(command, "git config")
}

// definers come before a variable's name where no sign joins it to its value.
var definers = wordList{text: "ENV setenv setx -gx -Ux -lx #define"}

var netrcWords = wordList{text: "login machine account"}

// startsLine reports whether only indentation, a list's dash, or the marks of diff or grep precede the name.
func (a *assignment) startsLine() bool {
	before := strings.TrimSuffix(strings.TrimRight(a.before, " \t\"'"), "export")
	before = strings.TrimRight(before, " \t+-<>#`")
	return before == "" || before == "\ufeff" || digit.all(strings.TrimSpace(before)) || (strings.HasSuffix(before, ":") && visible.all(before) && classesIn(before)&(digit|dot) != 0)
}
