package markdown

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"nacre/internal/base/safetext"
	"nacre/internal/term"
)

// inline is the state of a line of prose.
type inline struct {
	base            term.Style
	heading, inCell bool
	open            []emphasis
	previous        rune // of the source, or 0 at the start
	inAddress       bool // the word so far is a bare URL or a Windows path, where marks are not markup
	recent          recent
}

func (in inline) style() term.Style {
	style := in.base
	for _, open := range in.open {
		style = style.With(open.style())
	}
	return style
}

// special holds the characters that may begin something other than plain text.
const special = "\\`$*_~[!<&#:\n"

// prose draws the text or the construct that text begins with. It returns 0 if it cannot tell yet.
func (r *Renderer) prose(text string, beyond horizon) (used int) {
	if r.inline.inAddress {
		used = r.address(text, beyond)
	} else {
		used = r.construct(text, beyond)
	}
	if used > 0 {
		r.inline.previous, _ = utf8.DecodeLastRuneInString(text[:used])
		r.inline.recent.add(text[:used])
	}
	return used
}

func (r *Renderer) construct(text string, beyond horizon) (used int) {
	switch text[0] {
	case '\\':
		return r.backslash(text, beyond)
	case '`':
		return r.codeSpan(text, beyond)
	case '$':
		if r.inline.recent.inCommand() {
			return r.literal("$")
		}
		return r.dollar(text, beyond)
	case '*', '_', '~':
		return r.emphasis(text, beyond)
	case '[', '!':
		return r.link(text, beyond)
	case '<':
		return r.angle(text, beyond)
	case '&':
		return r.entity(text, beyond)
	case '#':
		return r.hashes(text, beyond)
	case ':':
		if beyond == moreToCome && (text == ":" || text == ":/") {
			return 0
		}
		r.inline.inAddress = strings.HasPrefix(text, "://")
		return r.literal(":")
	}
	return r.plain(text, beyond)
}

// plain draws the first character of text as it is, and the plain text after it.
func (r *Renderer) plain(text string, beyond horizon) (used int) {
	switch end := strings.IndexAny(text[1:], special); {
	case end >= 0:
		return r.literal(text[:1+end])
	case beyond == moreToCome && text[len(text)-1] != ' ': // a mark may yet combine with the last character
		used = r.literal(text[:safetext.LastCharacter(text)])
		if last := inert(text[used:]); strings.TrimSpace(last) != "" && last[0] > ' ' {
			r.flow.approach(last)
		}
		return used
	}
	return r.literal(text)
}

func (r *Renderer) literal(text string) (used int) {
	r.flow.words(r.inline.style(), text)
	return len(text)
}

// address draws the rest of a bare URL, up to any marks that end it.
func (r *Renderer) address(text string, beyond horizon) (used int) {
	line := lineView(text, longestAddress, beyond)
	endsAddress := func(c rune) bool { return c <= ' ' || c >= utf8.RuneSelf || strings.ContainsRune("<`", c) }
	end := strings.IndexFunc(line.text, endsAddress)
	if end < 0 && line.growing() {
		return 0
	}
	if end < 0 {
		end = len(line.text)
	}
	r.inline.inAddress = false
	if url := strings.TrimRight(line.text[:end], "*_~.,;:!?)"); url != "" {
		return r.literal(url)
	}
	return r.construct(text, beyond)
}

// drawWhole draws source, which is complete and on one line, in a state of its own.
func (r *Renderer) drawWhole(source string, within inline) {
	outer := r.inline
	for r.inline = within; source != ""; {
		source = source[r.prose(source, theEnd):]
	}
	r.inline = outer
}

