package term

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/base/lazy"
)

// Measure is the longest row of prose. On a longer one the eye loses the start of the next.
const Measure = 100

// Paragraph is Line, wrapped between words on a terminal.
func (o *Output) Paragraph(spans ...Span) { o.Hang(nil, spans...) }

// Hang writes head and then body, whose further rows line up under its first if that leaves them room.
func (o *Output) Hang(head []Span, body ...Span) {
	const narrowest = 24
	if o.Capable() {
		columns, _ := o.Size()
		body = withOwnCommands(body)
		indent := Width(head...)
		if columns-indent < narrowest {
			body = slices.Concat(head, body)
			head, indent = nil, 0
		}
		body = wrap(body, min(columns-indent, Measure), indent)
	}
	o.print(true, append(slices.Concat(head, body), Plain.Text("\n")))
}

// Glossary is Table for rows whose last cell is prose.
func (o *Output) Glossary(rows [][]Span) {
	for _, row := range Align(rows) {
		last := max(len(row)-1, 0)
		o.Hang(row[:last], row[last:]...)
	}
}

// answerRoom is left after a question, for a key and the cursor.
const answerRoom = 2

func (o *Output) fitQuestion(prompt ...Span) []Span {
	if o.Capable() {
		columns, _ := o.Size()
		return wrap(prompt, columns-answerRoom, 0)
	}
	return prompt
}

// withAnswers gives answers, which begin with a space, a row of their own if that keeps them together.
func (o *Output) withAnswers(question Span, answers []Span) []Span {
	columns, _ := o.Size()
	room := columns - answerRoom
	fitOnlyAlone := Width(answers...) <= room && Width(question)+Width(answers...) > room
	if o.Capable() && fitOnlyAlone {
		answers[0] = answers[0].style.Text("\n" + answers[0].String()[1:])
	}
	return append([]Span{question}, answers...)
}

// word keeps a command in backticks whole, so that it can be copied, and the mark that ends a question
// with the word before it.
var word = lazy.Regexp("\n| *(?:`[^`\n]*`|[^ \n])+(?: › $)?| +")

// wrap breaks only at spaces, wherever the styles change. A word that is longer than a row is left to
// the terminal.
func wrap(spans []Span, columns, indent int) (wrapped []Span) {
	var text string
	for _, span := range spans {
		text += span.String()
	}
	if Width(spans...) <= columns && !strings.Contains(text, "\n") {
		return spans
	}
	used, offset := 0, 0 // offset is how much of spans[0] has been taken
	take := func(length int) (taken []Span) {
		for length > 0 {
			rest := spans[0].String()[offset:]
			n := min(length, len(rest))
			taken = append(taken, spans[0].style.Text(rest[:n]))
			length -= n
			offset += n
			if n == len(rest) {
				spans, offset = spans[1:], 0
			}
		}
		return taken
	}
	for _, piece := range word().FindAllString(text, -1) {
		overflows := used > 0 && used+ansi.StringWidth(piece) > columns
		if piece == "\n" || overflows {
			bare := strings.TrimLeft(piece, " \n")
			take(len(piece) - len(bare))
			wrapped = append(wrapped, Plain.Text("\n"), Gap(indent))
			used = 0
			piece = bare
		}
		wrapped = append(wrapped, take(len(piece))...)
		used += ansi.StringWidth(piece)
	}
	return wrapped
}
