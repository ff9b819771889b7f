package display

import (
	"context"

	"nacre/internal/agent/attach"
	"nacre/internal/base/amount"
	"nacre/internal/llm"
	"nacre/internal/message"
	"nacre/internal/term"
)

// Departure is attachments that are on their way to a model.
type Departure struct {
	Files []attach.File
	// History is the conversation, if it is going to a model that may not have had it before.
	History []message.Message
	// Waiting is set if nothing goes until the user's next message.
	Waiting bool
	// DropWith is what to type to keep waiting Files from going, if they have just been listed.
	DropWith string
}

// NoteDeparture tells the user if attachments are to leave this machine. Finding out where they go may
// take a request, so it is done only if there are any.
func (d Display) NoteDeparture(ctx context.Context, client *llm.Client, departure Departure) {
	earlier := message.CountAttachments(departure.History)
	if earlier+len(departure.Files) == 0 {
		return
	}
	destination := client.Destination(ctx)
	if destination == "" {
		return
	}
	if departure.Waiting {
		warning := departure.warning(earlier+len(departure.Files), destination)
		d.Streams.Terminal().Paragraph(term.Caution.Line(warning))
		return
	}
	sending := func(what string) { d.Streams.Notice("sending " + what + " off this machine, to " + destination) }
	if earlier > 0 {
		sending("the conversation's " + amount.Of(earlier, "attachment"))
	}
	if len(departure.Files) > 0 {
		sending(attach.Describe(departure.Files))
	}
}

func (d Departure) warning(attachments int, destination string) string {
	leaves := " will leave this machine, for " + destination + "."
	if d.DropWith != "" {
		return "It" + leaves + " " + d.DropWith + " drops it."
	}
	return "With your next message, the conversation and its " + amount.Of(attachments, "attachment") + leaves
}
