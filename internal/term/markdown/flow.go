package markdown

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/term"
)

// page gathers output, with neighbours of one style in one span.
type page struct {
	spans []term.Span
	style term.Style
	open  []byte
	lines int
}

func (p *page) add(style term.Style, text string) {
	if style != p.style && text != "" {
		p.finish()
		p.style = style
	}
	p.open = append(p.open, text...)
}

func (p *page) finish() []term.Span {
	if len(p.open) > 0 {
		p.spans = append(p.spans, p.style.Text(string(p.open)))
		p.open = p.open[:0]
	}
	return p.spans
}

type piece struct {
	style term.Style
	text  string
}

// flow fills lines with words. It is the only thing that knows the width.
type flow struct {
	out     *page
	width   int
	measure int // the width that words are filled to, if that is less
	column  int // as the terminal has it, which is width when the line is exactly full
	// splitWords ends a line inside a word that is too long for it. Otherwise the terminal wraps
	// the word, which keeps a long address in one piece for copying.
	splitWords bool
	// hyphensBreak lets a line end after a hyphen between two letters.
	hyphensBreak bool

	lead, hang []term.Span // what begins the next line, and those after it
	leadDrawn  bool
	hasWords   bool // the line has more than its lead

	spaces     int
	spaceStyle term.Style
	earlier    []piece // the word in hand is earlier and then last
	last       piece
	wordWidth  int
	joins      bool // a break before the next character is forbidden
	breaks     bool // a break before the next character is allowed
	spilling   bool // the word is too long for a line, and is written as it comes
}

// begin starts a block whose first line begins with lead, and its others with hang.
func (f *flow) begin(lead, hang []term.Span) {
	// However deep the nesting, text keeps half of the line.
	f.lead, f.hang = term.Clip(lead, f.width/2, ""), term.Clip(hang, f.width/2, "")
	f.restart()
}

func (f *flow) restart() {
	f.column, f.spaces = 0, 0
	f.leadDrawn, f.hasWords = false, false
}

// room is the width of a line without its lead.
func (f *flow) room() int { return max(f.width-term.Width(f.hang...), 1) }

func (f *flow) drawLead() {
	if f.leadDrawn {
		return
	}
	for _, span := range f.lead {
		f.out.add(span.Style(), span.String())
	}
	f.column = term.Width(f.lead...)
	f.lead = f.hang
	f.leadDrawn = true
}

func (f *flow) newLine() {
	f.drawLead()
	f.out.add(term.Plain, "\n")
	f.out.lines++
	f.restart()
}

func (f *flow) endLine() {
	f.endWord()
	f.newLine()
}

// freshLine ends the line unless it is still empty.
func (f *flow) freshLine() {
	f.endWord()
	if f.hasWords {
		f.newLine()
	}
}

func (f *flow) endWord() {
	f.place()
	f.joins, f.breaks = false, false
	f.spilling = false
}

// words wraps text, which must be whole characters as a reader sees them.
func (f *flow) words(style term.Style, text string) {
	for text = inert(text); text != ""; {
		if c := text[0]; c == ' ' || c == '\t' || c == '\n' {
			f.endWord()
			f.spaces++
			f.spaceStyle = style
			text = text[1:]
			continue
		}
		length, width, wide := f.approach(text)
		f.grow(style, text[:length], width)
		last, _ := utf8.DecodeLastRuneInString(text[:length])
		text = text[length:]
		afterHyphen := f.hyphensBreak && last == '-' && length > 2 && unicode.IsLetter(firstRune(text))
		f.breaks = wide || afterHyphen
		f.joins = strings.ContainsRune(neverLast, last)
	}
}

