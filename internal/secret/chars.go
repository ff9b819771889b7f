package secret

import "strings"

// class is a set of kinds of byte.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	underscore
	hyphen
	dot
	slash
	plusOrEquals
	blank
	lineBreak
	quote
	symbol // all the rest, including each byte of a character that is not ASCII

	letter    = lower | upper
	alnum     = letter | digit
	space     = blank | lineBreak
	wordChars = alnum | underscore
	base64URL = wordChars | hyphen
	base64Std = alnum | slash | plusOrEquals
	nameChars = base64URL | dot
	// tokenChars is what a bearer token may hold.
	tokenChars = nameChars | base64Std
	visible    = tokenChars | quote | symbol
)

// classes is laid out by the compiler. A byte that it leaves out is a symbol.
var classes = [256]class{
	'a': lower, 'b': lower, 'c': lower, 'd': lower, 'e': lower, 'f': lower, 'g': lower, 'h': lower, 'i': lower,
	'j': lower, 'k': lower, 'l': lower, 'm': lower, 'n': lower, 'o': lower, 'p': lower, 'q': lower, 'r': lower,
	's': lower, 't': lower, 'u': lower, 'v': lower, 'w': lower, 'x': lower, 'y': lower, 'z': lower, 'A': upper,
	'B': upper, 'C': upper, 'D': upper, 'E': upper, 'F': upper, 'G': upper, 'H': upper, 'I': upper, 'J': upper,
	'K': upper, 'L': upper, 'M': upper, 'N': upper, 'O': upper, 'P': upper, 'Q': upper, 'R': upper, 'S': upper,
	'T': upper, 'U': upper, 'V': upper, 'W': upper, 'X': upper, 'Y': upper, 'Z': upper,
	'0': digit, '1': digit, '2': digit, '3': digit, '4': digit,
	'5': digit, '6': digit, '7': digit, '8': digit, '9': digit,
	'_': underscore, '-': hyphen, '.': dot, '/': slash, '+': plusOrEquals, '=': plusOrEquals,
	' ': blank, '\t': blank, '\n': lineBreak, '\r': lineBreak, '"': quote, '\'': quote, '`': quote,
}

func classOf(c byte) class {
	if k := classes[c]; k != 0 {
		return k
	}
	return symbol
}

func (k class) has(c byte) bool { return classes[c]&k != 0 || (k&symbol != 0 && classes[c] == 0) }

// at is false outside text.
func (k class) at(text string, i int) bool { return uint(i) < uint(len(text)) && k.has(text[i]) }

// skip returns the end of the run of k that begins at from.
func (k class) skip(text string, from int) int {
	for from < len(text) && k.has(text[from]) {
		from++
	}
	return from
}

// skipBack returns the start of the run of k that ends at end.
func (k class) skipBack(text string, end int) int {
	for end > 0 && k.has(text[end-1]) {
		end--
	}
	return end
}

func (k class) all(text string) bool { return k.skip(text, 0) == len(text) }

func (k class) any(text string) bool {
	for i := range len(text) {
		if k.has(text[i]) {
			return true
		}
	}
	return false
}

func (k class) count(text string) (n int) {
	for i := range len(text) {
		if k.has(text[i]) {
			n++
		}
	}
	return n
}

func classesIn(text string) (k class) {
	var borrowed class // gets the highest bit, symbol's, only from an entry of 0
	for i := range len(text) {
		own := classes[text[i]]
		k |= own
		borrowed |= own - 1
	}
	return k | borrowed&symbol
}

// byteAt returns 0 outside text.
func byteAt(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

// oneOf is quicker than strings.IndexByte for a set of a few bytes.
func oneOf(c byte, set string) bool {
	for i := range len(set) {
		if set[i] == c {
			return true
		}
	}
	return false
}

// skipAny returns the end of the run of bytes from set that begins at from.
func skipAny(text string, from int, set string) int {
	for from < len(text) && oneOf(text[from], set) {
		from++
	}
	return from
}

// upToAny returns the position of the first byte from set, or len(text).
func upToAny(text, set string) int {
	if at := strings.IndexAny(text, set); at >= 0 {
		return at
	}
	return len(text)
}

// extent is a part of a text.
type extent struct{ start, end int }

func (e extent) in(text string) string { return text[e.start:e.end] }

// upTo and lastOf bound a look forward or back, which keeps a scan linear.
func upTo(text string, end int) string      { return text[:min(end, len(text))] }
func lastOf(text string, length int) string { return text[max(len(text)-length, 0):] }

// hasPrefixFold and hasSuffixFold ignore the case of ASCII letters.
func hasPrefixFold(text, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if difference := text[i] ^ prefix[i]; difference != 0 && (difference != 'a'-'A' || !letter.has(text[i])) {
			return false
		}
	}
	return true
}

func hasSuffixFold(text, suffix string) bool { return hasPrefixFold(lastOf(text, len(suffix)), suffix) }

// byteSet says of each byte whether it is a member.
type byteSet [256]bool

// trimEnd is strings.TrimRight without the cost of making a set.
func trimEnd(text, set string) string {
	for text != "" && oneOf(text[len(text)-1], set) {
		text = text[:len(text)-1]
	}
	return text
}
