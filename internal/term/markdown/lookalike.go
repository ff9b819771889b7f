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
