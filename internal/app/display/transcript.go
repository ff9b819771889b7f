package display

import (
	"slices"
	"strings"

	"nacre/internal/message"
	"nacre/internal/message/cite"
	"nacre/internal/term"
	"nacre/internal/term/markdown"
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
	for _, part := range m.AsTyped().Parts {
		lines = append(lines, part.Gist())
	}
	out.Hang([]term.Span{term.User.With(term.Bold).Text(UserLabel + " › ")}, term.User.Text(strings.Join(lines, "\n")))
}

// Transcript shows history as it looked when it happened, without the reasoning.
func (d Display) Transcript(out *term.Output, history []message.Message) {
	numberedFrom, numberedTo := LastAnswer(history) // no other blocks can be asked for by number
	codeBlocks := 0
	footers := cite.Footers(history)
	for i, m := range history {
		opens := i == 0 || history[i-1].Role == message.User
		if i > 0 && m.Role != message.Tool && (opens || m.Role == message.User || IsAnswer(m)) {
			out.Line()
		}
		switch {
		case m.FromNacre:
			d.show(out, markdown.Options{Base: term.Dim}, m.Text())
		case m.Role == message.User:
			Said(out, m)
		case m.Role == message.Assistant:
			if opens {
				out.Line(ModelLine(m.Origin.Model)...)
			}
			switch {
			case !IsAnswer(m) && len(m.Calls()) == 0:
				out.Line(term.Dim.Text("(no answer)"))
			case i < numberedFrom || i >= numberedTo:
				d.show(out, markdown.Options{}, m.Text())
			default:
				codeBlocks = d.show(out, markdown.Options{NumberCode: d.NumberCode, CodeBefore: codeBlocks}, m.Text())
			}
			if footers[i] != "" {
				out.Line()
				d.show(out, markdown.Options{}, footers[i])
			}
			showCalls(out, m.Calls(), history[i+1:])
		}
	}
}

// show returns the number of the last block of code.
func (d Display) show(out *term.Output, options markdown.Options, text string) int {
	shown := d.open(out, options)
	shown.write(text)
	shown.close()
	if shown.renderer == nil {
		return 0
	}
	return shown.renderer.CodeCount()
}

// showCalls puts each result under its call.
func showCalls(out *term.Output, calls []message.Call, following []message.Message) {
	var results []message.Result
	for _, m := range following {
		if m.Role != message.Tool {
			break
		}
		results = append(results, m.Results()...)
	}
	for _, call := range calls {
		out.Line(callLine(out, call)...)
		at := slices.IndexFunc(results, func(result message.Result) bool { return result.CallID == call.ID })
		if at >= 0 {
			out.Line(resultLine(out, results[at])...)
			results = slices.Delete(results, at, at+1)
		}
	}
}

// Brief returns enough of text for one line.
func Brief(text string) string {
	const longest = 100
	count := 0
	for at := range text {
		count++
		if count > longest {
			return text[:at] + "…"
		}
	}
	return text
}
