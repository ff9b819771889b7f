package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nacre/internal/lazy"
	"nacre/internal/markdown/latex"
	"nacre/internal/term"
)

// How far to look for the end of a formula.
const (
	longestInline  = 400
	longestDisplay = 4000
)

// dollarFormula returns the length of the $…$ that line begins with, or 0 if the dollar is money or
// a variable's. known is false if that depends on text yet to come.
func dollarFormula(line view) (length int, known bool) {
	text := line.text
	end := 1
	for ; end < len(text) && text[end] != '$'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	source := text[1:min(end, len(text))]
	switch {
	case isProse(source):
		return 0, true
	case line.growing() && slices.Contains([]string{"", "t", "th", "s", "st"}, text[min(end+1, len(text)):]):
		return 0, false
	case end >= len(text) || strings.TrimSpace(source) == "":
		return 0, true
	}
	after := firstRune(text[end+1:])
	switch {
	case strings.ContainsAny(source[:1], "_^") && loneScript().MatchString(source), source[0] == '\\' && !strings.HasSuffix(source, " "): // H$_2$O and $\sim$50
	case !looksLikeMaths(source), // 5 $ or 6 $
		unicode.IsDigit(after) || after == '{' || after == '(' || after == '_' || (after >= 'A' && after <= 'Z'), // $5-$10, $HOME/$USER
		strings.ContainsAny(source[len(source)-1:], `/:,;=-("`) && !strings.Contains(source, `\`):                // $dir/$file
		return 0, true
	case after >= 'a' && after <= 'z' && !isEnding(text[end+1:]) && !strings.ContainsAny(source, `\^`): // $a$b
		return 0, true
	}
	return end + 1, true
}

// looksLikeMaths is asked of the text between two dollars. With a space at one end it is prose, as in
// $5 and $10. With one at each it needs more to show for itself than 5 $ or 6 $ has.
func looksLikeMaths(source string) bool {
	inner := strings.TrimSpace(source)
	switch padded := strings.HasPrefix(source, " "); {
	case inner == "" || padded != strings.HasSuffix(source, " "):
		return false
	case !padded:
		return true
	}
	first := firstRune(inner)
	return strings.ContainsAny(inner, `\^_`) || ((isAlphanumeric(first) || first == '(' || first == '|') && (len(inner) == 1 || strings.ContainsAny(inner, "=+<>")))
}

var (
	loneScript = lazy.Regexp(`^[_^](.|\d+|\{.*\}|\\[a-z]+)$`)
	// The text of groups in sed's and grep's patterns.
	plainWord    = lazy.Regexp(`^[a-z]{3,}$`)
	alternatives = lazy.Regexp(`^\w{2,}(\\\|\w{2,})+$`)
)

// isPattern reports whether \(source\) is a group in a regular expression.
func isPattern(before rune, source string) bool {
	return strings.Contains(source, ".*") || (strings.Contains(source, `\|`) && alternatives().MatchString(source)) ||
		((before == '/' || before == '^') && plainWord().MatchString(source))
}

// isShellOrPrice reports whether the text between two $$ in the middle of a line is no formula, as
// in "kill $$; echo $$" and "$$ (fair), $$$ (dear)".
func isShellOrPrice(source, after string) bool {
	inner := strings.TrimSpace(source)
	lopsided := strings.HasPrefix(source, " ") != strings.HasSuffix(source, " ")
	return !strings.ContainsAny(source, `\^=`) &&
		(lopsided || strings.HasPrefix(after, "$") || !strings.ContainsFunc(inner, isAlphanumeric) || strings.HasSuffix(inner, ","))
}

// isEnding reports whether text begins with the end of a word such as $n$th.
func isEnding(text string) bool {
	return slices.Contains([]string{"th", "st", "s"}, text[:len(text)-len(strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz"))])
}

// endsWord reports whether the dollar that formula begins with belongs to the character before it
// instead, as in "5$ or 6$" and "^a$|^b$" but not "O$(n)$".
func endsWord(before rune, formula string) bool {
	first := firstRune(formula[1:])
	opens := unicode.IsLetter(first) || strings.ContainsRune("({", first) || (first == '|' && strings.HasSuffix(formula, "|$"))
	return before < utf8.RuneSelf && isAlphanumeric(before) && !strings.ContainsRune(`\^_`, first) && (!opens || strings.Contains(formula, " "))
}

// isProse reports whether source has what no formula has outside braces: code, bold, or two words
// in a row. Once true of a text, it is true of any that begins so.
func isProse(source string) bool {
	const shortestWord = 3
	depth, letters, wordsInRow, inCommand := 0, 0, 0, false
	for at, c := range source {
		switch {
		case c == '`', c == '"', strings.HasPrefix(source[at:], "**"):
			return true
		case c == '{':
			depth++
		case c == '}':
			depth--
		}
		switch {
		case depth > 0 || (inCommand && unicode.IsLetter(c)):
		case unicode.IsLetter(c):
			if letters++; (letters >= shortestWord && wordsInRow > 0) || (c >= 0x2e80 && letters > 1) {
				return true
			}
		case c == ' ' && letters >= shortestWord:
			letters, wordsInRow, inCommand = 0, wordsInRow+1, false
		default:
			letters, wordsInRow, inCommand = 0, 0, c == '\\'
		}
	}
	return false
}

