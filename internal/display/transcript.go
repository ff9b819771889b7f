package display

import (
	"strings"

	"nacre/internal/cite"
	"nacre/internal/markdown"
	"nacre/internal/message"
	"nacre/internal/term"
)

// UserLabel begins what the user says.
const UserLabel = "you"

// ModelLine begins what a model says.
func ModelLine(model string) []term.Span {
	if model == "" {
		model = "model"
	}
	return []term.Span{term.Model.Text("◆ "), term.Model.Line(model)}
}

// Said shows a message of the user's, with attachments only by name.
func Said(out *term.Output, m message.Message) {
	var lines []string
	for _, part := range m.Parts {
		lines = append(lines, part.Gist())
	}
	out.Line(term.User.With(term.Bold).Text(UserLabel+" › "), term.User.Text(strings.Join(lines, "\n")))
}

// Transcript shows history as it looked when it happened, without the reasoning.
func (d Display) Transcript(out *term.Output, history []message.Message) {
	for i, m := range cite.WithFooters(history) {
		continues := i > 0 && (m.Role == message.Tool || (m.Role == message.Assistant && history[i-1].Role != message.User))
		if i > 0 && !continues {
			out.Line()
		}
		switch m.Role {
		case message.User:
			Said(out, m)
		case message.Assistant:
			if !continues {
				out.Line(ModelLine(m.Origin.Model)...)
			}
			// Only the last answer's blocks can be asked for by number.
			text := d.open(out, markdown.Options{NumberCode: d.NumberCode && i == len(history)-1 && !continues})
			text.write(m.Text())
			text.close()
		}
		for _, call := range m.Calls() {
			out.Line(callLine(out, call)...)
		}
		for _, result := range m.Results() {
			out.Line(resultLine(out, result)...)
		}
	}
}

// Brief returns enough of text for one line.
func Brief(text string) string {
	const longest = 100
	count := 0
	for at := range text {
		if count++; count > longest {
			return text[:at] + "…"
		}
	}
	return text
}
