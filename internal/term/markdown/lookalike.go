package markdown

// Dollars and escaped brackets are also money, shell variables and regular expressions. These rules
// tell those from mathematics.

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nacre/internal/base/lazy"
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
	if !isFormula(source, text[end+1:]) {
		return 0, true
	}
	return end + 1, true
}

// isFormula is asked of the text between two dollars, which is not blank, and of the rest of the line.
func isFormula(source, rest string) bool {
	isScript := strings.ContainsAny(source[:1], "_^") && loneScript().MatchString(source) // H$_2$O
	isCommand := source[0] == '\\' && !strings.HasSuffix(source, " ")                     // $\sim$50
	if isScript || isCommand {
		return true
	}
	after := firstRune(rest)
	// The second dollar begins something itself, as in $5-$10 and $HOME/$USER.
	beginsNext := unicode.IsDigit(after) || strings.ContainsRune("{(_", after) || (after >= 'A' && after <= 'Z')
	// As in $dir/$file, and in $a$b.
	endsInJoint := strings.ContainsAny(source[len(source)-1:], `/:,;=-("`) && !strings.Contains(source, `\`)
	runsOn := after >= 'a' && after <= 'z' && !isEnding(rest) && !strings.ContainsAny(source, `\^`)
	return looksLikeMaths(source) && !beginsNext && !endsInJoint && !runsOn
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
	beginsTerm := isAlphanumeric(first) || first == '(' || first == '|'
	symbolOrRelation := len(inner) == 1 || strings.ContainsAny(inner, "=+<>")
	return strings.ContainsAny(inner, `\^_`) || (beginsTerm && symbolOrRelation)
}

var (
	loneScript = lazy.Regexp(`^[_^](.|\d+|\{.*\}|\\[a-z]+)$`)
	// The text of groups in sed's and grep's patterns.
	plainWord    = lazy.Regexp(`^[a-z]{3,}$`)
	alternatives = lazy.Regexp(`^\w{2,}(\\\|\w{2,})+$`)
	repeated     = lazy.Regexp(`\[\^?[\w:\[\]-]+\](\*|\\[+{?])|^\[(a-z|A-Z|0-9|\^)`)
	// A group of tests for find or [, and a colour in bash's prompt.
	findTests    = lazy.Regexp(`^ +(\\?! +)?-([a-z]{4,}|[defnrswxzL]) +[^-+= ]`)
	promptEscape = lazy.Regexp(`^\\(e|033|x1b)[\[\]]`)
)

// isPattern reports whether \(source\) is a group in a regular expression, or in a call of find.
func isPattern(before rune, source string) bool {
	return findTests().MatchString(source) || repeated().MatchString(source) || strings.Contains(source, ".*") ||
		(strings.Contains(source, `\|`) && alternatives().MatchString(source)) ||
		((before == '/' || before == '^') && plainWord().MatchString(source))
}

// isShellOrPrice reports whether the text between two $$ in the middle of a line is no formula, as
// in "kill $$; echo $$" and "$$ (fair), $$$ (dear)".
func isShellOrPrice(source, after string) bool {
	inner := strings.TrimSpace(source)
	lopsided := strings.HasPrefix(source, " ") != strings.HasSuffix(source, " ")
	inPriceList := strings.HasPrefix(after, "$") || strings.HasSuffix(inner, ",")
	onlySigns := !strings.ContainsFunc(inner, isAlphanumeric)
	return !strings.ContainsAny(source, `\^=`) && (lopsided || inPriceList || onlySigns)
}

// isEnding reports whether text begins with the end of a word such as $n$th.
func isEnding(text string) bool {
	letters := len(text) - len(strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz"))
	return slices.Contains([]string{"th", "st", "s"}, text[:letters])
}

// endsWord reports whether the dollar that formula begins with belongs to the character before it
// instead, as in "5$ or 6$" and "^a$|^b$" but not "O$(n)$".
func endsWord(before rune, formula string) bool {
	first := firstRune(formula[1:])
	inBars := first == '|' && strings.HasSuffix(formula, "|$")
	opens := unicode.IsLetter(first) || strings.ContainsRune("({", first) || inBars
	afterWord := before < utf8.RuneSelf && isAlphanumeric(before)
	return afterWord && !strings.ContainsRune(`\^_`, first) && (!opens || strings.Contains(formula, " "))
}

// isProse reports whether source has what no formula has outside braces: code, bold, or two words
// in a row. Once true of a text, it is true of any that begins so.
func isProse(source string) bool {
	const shortestWord = 3
	var depth, letters, wordsInRow int
	inCommand := false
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
			letters++
			if (letters >= shortestWord && wordsInRow > 0) || (c >= 0x2e80 && letters > 1) {
				return true
			}
		case c == ' ' && letters >= shortestWord:
			letters = 0
			wordsInRow++
			inCommand = false
		default:
			letters, wordsInRow = 0, 0
			inCommand = c == '\\'
		}
	}
	return false
}
