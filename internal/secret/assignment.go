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

// assignment is a name that suggests a secret, and the place where its value would start.
type assignment struct {
	name     string
	at       extent // of the name, or of the field that holds the value on its behalf
	before   string // the end of the line before at
	strength strength
	joint    joint
	value    int
	// nested is set once the value has been sought in a field of its own, which is done only once.
	nested bool
}

// otherPlaces look for a value that no sign leads to, the surest first.
var otherPlaces = [...]func(*scanner, assignment){
	(*scanner).nextArgument, (*scanner).siblingValue, (*scanner).tableValues,
	(*scanner).nextWord, (*scanner).nextCell, (*scanner).stringNearby, (*scanner).printedBelow,
	(*scanner).sentBelow, (*scanner).reportedBelow,
}

// namedValue finds the value of the name that has a stem at that position. The name's place says
// where that is: after a sign, in a sibling field, in a column, in the next argument or the next word.
func (s *scanner) namedValue(stem int) {
	inPlaceholder := strings.HasPrefix(s.text[max(stem-len(placeholderWord+"_"), 0):], placeholderPrefix)
	if stem < s.namesRead || inPlaceholder {
		return
	}
	a := s.nameAround(stem)
	if a.strength == ordinary {
		return
	}
	known := len(s.found)
	isJoined := a.findJoint(s.text)
	if isJoined {
		s.valueOf(&a)
	}
	for _, place := range otherPlaces {
		if len(s.found) > known || (isJoined && a.strength < sure && byteAt(s.text, a.value) != '(') {
			break
		}
		place(s, a)
	}
	for i := known; i < len(s.found); i++ {
		s.found[i].named = true
		s.found[i].nameAt = a.at.start
	}
}

// nameAround reads the name that has a stem at that position, and weighs it.
func (s *scanner) nameAround(stem int) assignment {
	at := extent{nameChars.skipBack(s.text, stem), nameChars.skip(s.text, stem)}
	s.namesRead = at.end
	if at.end-at.start > longestName || byteAt(s.text, at.end) == '/' {
		return assignment{}
	}
	a := assignment{name: at.in(s.text), strength: s.weigh(at.in(s.text))}
	if a.strength < sure && a.isOperand(s.text, at) {
		return assignment{}
	}
	a.moveTo(s.text, at)
	switch {
	case byteAt(s.text, at.end) == '=' && oneOf(byteAt(s.text, at.start-1), "?&"):
		a.strength = s.strengthInQuery(&a)
	case a.isAuthorization(), hasSuffixFold(a.name, "cookie"):
		a.strength = likely
	case a.name == "PWD" && strings.HasSuffix(a.before, ";"): // in a connection string, and not the shell's
		a.strength = sure
	case a.name == "community" && strings.Contains(a.before, "snmp"):
		a.strength = sure
	case a.name == "secret" && strings.HasSuffix(a.before, ":") && strings.Contains(a.before, "secretsmanager"):
		a.strength = ordinary // in the name of a resource
	case a.name == "key" && a.isSubdirective():
		a.strength = sure
	case a.strength < sure && (hasPrefixFold(a.name, "key") || hasPrefixFold(a.name, "token")):
		s.widenLabel(&a)
	}
	return a
}

// isOperand reports whether the name, at that place, only ends an argument, an index or a statement.
// Most keys and tokens in programs do.
func (a *assignment) isOperand(text string, at extent) bool {
	switch byteAt(text, at.end) {
	case ')', ']', ';':
		return a.strength < likely
	case ',':
		previous := byteAt(text, blank.skipBack(text, at.start)-1)
		isValueOfField := previous == ':' || previous == '='
		return !isValueOfField && strings.IndexByte(a.name, '.') > 0
	}
	return false
}

// queryNames end the names that hold a secret in the query of a URL, if nowhere else.
var queryNames = wordList{text: "key sig signature"}

