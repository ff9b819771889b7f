package fix

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// retype undoes what a web page or a word processor did to a command, and mends a pair of unlike quotes.
func retype(line string) Suggestion {
	var reasons []string
	step := func(why, next string) {
		if next != line {
			line = next
			reasons = append(reasons, why)
		}
	}
	step("the prompt was pasted too", withoutPrompt(line))
	step("the shell needs plain quotes, dashes and spaces", straighten(line))
	step("the quotes do not match", pairQuotes(line))
	if len(reasons) == 0 {
		return Suggestion{}
	}
	if _, err := parse(line); err != nil {
		return Suggestion{}
	}
	return because(strings.Join(reasons, "; "), line)
}

func withoutPrompt(line string) string {
	for {
		rest := strings.TrimLeftFunc(strings.TrimPrefix(line, "$"), unicode.IsSpace)
		if len(line)-len(rest) < len("$ ") {
			return line
		}
		line = rest
	}
}

// straighten leaves alone what stands in real quotes, and marks in the middle of a word, as in a file's name.
func straighten(line string) string {
	if !utf8.ValidString(line) {
		return line
	}
	var out strings.Builder
	var closers string // what ends the open quotation
	var straight rune  // and what to write for it
	previous := ' '
	for at, r := range line {
		rest := line[at+utf8.RuneLen(r):]
		next, _ := utf8.DecodeRuneInString(rest)
		opens := previous == ' ' || previous == '='
		switch {
		case previous == '\\':
		case closers != "":
			if strings.ContainsRune(closers, r) && (r != '’' || !unicode.IsLetter(next)) {
				r, closers = straight, ""
			}
		case r == '"' || r == '\'':
			straight = r
			closers = string(r)
		case opens && strings.ContainsRune("“”„", r):
			r = '"'
			straight = '"'
			closers = `“”"`
		case opens && strings.ContainsRune("‘’", r):
			r = '\''
			straight = '\''
			closers = "‘’'"
		case r == '\u00a0' || r == '\u202f':
			r = ' '
		case strings.ContainsRune("–—−", r) && beginsFlag(previous, next):
			if previous == ' ' && isLongFlag(line, rest, r) {
				out.WriteByte('-')
			}
			r = '-'
		}
		out.WriteRune(r)
		previous = r
	}
	return out.String()
}

// isLongFlag tells a word, which had two dashes before it, from a bundle of letters such as xzvf.
func isLongFlag(line, rest string, dash rune) bool {
	name := rest[:strings.IndexAny(rest+" ", " =")]
	program, _, _ := strings.Cut(strings.TrimPrefix(line, "sudo "), " ")
	if among("one-dash", program) || name[0] == '-' {
		return false
	}
	isWord := strings.ContainsAny(name, "aeiou") && (len(name) > 4 || among("short-words", name))
	return isWord || (dash == '—' && len(name) > 3)
}

// beginsFlag reports whether a dash between those two characters is at the start of a flag.
func beginsFlag(previous, next rune) bool {
	return (previous == ' ' || previous == '-') && (unicode.IsLetter(next) || unicode.IsDigit(next) || next == '-')
}

// pairQuotes mends a quotation that opens with one kind of quote and ends with the other.
func pairQuotes(line string) string {
	first := strings.IndexAny(line, `'"`)
	last := strings.LastIndexAny(line, `'"`)
	if first <= 0 || strings.Count(line, `'`) != 1 || strings.Count(line, `"`) != 1 {
		return line
	}
	opensWord := strings.ContainsAny(line[first-1:first], " =")
	closesWord := last+1 == len(line) || line[last+1] == ' '
	if !opensWord || !closesWord {
		return line
	}
	if _, err := parse(line); err == nil {
		return line
	}
	if strings.ContainsAny(line[first:last], "$`\\!") { // here the kind matters
		return line[:last] + line[first:first+1] + line[last+1:]
	}
	return strings.ReplaceAll(line, `'`, `"`)
}
