package hint

import (
	"strings"
	"unicode"
)

// Command returns words as a command for a hint, in backticks. Pasted into a POSIX shell, zsh or
// fish, it gives the program exactly those words.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return "`" + strings.Join(quoted, " ") + "`"
}

// Quote returns text as one word of such a command, quoted only if it must be.
func Quote(text string) string {
	isSpecial := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_-.,/:@+=", c)
	}
	if text != "" && text[0] != '=' && !strings.ContainsFunc(text, isSpecial) {
		return text
	}
	// A backslash goes outside the quotes too, because inside them fish takes it as an escape.
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(text) + "'"
}