// backslash escapes only what could be markup, so that C:\.config and \d\.\d stay as they are.
func (r *Renderer) backslash(text string, beyond horizon) (used int) {
	if len(text) == 1 && beyond == moreToCome {
		return 0
	}
	escapesTable := r.inline.inCell && strings.HasPrefix(text, `\|`)
	if r.inline.recent.inCommand() && !escapesTable && !strings.HasPrefix(text, `\_`) {
		return r.shellEscape(text)
	}
	if used, isMaths := r.backslashMaths(text, beyond); isMaths {
		return used
	}
	switch rest := text[1:]; {
	case strings.HasPrefix(rest, "\n") && r.inline.previous != ' ': // a hard break, which every line has
		return 1
	case strings.HasPrefix(rest, `\`):
		r.inline.inAddress = true
		return r.literal(`\\`)
	case rest != "" && strings.ContainsRune("`*_{}[]()<>#+-!|~$&%", rune(rest[0])),
		strings.HasPrefix(rest, ".") && unicode.IsDigit(r.inline.previous):
		return 1 + r.literal(rest[:1])
	}
	r.inline.inAddress = r.inline.previous == ':'
	return r.literal(`\`)
}

// shellEscape draws a backslash as it is, with the mark that it keeps from the shell.
func (r *Renderer) shellEscape(text string) (used int) {
	if len(text) > 1 && text[1] != '\n' && text[1] != '`' && strings.IndexByte(special, text[1]) >= 0 {
		return r.literal(text[:2])
	}
	return r.literal(`\`)
}

// longestCodeSpan is how far to look for the closing backticks.
const longestCodeSpan = 1000

// codeSpanLength returns the length of the code span that line begins with, or 0.
func codeSpanLength(line string) int {
	marks := runLength(line)
	for at := marks; ; {
		next := strings.IndexByte(line[at:], '`')
		if next < 0 {
			return 0
		}
		length := runLength(line[at+next:])
		at += next + length
		if length == marks {
			return at
		}
	}
}

func (r *Renderer) codeSpan(text string, beyond horizon) (used int) {
	line := lineView(text, longestCodeSpan, beyond)
	marks, length := runLength(line.text), codeSpanLength(line.text)
	var code string
	switch {
	case line.growing() && (length == 0 || length == len(line.text)):
		return 0
	case length > 0:
		code = line.text[marks : length-marks]
	case line.beyond == guessed:
		code, length = line.text[marks:], len(line.text)
	default:
		return r.literal(text[:marks])
	}
	if len(code) > 2 && code[0] == ' ' && code[len(code)-1] == ' ' && strings.Trim(code, " ") != "" {
		code = code[1 : len(code)-1]
	}
	if r.inline.inCell {
		code = strings.ReplaceAll(code, `\|`, "|")
	}
	if r.Unstyled {
		code = "`" + code + "`"
	}
	r.flow.words(r.inline.style().With(term.Accent), code)
	r.inline.recent.skipNext()
	return length
}

// protectedLength returns the length of the escape, code span or formula that line begins with, in
// which marks mean nothing, or 0.
func protectedLength(line string) int {
	switch line[0] {
	case '`':
		return max(codeSpanLength(line[:min(len(line), longestCodeSpan)]), runLength(line))
	case '$':
		length, _ := dollarFormula(lineView(line, longestInline, theEnd))
		return length
	case '\\':
		if end := strings.Index(line[:min(len(line), longestInline)], `\)`); end > 0 && line[1] == '(' {
			return end + 2
		}
		return min(2, len(line))
	}
	return 0
}

func (r *Renderer) entity(text string, beyond horizon) (used int) {
	const longestEntity = 34
	line := lineView(text, longestEntity, beyond)
	end := 1 + strings.IndexFunc(line.text[1:], func(c rune) bool { return c != '#' && !isAlphanumeric(c) })
	if end == 0 && line.growing() {
		return 0
	}
	// The library also decodes a name that only begins like an entity, as in &notify;
	decoded := html.UnescapeString(line.text[:end+1])
	if line.text[end] == ';' && !strings.HasSuffix(decoded, ";") && decoded != "\ufffd" {
		r.literal(decoded)
		return end + 1
	}
	return r.literal("&")
}

// hashes drops the marks that may close a heading.
func (r *Renderer) hashes(text string, beyond horizon) (used int) {
	if !r.inline.heading || r.inline.previous != ' ' {
		return r.plain(text, beyond)
	}
	switch line := lineView(text, glance, beyond); {
	case line.capped || strings.Trim(line.text, "# \r") != "":
		return r.literal("#")
	case line.growing():
		return 0
	default:
		return len(line.text)
	}
}

func isAlphanumeric(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }
