package secret

import (
	"hash/maphash"
	"strings"
)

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
	// Most keys and tokens in programs end an argument, an index or a statement.
	if next := byteAt(s.text, at.end); a.strength < likely && oneOf(next, ")];") {
		return assignment{}
	}
	a.moveTo(s.text, at)
	inQuery := byteAt(s.text, at.end) == '=' && oneOf(byteAt(s.text, at.start-1), "?&")
	switch {
	case inQuery && (a.name == "sig" || a.name == "signature") && isLayer(s.text):
		// The escaped links of a web page sign its pictures and adverts, in hex.
		a.strength = faint
	case inQuery && queryNames.anyOf(hasSuffixFold, a.name) && !publicNames.has(a.name):
		a.strength = max(a.strength, likely)
	case inQuery && (a.name == "code" || a.name == "appid"):
		a.strength = possible
	case a.isAuthorization(), hasSuffixFold(a.name, "cookie"):
		a.strength = likely
	case a.name == "PWD" && strings.HasSuffix(a.before, ";"): // in a connection string, and not the shell's
		a.strength = sure
	case a.name == "community" && strings.Contains(a.before, "snmp"):
		a.strength = sure
	case a.strength < sure && letter.all(a.name) && blank.at(s.text, at.start-1):
		// A label may have several words, as "API key" has.
		kind := a.before[letter.skipBack(a.before, len(a.before)-1):]
		if len(kind) > 1 && (hasPrefixFold(a.name, "key") || hasPrefixFold(a.name, "token")) {
			a.strength = s.weigh(s.text[at.start-len(kind) : at.end])
		}
	}
	return a
}

type weighedName struct {
	name     string
	strength strength
}

// weigh is strengthOf with a memory.
func (s *scanner) weigh(name string) strength {
	if s.weighed == nil {
		s.weighed = new([64]weighedName)
		s.seed = maphash.MakeSeed()
	}
	known := &s.weighed[maphash.String(s.seed, name)%uint64(len(s.weighed))]
	if known.name != name {
		*known = weighedName{name, strengthOf(name)}
	}
	return known.strength
}

// queryNames end the names that hold a secret in the query of a URL, if nowhere else.
var queryNames = wordList{text: "key sig signature"}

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
	before := strings.TrimSuffix(strings.TrimRight(a.before, " \t\"'"), "export")
	before = strings.TrimRight(before, " \t+-~<>#`*")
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
