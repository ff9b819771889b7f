package sessions

import (
	"cmp"
	"fmt"
	"strings"

	"nacre/internal/app/display"
	"nacre/internal/base/problem"
	"nacre/internal/message"
	"nacre/internal/message/cite"
	"nacre/internal/session"
	"nacre/internal/term"
)

// export is the JSON form of a session.
type export struct {
	Version  int               `json:"version"`
	ID       string            `json:"id"`
	Provider string            `json:"provider,omitzero"`
	Role     string            `json:"role,omitzero"`
	Messages []message.Message `json:"messages"`
}

// Export writes a session to standard output as "json" or "markdown".
func (a Archive) Export(typed, format string) error {
	id, conversation, err := a.read(typed)
	if err != nil {
		return err
	}
	out := a.Display.Streams.Out
	switch strings.ToLower(format) {
	case "json":
		return term.WriteJSON(out, export{
			Version: session.Version, ID: id,
			Provider: conversation.Provider, Role: conversation.Role, Messages: conversation.Messages,
		})
	case "markdown", "md":
		out.Print(term.Plain.Text("# " + id + "\n"))
		footers := cite.Footers(conversation.Messages)
		for i, m := range conversation.Messages {
			out.Print(term.Plain.Text(asMarkdown(m, footers[i])))
		}
		return out.Err()
	}
	return problem.Usage(fmt.Sprintf("there is no format %q", format), "use markdown or json")
}

func asMarkdown(m message.Message, footer string) string {
	var blocks []string
	switch {
	case m.FromNacre:
		blocks = append(blocks, "## nacre", m.Text())
	case m.Role == message.User:
		blocks = append(blocks, "## You")
		for _, part := range m.AsTyped().Parts {
			if _, attached := part.Attachment(); attached && part.Image == nil {
				blocks = append(blocks, message.Fenced(part.Text))
			} else {
				blocks = append(blocks, part.Gist())
			}
		}
	case m.Role == message.Assistant:
		blocks = append(blocks, "## "+cmp.Or(m.Origin.Model, "Model"))
		if reasoning := strings.TrimSpace(m.Reasoning()); reasoning != "" {
			blocks = append(blocks, "> "+strings.ReplaceAll(reasoning, "\n", "\n> "))
		}
		blocks = append(blocks, strings.TrimSpace(m.Text()), footer)
	}
	for _, call := range m.Calls() {
		blocks = append(blocks, "Called `"+call.Name+"` with:", message.Fenced(call.Arguments))
	}
	for _, result := range m.Results() {
		blocks = append(blocks, "`"+result.Name+"` answered:", message.Fenced(result.Text))
	}
	return "\n" + display.Joined(blocks...) + "\n"
}
