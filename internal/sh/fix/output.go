package fix

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// output is what a failed command printed, or its head and tail. It is foreign text.
type output struct {
	text  string
	lower string   // text with its ASCII letters in lower case, so the offsets agree
	lines []string // those that are not blank
}

func readOutput(text string) output {
	const kept = 8 << 10
	if len(text) > 2*kept {
		text = text[:kept] + "\n" + text[len(text)-kept:]
	}
	out := output{text: text, lower: lower(text)}
	for line := range strings.Lines(text) {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
		if line != "" {
			out.lines = append(out.lines, line)
		}
	}
	return out
}

func lower(text string) string {
	letters := []byte(text)
	for i, b := range letters {
		if 'A' <= b && b <= 'Z' {
			letters[i] += 'a' - 'A'
		}
	}
	return string(letters)
}

func (o output) empty() bool { return len(o.lines) == 0 }

// says reports whether the output holds a phrase from the named list.
func (o output) says(list string) bool { return phraseEnd(o.lower, list) >= 0 }

// saying returns the lines that hold a phrase from the named list.
func (o output) saying(list string) (lines []string) {
	if o.says(list) {
		for _, line := range o.lines {
			if phraseEnd(lower(line), list) >= 0 {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// speakers returns the calls whose names begin a line of the output, as in "cat: ...", or all if none does.
func (o output) speakers(calls []call) []call {
	named := slices.DeleteFunc(slices.Clone(calls), func(c call) bool {
		return !slices.ContainsFunc(o.lines, func(line string) bool { return strings.HasPrefix(line, c.name()+": ") })
	})
	if len(named) == 0 {
		return calls
	}
	return named
}

// aboutCode reports whether the output is a compiler's or a test's, whose complaints are not about the command.
func (o output) aboutCode() bool {
	return o.says("code") || slices.ContainsFunc(o.lines, func(line string) bool {
		file, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		isFileName := strings.Contains(file, ".") && !strings.Contains(file, " ")
		return isFileName && rest != "" && unicode.IsDigit(rune(rest[0]))
	})
}

const quotes = "'\"`‘’“”"

// trim takes the quotes and the punctuation of a sentence off a word.
func trim(token string) string {
	return strings.TrimRight(strings.TrimLeft(token, quotes+"([{"), quotes+")]}.,:;?!")
}

// mentions reports whether line holds text as a whole word.
func mentions(line, text string) bool {
	const edges = " \t:,()[]=" + quotes
	for from := 0; text != ""; {
		at := strings.Index(line[from:], text)
		if at < 0 {
			break
		}
		start := from + at
		before, _ := utf8.DecodeLastRuneInString(line[:start])
		rest := strings.TrimPrefix(line[start+len(text):], ".") // a full stop
		after, _ := utf8.DecodeRuneInString(rest)
		if (start == 0 || strings.ContainsRune(edges, before)) && (rest == "" || strings.ContainsRune(edges, after)) {
			return true
		}
		from = start + 1
	}
	return false
}

func anyMentions(lines []string, text string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return mentions(line, text) })
}

// quotations returns the pieces of line that stand between quotes.
func quotations(line string) (pieces []string) {
	start := -1
	previous := ' '
	for at, r := range line {
		switch {
		case !strings.ContainsRune(quotes, r):
		case start >= 0:
			pieces = append(pieces, line[start:at])
			start = -1
		case !unicode.IsLetter(previous): // not an apostrophe
			start = at + len(string(r))
		}
		previous = r
	}
	return pieces
}

func indented(line string) bool { return line[0] == ' ' || line[0] == '\t' }

// stem splits off the value in --flag=value or task:value.
func stem(text string) (name, value string) {
	if at := strings.IndexAny(text, "=:"); at > 0 && strings.Contains(text, "=") {
		return text[:at], text[at:]
	}
	return text, ""
}

// rejected returns the arguments of c that the output calls unknown. Those that it quotes hide the others.
func (o output) rejected(c call) []word {
	if !o.says("unknown") || o.aboutCode() {
		return nil
	}
	var complaints, quoted []string
	listing := false
	for _, line := range o.lines {
		switch {
		case phraseEnd(lower(line), "unknown") >= 0:
			complaints = append(complaints, line)
			quoted = append(quoted, quotations(line)...)
			listing = strings.HasSuffix(line, "found:")
		case listing && indented(line):
			complaints = append(complaints, line)
		default:
			listing = false
		}
	}
	var sure, possible []word
	for _, arg := range c.args {
		name, _ := stem(arg.text)
		switch {
		case !arg.plain || name == "--help" || atStake(c, arg):
		case slices.ContainsFunc(quoted, func(text string) bool {
			return text == arg.text || text == name || "--"+text == name || "--"+text == arg.text
		}):
			sure = append(sure, arg)
		case anyMentions(complaints, name):
			possible = append(possible, arg)
		}
	}
	if len(sure) > 0 {
		return sure
	}
	return possible
}
