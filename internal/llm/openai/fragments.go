package openai

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/llm/wire"
	"nacre/internal/message"
)

type callFragment struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string      `json:"name"`
		Arguments wire.Scalar `json:"arguments"`
	} `json:"function"`
	Extra extraContent `json:"extra_content"`
}

type partialCall struct {
	index     *int
	id, name  string
	extra     extraContent
	arguments []byte
}

// callAssembly joins the fragments of tool calls. Neither the index nor the id can be trusted
// alone: services omit them, repeat them and send -1.
type callAssembly []*partialCall

func (a *callAssembly) add(fragment callFragment) {
	call := a.continuedBy(fragment)
	if call == nil {
		call = &partialCall{index: fragment.Index}
		*a = append(*a, call)
	}
	call.id = cmp.Or(call.id, fragment.ID)
	call.name = cmp.Or(call.name, fragment.Function.Name)
	call.extra = cmp.Or(call.extra, fragment.Extra)
	call.arguments = append(call.arguments, fragment.Function.Arguments...)
}

// continuedBy returns the latest call that fragment agrees with, or nil if it begins a new one.
func (a callAssembly) continuedBy(fragment callFragment) *partialCall {
	name := fragment.Function.Name
	for _, call := range slices.Backward(a) {
		otherIndex := fragment.Index != nil && call.index != nil && *fragment.Index != *call.index
		otherID := fragment.ID != "" && call.id != "" && fragment.ID != call.id
		if otherIndex || otherID {
			continue
		}
		if name == "" || call.name == "" {
			return call
		}
		// A name comes once, or on every fragment. So the same name again begins a new call only
		// if this one already has its arguments, and the fragment is not just a closing echo.
		echo := fragment.ID != "" && fragment.Function.Arguments == ""
		if name != call.name || (!echo && jsontext.Value(call.arguments).IsValid()) {
			return nil
		}
		return call
	}
	return nil
}

func (a callAssembly) addTo(reply *wire.Collector) {
	for _, call := range a {
		whole := message.Call{ID: call.id, Name: call.name, Arguments: string(call.arguments)}
		if signature := call.extra.Vertex.Signature; signature != "" {
			reply.SignedCall(whole, signature, vertexField)
		} else {
			reply.SignedCall(whole, call.extra.Google.Signature, "")
		}
	}
}

// reasoningDetail is an item of OpenRouter's reasoning_details, or a fragment of one.
type reasoningDetail struct {
	Type      string `json:"type"`
	Text      string `json:"text,omitzero"`
	Summary   string `json:"summary,omitzero"`
	Data      string `json:"data,omitzero"`
	Signature string `json:"signature,omitzero"`
	ID        string `json:"id,omitzero"`
	Format    string `json:"format,omitzero"`
	Index     *int   `json:"index,omitzero"`
}

type partialDetail struct {
	reasoningDetail
	text, summary strings.Builder
}

// detailAssembly joins reasoning_details fragments into the items that must be sent back.
type detailAssembly []*partialDetail

// add returns the readable text in fragments.
func (a *detailAssembly) add(fragments []reasoningDetail) (readable string) {
	for _, fragment := range fragments {
		if len(*a) == 0 || !(*a)[len(*a)-1].continuedBy(fragment) {
			*a = append(*a, &partialDetail{reasoningDetail: fragment})
		}
		item := (*a)[len(*a)-1]
		item.text.WriteString(fragment.Text)
		item.summary.WriteString(fragment.Summary)
		item.Signature = cmp.Or(fragment.Signature, item.Signature)
		item.Format = cmp.Or(item.Format, fragment.Format)
		readable += fragment.Text + fragment.Summary
	}
	return readable
}

func (d *partialDetail) continuedBy(fragment reasoningDetail) bool {
	sameIndex := d.Index == nil || fragment.Index == nil || *d.Index == *fragment.Index
	sealed := d.Signature != "" && fragment.Text != ""
	return d.Type == fragment.Type && fragment.Data == "" && sameIndex && !sealed
}

func (a detailAssembly) addTo(reply *wire.Collector) {
	for _, item := range a {
		item.Text, item.Summary = item.text.String(), item.summary.String()
		// Claude refuses its own reasoning back if the signature never came.
		if strings.HasPrefix(item.Format, "anthropic") && item.Signature == "" && item.Data == "" {
			continue
		}
		reply.Add(message.Part{Kind: message.ReasoningPart, Opaque: wire.Encode(item.reasoningDetail)})
	}
}
