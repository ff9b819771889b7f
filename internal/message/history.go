package message

import (
	"runtime"
	"slices"
	"strings"
)

// Mend returns history in the shape that every service accepts, whatever interrupted it: replies
// with nothing in them are gone, neighbours with the same role are one message, and each call is
// followed by exactly one result.
func Mend(history []Message) []Message {
	var mended []Message
	for i, m := range history {
		calls := m.Calls()
		if m.Role == Tool || (m.Role == Assistant && len(calls) == 0 && strings.TrimSpace(m.Text()) == "") {
			continue
		}
		if last := len(mended) - 1; last >= 0 && mended[last].Role == m.Role {
			mended[last].Parts = slices.Concat(mended[last].Parts, m.Parts)
		} else {
			mended = append(mended, m)
		}
		if len(calls) > 0 {
			mended = append(mended, resultsFor(calls, history[i+1:]))
		}
	}
	return mended
}

func resultsFor(calls []Call, following []Message) Message {
	var recorded []Result
	for _, m := range following {
		if m.Role != Tool {
			break
		}
		recorded = append(recorded, m.Results()...)
	}
	results := make([]Result, len(calls))
	for i, call := range calls {
		if at := slices.IndexFunc(recorded, func(r Result) bool { return r.CallID == call.ID }); at >= 0 {
			results[i] = recorded[at]
		} else {
			results[i] = call.Fail("the call was interrupted before it finished")
		}
	}
	return FromTools(results...)
}

// WithReply appends reply to history. After a rejection it removes the
// user's last message instead, which would otherwise spoil every later request.
func WithReply(history []Message, reply Message, finish Finish) []Message {
	if last := len(history) - 1; finish == Rejected && last >= 0 && history[last].Role == User {
		return slices.Clip(history[:last])
	}
	return append(history, reply)
}

// TextSize returns the number of bytes of text in history, not counting reasoning.
func TextSize(history []Message) int {
	size := 0
	for _, m := range history {
		for _, part := range m.Parts {
			size += len(part.readByModel())
		}
	}
	return size
}

func (p Part) readByModel() string {
	switch p.Kind {
	case TextPart:
		return p.Text
	case CallPart:
		return p.Call.Arguments
	case ResultPart:
		return p.Result.Text
	}
	return ""
}

// HugeText is the size from which each copy of a text matters to the peak of memory.
const HugeText = 4 << 20

// BufferForJSON returns an empty buffer that usually holds that much text with its escapes and framing.
func BufferForJSON(textSize int) []byte {
	if textSize >= HugeText {
		runtime.GC() // so that it takes the place of the text's last copy, instead of adding to the peak
	}
	return make([]byte, 0, textSize+textSize/2+1024)
}

// TurnStarts returns the index of each message that history can be cut before: a user's that does
// not follow another of theirs. So a call is never parted from its result.
func TurnStarts(history []Message) []int {
	var starts []int
	for i, m := range history {
		if m.Role == User && (i == 0 || history[i-1].Role != User) {
			starts = append(starts, i)
		}
	}
	return starts
}

// Rewind returns history without the user's last message and all that followed it.
func Rewind(history []Message) []Message {
	for i, m := range slices.Backward(history) {
		if m.Role == User {
			return slices.Clip(history[:i])
		}
	}
	return history
}
