package wire

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"nacre/internal/message"
)

// Collector builds a reply from what a protocol decodes, and passes the text on as it comes.
// It serves one attempt at a request.
type Collector struct {
	*Features
	Usage  message.Usage
	Finish message.Finish
	reason string
	// Finished is set once the service has given a finish reason. The reply is then complete even
	// if the stream stops without an end mark, as some always do.
	Finished bool

	watch    message.Watcher
	notify   func(string)
	splitter reasoningSplitter
	spotter  callSpotter

	parts    []message.Part
	open     strings.Builder // the text of the last part, while that part can still grow
	growing  bool
	unsent   []piece
	shown    bool
	answered bool // some of what was shown is not reasoning
	size     int  // of all the text and reasoning, and what has been counted
}

// maxReply ends an answer that would never end by itself.
const maxReply = 16 << 20

type piece struct {
	kind message.Kind
	text []byte
}

// NewCollector returns a Collector that gives text and reasoning to watch, and notices to notify.
func NewCollector(features *Features, watch message.Watcher, notify func(string)) *Collector {
	return &Collector{Features: features, watch: watch, notify: notify}
}

// Notify tells the user something about the request.
func (c *Collector) Notify(notice string) { c.notify(notice) }

// LeaveOut keeps from the request a setting that the model is known not to take, and says so the first time.
func (c *Collector) LeaveOut(feature Feature) {
	isSet := c.refusalOf(feature).value != ""
	if !isSet {
		return
	}
	isNews := c.Refuse(feature)
	if isNews {
		c.notify(fmt.Sprintf("%s does not take %s, so it was left out", c.request.Model, feature))
	}
}

// Shown reports whether any of the reply has been passed on, after which it cannot be retried.
func (c *Collector) Shown() bool { return c.shown }

// Answered reports whether anything but reasoning has been passed on.
func (c *Collector) Answered() bool { return c.answered }

// Decline marks the reply as refused, for the reasons that the service gave.
func (c *Collector) Decline(reasons ...string) {
	c.Finish = message.Refused
	c.Finished = true
	c.reason = shorten(strings.Join(slices.DeleteFunc(reasons, func(reason string) bool { return reason == "" }), ": "))
}

// Text adds to the answer. Reasoning that it begins with, in any family's markers, is taken as that.
func (c *Collector) Text(text string) {
	c.addText(c.splitter.write(text))
}

func (c *Collector) addText(reasoning, answer string) {
	c.grow(message.ReasoningPart, reasoning, "")
	if len(c.request.Tools) > 0 {
		answer = c.spotter.write(answer)
	}
	c.grow(message.TextPart, answer, "")
}

// Reasoning adds to the reasoning. field is the name it arrived under, if it must go back so.
func (c *Collector) Reasoning(text, field string) { c.grow(message.ReasoningPart, text, field) }

func (c *Collector) grow(kind message.Kind, text, field string) {
	if text == "" {
		return
	}
	if !c.growing || c.parts[len(c.parts)-1].Kind != kind {
		c.Add(message.Part{Kind: kind, Field: field})
		c.growing = true
	}
	c.open.Grow(len(text)) // which doubles it, and so leaves less behind
	c.size += len(text)
	c.open.WriteString(text)
	if last := len(c.unsent) - 1; last >= 0 && c.unsent[last].kind == kind {
		c.unsent[last].text = append(c.unsent[last].text, text...)
	} else {
		c.unsent = append(c.unsent, piece{kind, []byte(text)})
	}
}

// Count adds to the answer's size a fragment that the protocol keeps until it is whole.
func (c *Collector) Count(fragment string) {
	c.size += len(fragment)
}

// Sign puts signature on the growing part of that kind, or on a new empty one, and ends the part.
func (c *Collector) Sign(kind message.Kind, signature string) {
	if !c.growing || c.parts[len(c.parts)-1].Kind != kind {
		c.Add(message.Part{Kind: kind})
	}
	c.parts[len(c.parts)-1].Signature = signature
	c.EndPart()
}

// EndText ends the growing text, if there is any, with what must go back with it.
func (c *Collector) EndText(signature, field string) {
	if last := len(c.parts) - 1; c.growing && c.parts[last].Kind == message.TextPart {
		c.parts[last].Field = field
		c.Sign(message.TextPart, signature)
	}
}

// EndPart makes further text start a new part.
func (c *Collector) EndPart() {
	if c.growing {
		c.parts[len(c.parts)-1].Text = c.open.String()
		c.open.Reset()
		c.growing = false
	}
}

// Add appends a whole part that is not shown as it arrives.
func (c *Collector) Add(part message.Part) {
	c.EndPart()
	c.parts = append(c.parts, part)
}

const inventedID = "call_nacre_"

// InventedID reports whether a call's id is ours rather than the service's.
func InventedID(id string) bool { return strings.HasPrefix(id, inventedID) }

// Call adds a whole tool call, giving it an id if it has none of its own.
func (c *Collector) Call(call message.Call) { c.SignedCall(call, "", "") }

// SignedCall is Call for one with a signature. field is the name that it arrived under, if there are several.
func (c *Collector) SignedCall(call message.Call, signature, field string) {
	taken := slices.ContainsFunc(c.parts, func(p message.Part) bool { return p.Call != nil && p.Call.ID == call.ID })
	if call.ID == "" || taken {
		call.ID = inventedID + rand.Text()[:12]
	}
	if arguments := strings.TrimSpace(call.Arguments); arguments == "" || arguments == "null" {
		call.Arguments = "{}"
	}
	c.Add(message.Part{Kind: message.CallPart, Call: &call, Signature: signature, Field: field})
}

// Flush passes on what has arrived since the last call. It fails once the reply is too long.
func (c *Collector) Flush() error {
	unsent := c.unsent
	c.unsent = nil
	for _, piece := range unsent {
		c.shown = true
		c.answered = c.answered || piece.kind == message.TextPart
		if err := c.watch(message.Part{Kind: piece.kind, Text: string(piece.text)}); err != nil {
			return err
		}
	}
	if c.size+len(c.spotter.held) > maxReply {
		return fmt.Errorf("the answer is over the limit of %d MB", maxReply>>20)
	}
	return nil
}

// Close passes on the rest and returns the reply.
func (c *Collector) Close() (message.Reply, error) {
	c.addText(c.splitter.flush())
	err := c.takeCallsFromText()
	c.EndPart()
	reply := message.Reply{
		Message: message.Message{Role: message.Assistant, Parts: splitLateReasoning(c.parts)},
		Usage:   c.Usage,
		Finish:  c.Finish,
		Reason:  c.reason,
	}
	// Services disagree on what to say after tool calls, so the calls themselves decide.
	if reply.Finish == "" || reply.Finish == message.Stop {
		reply.Finish = message.Stop
		if len(reply.Message.Calls()) > 0 {
			reply.Finish = message.ToolCalls
		}
	}
	return reply, cmp.Or(c.Flush(), err)
}

// takeCallsFromText deals with the text that was held back because it might be tool calls.
func (c *Collector) takeCallsFromText() error {
	calls, answer, err := c.spotter.close(c.request.Tools)
	c.spotter = callSpotter{}
	c.grow(message.TextPart, answer, "")
	if slices.ContainsFunc(c.parts, func(p message.Part) bool { return p.Call != nil }) {
		return nil // the server has read them too
	}
	for _, call := range calls {
		c.Call(call)
	}
	if err == nil || c.Finish == message.Length {
		return nil
	}
	c.Finish = message.Failed
	return err
}
