package markdown

import (
	"slices"
	"strings"
	"unicode"

	"nacre/internal/base/lazy"
)

// recent is the source of the last few words of a line. It tells where the prose holds a shell command
// with no backticks round it, whose dollars and backslashes are neither mathematics nor escapes.
type recent struct {
	text   [128]byte
	length int
	skips  bool
}

// add takes the source that has just been drawn.
func (r *recent) add(source string) {
	if r.skips {
		*r = recent{}
		return
	}
	source = source[max(len(source)-len(r.text), 0):]
	kept := min(r.length, len(r.text)-len(source))
	copy(r.text[:], r.text[r.length-kept:r.length])
	r.length = kept + copy(r.text[kept:], source)
}

// skipNext is for a formula or a code span, which ends any command and begins none.
func (r *recent) skipNext() { r.skips = true }

var (
	// commandNames are those that take patterns or variables, and are not also words of a sentence.
	commandNames = []string{
		"awk", "cd", "cp", "echo", "egrep", "expr", "gawk", "grep", "jq", "kill", "ls", "mv", "perl", "printf", "rg",
		"rm", "sed", "xargs",
	}
	flagWord = lazy.Regexp(`^--?[A-Za-z][\w-]*(=.*)?$`)
	// shellStart is how only shell source begins a word: with a string that is assigned, a substitution
	// for sed, or a quoted pattern.
	shellStart = lazy.Regexp(`^([A-Z][A-Z0-9_]+=['"$]|['":]?%?s[/|#]|['"]\^|'(\\|$))`)
)

// inCommand reports whether the next character is in a shell command: whether something that begins
// one has come, and since then only what could be its arguments.
func (r *recent) inCommand() bool {
	var (
		inside   bool
		quote    byte // that is open
		previous string
	)
	words := strings.Split(string(r.text[:r.length]), " ")
	for i, word := range words {
		whole := i < len(words)-1
		switch {
		case quote != 0:
		case whole && slices.Contains(commandNames, strings.TrimLeft(word, `("*`)):
			inside = true
			word = "" // a quotation mark before it is the sentence's
		case beginsCommand(word, previous):
			inside = true
		case whole && inside:
			inside = isFlag(previous) || mayBeArgument(word)
		}
		if inside {
			quote = quoteAfter(word, quote)
			inside = quote != 0 || !whole || !endsClause(word)
		}
		previous = word
	}
	return inside
}

func beginsCommand(word, previous string) bool {
	isPlaceToSearch := previous == "find" && strings.IndexAny(word, "./~") == 0
	return isFlag(word) || isPlaceToSearch || (strings.ContainsAny(word, `'=/|#^`) && shellStart().MatchString(word))
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") && flagWord().MatchString(word) }

// mayBeArgument is false for a word of a sentence.
func mayBeArgument(word string) bool {
	return strings.ContainsAny(word, `'"\$/|*!{}<>=&`) || !strings.ContainsFunc(word, unicode.IsLetter)
}

func endsClause(word string) bool {
	return strings.Trim(word, ".") != "" && strings.ContainsAny(word[len(word)-1:], ",.:")
}

// quoteAfter returns the quotation mark that is open after word, given the one that was open before, or 0.
func quoteAfter(word string, quote byte) byte {
	for i := range len(word) {
		switch mark := word[i]; {
		case mark == quote:
			quote = 0
		case quote == 0 && (mark == '\'' || mark == '"') && (i == 0 || word[i-1] == '='):
			quote = mark
		}
	}
	return quote
}
