package ask

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/message"
	"nacre/internal/term"
)

type document struct {
	Text      string           `json:"text"`
	Data      jsontext.Value   `json:"data,omitzero"` // Text as JSON, if it was asked to match a schema and does
	Reasoning string           `json:"reasoning"`
	ToolCalls []toolCall       `json:"tool_calls"`
	Sources   []message.Source `json:"sources,omitzero"`
	Unfetched []string         `json:"unfetched,omitzero"`
	Usage     message.Usage    `json:"usage"`
	Finish    message.Finish   `json:"finish"`
	Provider  string           `json:"provider"`
	Model     string           `json:"model"`
	Error     string           `json:"error,omitzero"`
}

type toolCall struct {
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
	Result    string         `json:"result"`
	Failed    bool           `json:"failed,omitzero"`
}

// JSON writes the answer to question as one object. A failed answer is written too, with what
// arrived and the cause.
func (a Asker) JSON(ctx context.Context, question message.Message) error {
	answer, text, err := a.formatted(ctx, question)
	masker := a.Agent.Masker
	origin := a.Agent.Client.Answerer().Origin()
	result := document{
		Text:      text,
		Reasoning: masker.Restore(answer.Reasoning),
		Sources:   answer.Backing.Sources,
		Unfetched: answer.Backing.Unfetched,
		Usage:     answer.Usage,
		Finish:    answer.Finish,
		Provider:  origin.Provider,
		Model:     origin.Model,
	}
	for _, use := range answer.ToolUses {
		result.ToolCalls = append(result.ToolCalls, toolCall{
			Name: use.Call.Name, Arguments: use.Call.Object(), Result: use.Result.Text, Failed: use.Result.Failed,
		})
	}
	if masker.Restoration(answer.Text).Secrets == 0 { // otherwise the notice for the text will do
		_ = a.Agent.ReportRestored(answer.Reasoning, a.Display.Streams.Notice) // reasoning need not be whole
	}
	if err != nil {
		result.Error = masker.Mask(err.Error())
	} else if a.Format.Schema != nil {
		result.Data = jsontext.Value(text)
	}
	return cmp.Or(err, term.WriteJSON(a.Display.Streams.Out, result))
}
