package openai

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/llm/wire"
	"nacre/internal/message"
)

// event is any event of the Responses protocol.
type event struct {
	Type         string         `json:"type"`
	Delta        string         `json:"delta"`
	OutputIndex  int            `json:"output_index"`
	SummaryIndex int            `json:"summary_index"`
	Item         jsontext.Value `json:"item"`
	Response     response       `json:"response"`
	// An error is in Error, or in the event itself.
	Error   jsontext.Value `json:"error"`
	Code    wire.Scalar    `json:"code"`
	Message wire.Scalar    `json:"message"`
}

type response struct {
	Output     []jsontext.Value `json:"output"`
	Error      jsontext.Value   `json:"error"`
	Status     string           `json:"status"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Usage struct {
		Input        int      `json:"input_tokens"`
		Output       int      `json:"output_tokens"`
		Cost         *float64 `json:"cost"`
		InputDetails struct {
			Cached int `json:"cached_tokens"`
		} `json:"input_tokens_details"`
		OutputDetails struct {
			Reasoning int `json:"reasoning_tokens"`
		} `json:"output_tokens_details"`
	} `json:"usage"`
}

type outputItem struct {
	Type      string        `json:"type"`
	ID        string        `json:"id"`
	Phase     string        `json:"phase"`
	Content   []outputPiece `json:"content"`
	Summary   []outputPiece `json:"summary"`
	Encrypted string        `json:"encrypted_content"`
	CallID    string        `json:"call_id"`
	Name      string        `json:"name"`
	Arguments wire.Scalar   `json:"arguments"`
}

type outputPiece struct {
	Text    string `json:"text"`
	Refusal string `json:"refusal"`
}

// respond makes a request in the Responses protocol.
func (c *Client) respond(ctx context.Context, request wire.Request, reply *wire.Collector) error {
	address := cmp.Or(c.conn.ChatURL, c.conn.URL("responses", nil))
	payload := wire.EncodeBody(c.conn, encodeResponses(request, reply), request)
	stream := eventDecoder{reply: reply}
	return wire.Stream(ctx, c.conn, address, payload, wire.ServerSentEvents, reply, stream.handle)
}

type eventDecoder struct {
	reply           *wire.Collector
	text, reasoning paragraphs
	hasItems        bool // some item has been given whole
	hasReasoning    bool // one of them was reasoning that can go back
}

// paragraphs joins text that comes in several items or summaries, each of which stands on its own.
type paragraphs struct {
	begun    bool
	streamed bool // the present item has come in deltas
	place    [2]int
}

// next returns text with a break before it, if it is from another place than the last.
func (p *paragraphs) next(text string, item, piece int) string {
	if text == "" {
		return ""
	}
	place := [2]int{item, piece}
	if p.begun && place != p.place {
		text = "\n\n" + text
	}
	*p = paragraphs{begun: true, streamed: true, place: place}
	return text
}

// rest ends an item, and returns its text unless that has already come in deltas.
func (p *paragraphs) rest(pieces []outputPiece, item int) (text string) {
	if !p.streamed {
		for i, piece := range pieces {
			text += p.next(piece.Text+piece.Refusal, item, i)
		}
	}
	p.streamed = false
	return text
}

func (d *eventDecoder) handle(e *event) error {
	switch e.Type {
	case "response.output_text.delta":
		d.reply.Text(d.text.next(e.Delta, e.OutputIndex, 0))
	case "response.refusal.delta":
		d.reply.Text(d.text.next(e.Delta, e.OutputIndex, 0))
		d.reply.Finish = message.Refused
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		d.reply.Reasoning(d.reasoning.next(e.Delta, e.OutputIndex, e.SummaryIndex), "")
	case "response.function_call_arguments.delta":
		d.reply.Count(e.Delta)
	case "response.output_item.done":
		return d.addItem(e.Item, e.OutputIndex)
	case "response.completed", "response.incomplete", "response.failed":
		return d.end(e)
	case "error":
		return cmp.Or[error](wire.StreamError(e.Error), &wire.Error{
			Message: cmp.Or(string(e.Message), "the service reported an error"), Codes: []string{string(e.Code)},
		})
	}
	return wire.StreamError(e.Error)
}

func (d *eventDecoder) addItem(encoded jsontext.Value, index int) error {
	item, err := wire.Decode[outputItem](encoded)
	if err != nil {
		return fmt.Errorf("the service sent a malformed event: %w", err)
	}
	d.hasItems = true
	d.reply.Count(item.Encrypted)
	switch item.Type {
	case "reasoning":
		d.reply.Reasoning(d.reasoning.rest(append(item.Summary, item.Content...), index), "")
		if item.Encrypted != "" || len(item.Content) > 0 { // an id alone names something that was not stored
			isNull := func(m wire.Member) bool { return m.Value.Kind() == 'n' } // which input may not be
			whole := wire.Encode(slices.DeleteFunc(wire.ParseObject(encoded), isNull))
			d.reply.Add(message.Part{Kind: message.ReasoningPart, Opaque: whole, Field: itemField})
			d.hasReasoning = true
		}
	case "message":
		d.reply.Text(d.text.rest(item.Content, index))
		if len(item.Content) > 0 && item.Content[0].Refusal != "" {
			d.reply.Finish = message.Refused
		}
		d.reply.EndText(d.idOf(item), item.Phase)
	case "function_call":
		call := message.Call{ID: item.CallID, Name: item.Name, Arguments: string(item.Arguments)}
		d.reply.SignedCall(call, d.idOf(item), itemField)
	}
	return nil
}

// idOf returns an item's id if it is needed, which is to pair the item with its reasoning.
func (d *eventDecoder) idOf(item outputItem) string {
	if d.hasReasoning {
		return item.ID
	}
	return ""
}

func (d *eventDecoder) end(e *event) error {
	counts := e.Response.Usage
	d.reply.Usage = message.Usage{
		Input:     counts.Input,
		Output:    counts.Output,
		Cached:    counts.InputDetails.Cached,
		Reasoning: counts.OutputDetails.Reasoning,
		Cost:      counts.Cost,
	}
	if e.Type == "response.failed" || e.Response.Status == "failed" {
		unexplained := &wire.Error{Message: "the service gave up on the answer"}
		return cmp.Or[error](wire.StreamError(e.Response.Error), unexplained)
	}
	if !d.hasItems { // some servers give the items only here
		for i, item := range e.Response.Output {
			if err := d.addItem(item, i); err != nil {
				return err
			}
		}
	}
	switch reason := e.Response.Incomplete.Reason; {
	case e.Type != "response.incomplete" && e.Response.Status != "incomplete":
	case reason == "content_filter":
		d.reply.Decline(reason)
	case reason == "max_output_tokens" || reason == "":
		d.reply.Finish = message.Length
	default:
		return &wire.Error{Message: "the service stopped the answer: " + reason}
	}
	return wire.Done
}
