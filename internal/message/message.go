// Package message holds the conversation types that every protocol translates to and from.
// Their JSON form is part of the session format.
package message

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Role says who a message is from.
type Role string

// The roles. A Tool message holds the results for the Assistant message before it.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one entry of a conversation. The order of its parts is significant.
type Message struct {
	Role   Role   `json:"role"`
	Parts  []Part `json:"parts"`
	Origin Origin `json:"origin,omitzero"`
	// Local is set if it brings data from the user's machine other than as an attachment.
	Local bool `json:"local,omitzero"`
	// FromNacre marks a User message that the user did not write, since services have no role for those.
	FromNacre bool `json:"from_nacre,omitzero"`
	// Typed is the user's own words, if the last part wraps them in a prompt. It is not sent.
	Typed string `json:"typed,omitzero"`
	// Summary, if it is set, is sent in place of this message and all before it.
	Summary string `json:"summary,omitzero"`
}

// Origin names the model that wrote a message. Signatures are valid only there.
type Origin struct {
	Provider string `json:"provider"`
	Protocol string `json:"protocol"`
	Model    string `json:"model"`
}

// Kind says which fields of a Part are set.
type Kind string

// The kinds of part.
const (
	TextPart      Kind = "text"
	ReasoningPart Kind = "reasoning"
	ImagePart     Kind = "image"
	CallPart      Kind = "call"
	ResultPart    Kind = "result"
)

// Part is one piece of a message.
type Part struct {
	Kind   Kind    `json:"kind"`
	Text   string  `json:"text,omitzero"`
	Image  *Image  `json:"image,omitzero"`
	Call   *Call   `json:"call,omitzero"`
	Result *Result `json:"result,omitzero"`

	// Attached names the file or input that a text part holds. It is "" for somebody's own words.
	// A session stores it beside the message.
	Attached string `json:"-"`
	// Input is where the text came from, for a part that has just been attached. A folder's parts share one.
	Input *Input `json:"-"`
	// Outlines holds the inputs that the text is an outline of. The model reads them with tools.
	Outlines []Input `json:"outlines,omitzero"`

	// Signature is the provider's seal on this part. It goes back unchanged or not at all.
	Signature string `json:"signature,omitzero"`
	// Opaque is reasoning in a form that only its origin can read.
	Opaque jsontext.Value `json:"opaque,omitzero"`
	// Field is the form in which the part arrived, where a protocol has several.
	Field string `json:"field,omitzero"`
}

// Image is an encoded picture.
type Image struct {
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
	// Optional marks a page of a document whose text is worth sending even to a model that cannot see.
	Optional bool `json:"optional,omitzero"`
}

// Text returns a part that holds text.
func Text(text string) Part { return Part{Kind: TextPart, Text: text} }

// FromUser returns a user message of the attachments followed by text, if there is any.
func FromUser(text string, attachments ...Part) Message {
	parts := slices.Clone(attachments)
	if text != "" {
		parts = append(parts, Text(text))
	}
	return Message{Role: User, Parts: parts}
}

// FromNacre returns what nacre itself tells the model or asks of it.
func FromNacre(text string) Message {
	return Message{Role: User, Parts: []Part{Text(text)}, FromNacre: true}
}

// AsTyped returns m without the prompt that was put around the user's words.
func (m Message) AsTyped() Message {
	if m.Typed == "" || len(m.Parts) == 0 {
		return m
	}
	return FromUser(m.Typed, m.Parts[:len(m.Parts)-1]...)
}

// Text returns the message's text. A model's parts are pieces of one text; a user's are
// separate items, so a blank line goes between them.
func (m Message) Text() string {
	if m.Role == User {
		return m.join(TextPart, "\n\n")
	}
	return m.join(TextPart, "")
}

// Reasoning returns the readable part of the model's reasoning.
func (m Message) Reasoning() string { return m.join(ReasoningPart, "") }

func (m Message) join(kind Kind, separator string) string {
	var texts []string
	for _, part := range m.Parts {
		if part.Kind == kind && part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, separator)
}

// Calls returns the tool calls in the message.
func (m Message) Calls() []Call { return collect(m, func(p Part) *Call { return p.Call }) }

// Results returns the tool results in the message.
func (m Message) Results() []Result { return collect(m, func(p Part) *Result { return p.Result }) }

// Images returns the images in the message.
func (m Message) Images() []Image { return collect(m, func(p Part) *Image { return p.Image }) }

func collect[T Call | Result | Image](m Message, field func(Part) *T) []T {
	var found []T
	for _, part := range m.Parts {
		if value := field(part); value != nil {
			found = append(found, *value)
		}
	}
	return found
}

// MapText returns a copy of m with change applied to all of its text, tool arguments and results
// included. Signed reasoning is left alone, since any change would void the signature.
func (m Message) MapText(change func(string) string) Message {
	m.Parts = slices.Clone(m.Parts)
	for i := range m.Parts {
		switch part := &m.Parts[i]; {
		case part.Kind == ReasoningPart && part.Signature != "":
		case part.Call != nil:
			call := *part.Call
			call.Arguments = call.mapArguments(change)
			part.Call = &call
		case part.Result != nil:
			result := *part.Result
			result.mapText(change)
			part.Result = &result
		default:
			part.Text = change(part.Text)
			if part.Attached != "" {
				part.Attached = change(part.Attached)
				part.Outlines = mapInputs(part.Outlines, change)
			}
		}
	}
	if m.Typed != "" {
		m.Typed = change(m.Typed)
	}
	if m.Summary != "" {
		m.Summary = change(m.Summary)
	}
	return m
}