func (r *Renderer) dollar(text string, beyond horizon) (used int) {
	line := lineView(text, longestInline, beyond)
	switch marks := runLength(line.text); {
	case marks == len(line.text) && line.growing():
		return 0
	case marks == 2:
		if used, isMaths := r.display(text, "$$", "$$", beyond); isMaths {
			return used
		}
		fallthrough
	case marks > 2:
		return r.literal(text[:marks])
	}
	length, known := dollarFormula(line)
	switch {
	case !known:
		return 0
	case length == 0 || endsWord(r.inline.previous, text[:length]):
		return r.literal("$")
	}
	r.inlineFormula(text[:length], text[1:length-1])
	return length
}

// backslashMaths handles \(, \[ and \begin. If it returns 0 and true, it cannot tell yet.
func (r *Renderer) backslashMaths(text string, beyond horizon) (used int, isMaths bool) {
	const begin = `\begin{`
	line := lineView(text, longestInline, beyond)
	switch {
	case strings.HasPrefix(text, `\[`):
		return r.display(text, `\[`, `\]`, beyond)
	case strings.HasPrefix(text, `\(`):
		end := strings.Index(line.text, `\)`)
		if end > 0 && isPattern(r.inline.previous, text[2:end]) {
			return r.literal(text[:end+2]), true
		}
		if end > 0 {
			r.inlineFormula(text[:end+2], text[2:end])
			return end + 2, true
		}
		if line.beyond == guessed {
			return r.hold(text), true
		}
		return 0, line.growing()
	case !strings.HasPrefix(text, begin):
		return 0, line.growing() && strings.HasPrefix(begin, text)
	}
	name, _, named := strings.Cut(line.text[len(begin):], "}")
	if !named || !latex.IsEnvironment(name) {
		return 0, !named && line.growing()
	}
	return r.display(text, "", `\end{`+name+"}", beyond)
}

// hold is the draft of a formula that is still open.
func (r *Renderer) hold(text string) (used int) {
	r.flow.words(term.Dim, "…")
	return len(text)
}

func opensDisplay(content string) bool {
	return strings.HasPrefix(content, "$$") || strings.HasPrefix(content, `\[`) || strings.HasPrefix(content, `\begin{`)
}

func (r *Renderer) inlineFormula(whole, source string) {
	if converted, ok := latex.Inline(source); ok {
		whole = converted
	}
	r.literal(whole)
}

// display handles a formula between open and end, which are part of it if open is empty. Only one
// that begins a line or ends one can span lines. If it returns 0 and true, it cannot tell yet.
func (r *Renderer) display(text, open, end string, beyond horizon) (used int, isMaths bool) {
	ahead := text[:min(len(text), longestDisplay)]
	source, _, closed := strings.Cut(ahead[len(open):], end)
	firstLine, _, spansLines := strings.Cut(source, "\n")
	ownLine := r.inline.previous == 0 && !r.inline.inCell
	mayWrap := ownLine || strings.TrimSpace(firstLine) == "" || strings.Contains(firstLine, `\begin`) || open == ""
	switch {
	case spansLines && !mayWrap, strings.Contains(source, "`"), open == "$$" && !ownLine && isProse(firstLine):
		return 0, false
	case !closed && len(text) < longestDisplay && beyond == guessed:
		return r.hold(text), true
	case !closed:
		return 0, len(text) < longestDisplay && beyond == moreToCome
	case open == "$$" && !ownLine && len(text) == len(source)+2*len(open) && beyond == moreToCome:
		return 0, true
	case open == "$$" && !ownLine && !spansLines && isShellOrPrice(source, text[len(source)+2*len(open):]):
		return 0, false
	case open == `\[` && !strings.ContainsAny(source, "\\^_=+<>\n") && source == strings.TrimSpace(source):
		return 0, false // escaped brackets, as in \[1\]
	}
	used = len(open) + len(source) + len(end)
	if open == "" {
		source += end
	}
	source = r.withoutMargins(source)

	rows, converted := latex.Display(source)
	fits := converted && !r.inline.inCell
	for _, row := range rows {
		fits = fits && term.Width(term.Plain.Text(row))+displayIndent <= r.flow.room()
	}
	switch {
	case !converted:
		for i, line := range strings.Split(r.withoutMargins(text[:used]), "\n") {
			if i > 0 {
				r.flow.endLine()
			}
			r.literal(line)
		}
	case fits && (len(rows) > 1 || ownLine):
		for _, row := range rows {
			r.flow.freshLine()
			r.flow.verbatim(r.inline.style(), strings.Repeat(" ", displayIndent)+row)
		}
	default:
		r.inlineFormula(text[:used], source)
	}
	return used, true
}

const displayIndent = 2

// withoutMargins removes the marks of the open containers from each line of source but the first.
func (r *Renderer) withoutMargins(source string) string {
	lines := strings.Split(source, "\n")
	for i, line := range lines[1:] {
		lines[i+1] = line[continueContainers(r.containers, view{text: line}).length:]
	}
	return strings.Join(lines, "\n")
}
