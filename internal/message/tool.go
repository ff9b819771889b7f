package message

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// ToolSpec describes a tool to a model.
type ToolSpec struct {
	Name        string
	Description string
	Parameters  jsontext.Value // a JSON Schema of type object
}

// Call is a model's request to run a tool.
type Call struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is the JSON as the model wrote it, which may be malformed.
	Arguments string `json:"arguments"`
}

// Valid reports whether the arguments are a JSON object.
func (c Call) Valid() bool {
	value := jsontext.Value(c.Arguments)
	return value.Kind() == '{' && value.IsValid()
}

// Object returns the arguments, or an empty object in place of malformed ones, which services
// refuse in a conversation's history.
func (c Call) Object() jsontext.Value {
	if !c.Valid() {
		return jsontext.Value("{}")
	}
	return jsontext.Value(c.Arguments)
}

// mapArguments applies change to the text of each string and number, so valid JSON stays valid.
func (c Call) mapArguments(change func(string) string) string {
	if !c.Valid() {
		return change(c.Arguments)
	}
	var changed []byte
	copied := 0
	decoder := jsontext.NewDecoder(strings.NewReader(c.Arguments))
	for {
		rest := strings.TrimLeft(c.Arguments[decoder.InputOffset():], " \t\r\n,:")
		token, err := decoder.ReadToken()
		if err != nil {
			return string(changed) + c.Arguments[copied:]
		}
		if kind := token.Kind(); kind != '"' && kind != '0' {
			continue
		}
		if text := change(token.String()); text != token.String() {
			changed = append(changed, c.Arguments[copied:len(c.Arguments)-len(rest)]...)
			changed, _ = jsontext.AppendQuote(changed, text) // its only error is for bytes that it replaces
			copied = int(decoder.InputOffset())
		}
	}
}

// Result is what a tool answered.
type Result struct {
	CallID string `json:"call_id"`
	Name   string `json:"name"`
	Text   string `json:"text"`
	Failed bool   `json:"failed,omitzero"`

	// The rest is never sent to a model.
	Sources []Source `json:"sources,omitzero"`
	// Links are the addresses that pages and search engines offered.
	Links []string `json:"links,omitzero"`
	// Local is set if the text may be private to the user.
	Local bool `json:"local,omitzero"`
}

// Source is a page that was read. Its number lasts for the conversation.
type Source struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
	Title  string `json:"title"`
	// Requested is the address that redirected to URL, if one did.
	Requested string `json:"requested,omitzero"`
}

func (r *Result) mapText(change func(string) string) {
	r.Text = change(r.Text)
	r.Sources = slices.Clone(r.Sources)
	r.Links = slices.Clone(r.Links)
	for i, source := range r.Sources {
		r.Sources[i] = Source{source.Number, change(source.URL), change(source.Title), change(source.Requested)}
	}
	for i, link := range r.Links {
		r.Links[i] = change(link)
	}
}

// Succeed returns the result of a call that worked.
func (c Call) Succeed(text string) Result { return Result{CallID: c.ID, Name: c.Name, Text: text} }

// Fail returns the result of a call that did not work.
func (c Call) Fail(reason string) Result {
	return Result{CallID: c.ID, Name: c.Name, Text: "error: " + reason, Failed: true}
}

// FromTools returns the message that carries results.
func FromTools(results ...Result) Message {
	m := Message{Role: Tool}
	for _, result := range results {
		m.Parts = append(m.Parts, Part{Kind: ResultPart, Result: &result})
	}
	return m
}