// approach measures the run of ASCII or the character that text begins with, and makes the breaks
// that must come before it. Nothing that may combine with it can undo them, so this can be done
// before it is known to be whole, and then its draft has room.
func (f *flow) approach(text string) (length, width int, wide bool) {
	length = plainRun(text)
	if f.hyphensBreak {
		length = min(length, strings.IndexByte(text[:length]+"-", '-')+1)
	}
	width = length
	first := rune(text[0])
	if length == 0 {
		var cluster string
		cluster, width = ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		first, length = utf8.DecodeRuneInString(cluster)
		alone := width
		if length < len(cluster) {
			alone = ansi.StringWidth(cluster[:length])
		}
		length = len(cluster)
		width = max(width, alone)
		wide = alone > 1 && !unicode.Is(unicode.Hangul, first) // Korean has spaces
	}
	if (wide || f.breaks) && !f.joins && !strings.ContainsRune(neverFirst, first) {
		f.endWord()
	}
	if f.hasWords && !f.spilling && f.column+f.spaces+f.wordWidth+width > cmp.Or(f.measure, f.width) {
		f.newLine()
	}
	return length, width, wide
}

// In Chinese and Japanese a line may end after any character, except for these.
const (
	neverFirst = ",.;:!?)]}%，。、；：！？）】」』》〉”’ー…・々ゃゅょっャュョッ"
	neverLast  = "([{（【「『《〈“‘"
)

// plainRun returns the length of the visible ASCII that begins text, without a last character that
// a following mark might combine with.
func plainRun(text string) int {
	length := 0
	for length < len(text) && text[length] > ' ' && text[length] < utf8.RuneSelf {
		length++
	}
	if length > 0 && length < len(text) && text[length] >= utf8.RuneSelf {
		length--
	}
	return length
}

func (f *flow) grow(style term.Style, text string, width int) {
	if style != f.last.style && f.last.text != "" {
		f.earlier = append(slices.Clip(f.earlier), f.last)
		f.last.text = ""
	}
	f.last = piece{style, f.last.text + text}
	f.wordWidth += width
	if f.spilling || f.wordWidth > f.width {
		f.place()
		f.spilling = true
	}
}

// place writes the word in hand.
func (f *flow) place() {
	if f.last.text == "" {
		return
	}
	f.drawLead()
	if f.hasWords && f.spaces > 0 {
		f.out.add(f.spaceStyle, strings.Repeat(" ", f.spaces))
		f.column += f.spaces
	}
	for _, earlier := range f.earlier {
		f.put(earlier.style, earlier.text)
	}
	f.put(f.last.style, f.last.text)
	f.earlier, f.last.text = nil, ""
	f.spaces, f.wordWidth = 0, 0
}

// verbatim writes part of a line as it is.
func (f *flow) verbatim(style term.Style, text string) {
	f.drawLead()
	f.put(style, inert(text))
}

// put writes inert text, and follows the terminal's wrapping of it.
func (f *flow) put(style term.Style, text string) {
	const tabStop = 8
	written := 0
	for at := 0; at < len(text); {
		length, width := 1, 1
		if strings.HasPrefix(text[at:], "──") { // rules are long, and the search for a cluster is slow
			length = len("─")
		} else if text[at] >= utf8.RuneSelf || (at+1 < len(text) && text[at+1] >= utf8.RuneSelf) {
			var cluster string
			cluster, width = ansi.FirstGraphemeCluster(text[at:], ansi.GraphemeWidth)
			length = len(cluster)
		}
		if text[at] == '\t' {
			width = max(min(tabStop-f.column%tabStop, f.width-1-f.column), 0)
		}
		if f.column+width > f.width {
			f.column = 0
			if f.splitWords {
				f.out.add(style, text[written:at])
				f.newLine()
				written = at
			}
		}
		f.column += width
		at += length
	}
	f.out.add(style, text[written:])
	f.hasWords = true
}

// row writes spans as one line, which the caller has fitted.
func (f *flow) row(spans ...term.Span) {
	for _, span := range spans {
		f.verbatim(span.Style(), span.String())
	}
	f.newLine()
}
