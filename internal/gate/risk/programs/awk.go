package programs

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nacre/internal/base/lazy"
	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
)

func (a *Analyzer) awk(c *Call) {
	files := c.Operands
	programs := c.Values("-e")
	if len(programs) == 0 && !c.Has("-f") && len(files) > 0 {
		programs, files = files[:1], files[1:]
	}
	source := strings.Join(programs, "\n")
	if hole.Wild(source) || awkReachesOut(strings.ReplaceAll(source, hole.SomeNumber, "")) || awkReachesOut(source) {
		a.Unvouch(source)
		a.Doubt(c.Name + " may run commands or write files")
		a.RunsUnseen = true
		for _, match := range awkOutlet().FindAllStringSubmatch(source, -1) {
			if strings.HasPrefix(match[1], ">") {
				a.Change(report.Writing, match[2])
			} else {
				a.shell.SearchCode(match[2] + " " + hole.AnyText)
			}
		}
		a.Skim(source)
	}
	if awkEnvironment().MatchString(source) {
		a.Pass("reveals", c.Name)
	}
	a.RunsUnseen = a.RunsUnseen || c.Has("-f")
	for _, file := range files {
		a.Read(file)
		switch {
		case strings.HasPrefix(file, "/inet"):
			a.Pass("sends", c.Name)
		case c.Has("-i"):
			a.Change(report.Replacing, file)
		}
	}
}

var (
	awkOutlet = lazy.Regexp(`(>>?|\||system *\() *"([^"]+)"`)
	// These are looked for inside strings too, so that no doubt about the quoting can hide them.
	awkEscape = lazy.Regexp(`system[ \t]*\(|getline *[^;}\n]*<|@[a-zA-Z_]\w*[ \t]*["(]|ARGV|"/inet|\\\n`)
)

// awkReachesOut reports whether a program may do more than read its input and print.
func awkReachesOut(source string) bool {
	if awkEscape().MatchString(source) {
		return true
	}
	return strings.ContainsAny(source, "|>") && (&awkScan{}).redirects(source, false, 0, false)
}

// awkKeywords are the words after which a slash begins a pattern.
var awkKeywords = []string{"print", "printf", "return", "case", "else", "do", "in", "exit"}

// awkScan looks for a pipe, or for ">" in a print statement.
type awkScan struct{ guesses int }

// redirects goes on from a point where a print statement may be open, inside that many parentheses,
// and where a slash would be a division if afterValue is set.
func (s *awkScan) redirects(text string, printing bool, nesting int, afterValue bool) bool {
	const mostGuesses = 32
	var previous byte
	for i := 0; i < len(text); i++ {
		switch letter := text[i]; {
		case letter == ' ' || letter == '\t':
			continue
		case letter == '#':
			i += max(strings.IndexByte(text[i:]+"\n", '\n')-1, 0)
			continue
		case letter == '/' && strings.IndexByte(")+-$", previous) >= 0: // it can be either
			s.guesses++
			if s.guesses > mostGuesses {
				return true
			}
			if end := closing(text[i:]); end > 0 && s.redirects(text[i+end+1:], printing, nesting, true) {
				return true
			}
			afterValue = false
		case letter == '"', letter == '/' && !afterValue:
			end := closing(text[i:])
			if end < 0 {
				return s.guesses == 0
			}
			if letter == '/' && endsInBrackets(text[i:], end) { // awks differ on that
				return true
			}
			i += end
			afterValue = true
		case isWordByte(letter):
			end := i + 1
			for end < len(text) && isWordByte(text[end]) {
				end++
			}
			word := strings.TrimLeft(text[i:end], "0123456789.")
			if word == "print" || word == "printf" {
				printing, nesting = true, 0
			}
			i = end - 1
			afterValue = !slices.Contains(awkKeywords, word)
		case strings.HasPrefix(text[i:], "||"):
			i++
			afterValue = false
		case letter == '|', letter == '>' && printing && nesting <= 0:
			return true
		case letter == ';', letter == '}', letter == '\n' && afterValue:
			printing, afterValue = false, false
		default:
			nesting += strings.Count("([", string(letter)) - strings.Count(")]", string(letter))
			afterValue = letter == ')' || letter == ']'
		}
		previous = text[i]
		if strings.HasSuffix(text[:i+1], "length") || strings.HasSuffix(text[:i+1], "getline") {
			previous = ')'
		}
	}
	return false
}

// closing returns the index of the character that ends the string or pattern at the start of text, or -1.
func closing(text string) int {
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i
		}
	}
	return -1
}

// endsInBrackets reports whether the slash at end is inside a bracket expression of the pattern.
func endsInBrackets(pattern string, end int) bool {
	for i := 1; i < end; i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '[':
			length := bracketLength(pattern[i:])
			i += length - 1
			if i > end || i >= len(pattern) {
				return true
			}
			if isEscaped := pattern[i-1] == '\\' && !strings.HasSuffix(pattern[:i], `\\`); isEscaped {
				return true
			}
		}
	}
	return false
}

func isWordByte(b byte) bool {
	return b == '_' || b == '.' || b >= utf8.RuneSelf || unicode.IsDigit(rune(b)) || unicode.IsLetter(rune(b))
}