// strengthInQuery weighs a name that is a parameter of a URL.
func (s *scanner) strengthInQuery(a *assignment) strength {
	isSignature := a.name == "sig" || a.name == "signature"
	isParameter := queryNames.anyOf(hasSuffixFold, a.name) && !publicNames.has(a.name)
	isCode := a.name == "code" || a.name == "appid"
	// A page signs its pictures and adverts. A signature that grants access is padded base64.
	value := upTo(s.text[a.at.end+1:], longestName)
	isPadded := strings.HasSuffix(value[:base64Std.skip(value, 0)], "=")
	switch {
	case a.strength >= likely, !isParameter && !isCode:
		return a.strength
	case !isPadded && inPageLink(s.text, a.at.start):
		return ordinary
	case isSignature && isLayer(s.text):
		return faint
	case isCode:
		return possible
	}
	return likely
}

// isSubdirective reports whether the name is the second word of a line such as `tacacs-server key x`.
func (a *assignment) isSubdirective() bool {
	directive, isSpaced := strings.CutSuffix(a.before, " ")
	return isSpaced && lower.at(directive, 0) && classesIn(directive) == lower|hyphen
}

// widenLabel weighs a name again with its neighbour, since a label may have several words, as
// "API key" and "Key Content" have.
func (s *scanner) widenLabel(a *assignment) {
	if !letter.all(a.name) {
		return
	}
	label := a.at
	if blank.at(s.text, label.start-1) {
		label.start -= len(a.before) - letter.skipBack(a.before, len(a.before)-1)
	}
	if byteAt(s.text, label.end) == ' ' && upper.at(s.text, label.end+1) {
		end := letter.skip(upTo(s.text, label.end+longestName), label.end+1)
		if materialWords.hasFold(s.text[label.end+1 : end]) {
			label.end = end
			a.at.end = end
		}
	}
	if label.start < a.at.start-1 || label.end > a.at.start+len(a.name) {
		a.strength = s.weigh(label.in(s.text))
	}
}

const rememberedNames = 128

type weighedName struct {
	name     string
	strength strength
}

// weigh is strengthOf with a memory.
func (s *scanner) weigh(name string) strength {
	if s.weighed == nil {
		s.weighed = new([rememberedNames]weighedName)
	}
	const spread = 0x9e3779b1
	hash := (firstFour(name)*spread + firstFour(lastOf(name, 4)) + uint32(len(name))) * spread
	known := &s.weighed[hash>>16%rememberedNames]
	if known.name != name && !differOnlyInDigits(known.name, name) {
		*known = weighedName{name, strengthOf(name)}
	}
	return known.strength
}

// differOnlyInDigits is for numbered names, whose digits have no part in their strength.
func differOnlyInDigits(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) {
		if a[i] != b[i] && classes[a[i]]&classes[b[i]] != digit {
			return false
		}
	}
	return true
}

// moveTo makes the word at that place the one whose value is sought.
func (a *assignment) moveTo(text string, at extent) {
	a.at = at
	a.before = lastOf(text[:at.start], longestName)
	if strings.Contains(a.before, "\n") { // which is much quicker than a search backwards
		a.before = a.before[strings.LastIndexByte(a.before, '\n')+1:]
	}
}

func (a *assignment) isAuthorization() bool { return hasSuffixFold(a.name, "authorization") }

func (a *assignment) inQuery() bool {
	return a.joint == tight && oneOf(byteAt(a.before, len(a.before)-1), "?&")
}

// startsLine reports whether only indentation, a list's dash, or the marks of diff or grep precede the name.
func (a *assignment) startsLine() bool {
	before := strings.TrimSuffix(trimEnd(a.before, " \t\"'"), "export")
	before = trimEnd(before, " \t+-~<>#`*")
	fromGrep := strings.HasSuffix(before, ":") && visible.all(before) && classesIn(before)&(digit|dot) != 0
	return before == "" || before == "\ufeff" || digit.all(strings.TrimSpace(before)) || fromGrep
}

// closedAt returns the position after the name and what closes it: quotes, brackets or emphasis.
func (a *assignment) closedAt(text string) int {
	text = upTo(text, a.at.end+6)
	if size := digit.skip(text, a.at.end+1); byteAt(text, a.at.end) == '[' && byteAt(text, size) == ']' {
		return size + 1 // an array in C
	}
	return skipAny(text, a.at.end, "\"'`]*")
}
