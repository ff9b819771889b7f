package anthropic

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/llm/wire"
	"nacre/internal/message"
)

type event struct {
	Type    string `json:"type"`
	Index   int    `json:"index"`
	Block   block  `json:"content_block"`
	Message struct {
		Usage usage `json:"usage"`
	} `json:"message"`
	Delta struct {
		Text        string      `json:"text"`
		Thinking    string      `json:"thinking"`
		Signature   string      `json:"signature"`
		PartialJSON string      `json:"partial_json"`
		StopReason  string      `json:"stop_reason"`
		StopDetails stopDetails `json:"stop_details"`
	} `json:"delta"`
	Usage usage          `json:"usage"`
	Error jsontext.Value `json:"error"`
}

type stopDetails struct {
	Category    string `json:"category"`
	Explanation string `json:"explanation"`
}

// Carried implements wire.TextCarrier.
func (e *event) Carried() (member string, text *string) {
	if e.Delta.Thinking != "" {
		return "thinking", &e.Delta.Thinking
	}
	return "text", &e.Delta.Text
}

type usage struct {
	Input        int `json:"input_tokens"`
	CacheWritten int `json:"cache_creation_input_tokens"`
	CacheRead    int `json:"cache_read_input_tokens"`
	Output       int `json:"output_tokens"`
	Details      struct {
		Thinking int `json:"thinking_tokens"`
	} `json:"output_tokens_details"`
}

// Chat implements wire.Protocol.
func (c *Client) Chat(ctx context.Context, request wire.Request, reply *wire.Collector) error {
	address := cmp.Or(c.conn.ChatURL, c.conn.URL("messages", nil))
	stream := decoder{reply: reply, open: map[int]*openBlock{}}
	payload := wire.EncodeBody(c.conn, encode(request, reply), request)
	return wire.Stream(ctx, c.conn, address, payload, wire.ServerSentEvents, reply, stream.handle)
}

type decoder struct {
	reply *wire.Collector
	open  map[int]*openBlock
	usage usage
}

type openBlock struct {
	block
	arguments []byte
}

func (d *decoder) handle(e *event) error {
	switch open := d.open[e.Index]; {
	case e.Type == "message_start":
		d.count(e.Message.Usage)
	case e.Type == "content_block_start":
		d.open[e.Index] = &openBlock{block: e.Block}
		d.reply.Text(e.Block.Text)
	case e.Type == "content_block_delta":
		d.reply.Reasoning(e.Delta.Thinking, "")
		d.reply.Text(e.Delta.Text)
		if open != nil {
			open.Signature += e.Delta.Signature
			open.arguments = append(open.arguments, e.Delta.PartialJSON...)
			d.reply.Count(e.Delta.PartialJSON)
		}
	case e.Type == "content_block_stop" && open != nil:
		d.close(open)
		delete(d.open, e.Index)
	case e.Type == "message_delta":
		d.count(e.Usage)
		d.stop(e.Delta.StopReason, e.Delta.StopDetails)
	case e.Type == "message_stop":
		return wire.Done
	}
	return wire.StreamError(e.Error)
}

func (d *decoder) close(b *openBlock) {
	switch b.Type {
	case "thinking":
		d.reply.Sign(message.ReasoningPart, b.Signature)
	case "redacted_thinking":
		d.reply.Add(message.Part{Kind: message.ReasoningPart, Opaque: wire.Encode(b.block)})
	case "tool_use":
		d.reply.Call(message.Call{ID: b.ID, Name: b.Name, Arguments: cmp.Or(string(b.arguments), string(b.Input))})
	default:
		d.reply.EndPart()
	}
}

func (d *decoder) stop(reason string, details stopDetails) {
	d.reply.Finished = d.reply.Finished || reason != ""
	switch reason {
	case "max_tokens", "model_context_window_exceeded", "pause_turn":
		d.reply.Finish = message.Length
	case "refusal":
		d.reply.Decline(details.Category, details.Explanation)
	}
}

// count takes figures that replace earlier ones, where they are given at all.
func (d *decoder) count(latest usage) {
	total := &d.usage
	total.Input = cmp.Or(latest.Input, total.Input)
	total.CacheWritten = cmp.Or(latest.CacheWritten, total.CacheWritten)
	total.CacheRead = cmp.Or(latest.CacheRead, total.CacheRead)
	total.Output = cmp.Or(latest.Output, total.Output)
	total.Details = cmp.Or(latest.Details, total.Details)
	d.reply.Usage = message.Usage{
		Input:     total.Input + total.CacheWritten + total.CacheRead,
		Output:    total.Output,
		Cached:    total.CacheRead,
		Reasoning: total.Details.Thinking,
	}
}
