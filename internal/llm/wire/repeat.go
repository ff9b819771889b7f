package wire

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// TextCarrier is an event that can say where its text is, which makes decoding a run of them fast.
type TextCarrier interface {
	// Carried returns the name of the JSON member that holds the event's piece of text or reasoning,
	// and the field that it was decoded into. It returns nil for an event that carries more.
	Carried() (member string, text *string)
}

// unread are string members that change with every event, and that no protocol decodes.
var unread = []string{"obfuscation", "created_at"}

// eventDecoder decodes the events of one stream. Nearly all of them are the last one again with
// other text in it, so it keeps the last one's bytes with a hole where the text was. An event that
// is those bytes around some string decodes to the last event with that string in it.
type eventDecoder[Event any] struct {
	event    *Event
	text     *string  // in event
	around   [][]byte // what is before, between and after the holes; nil if there is no pattern
	textHole int      // which of the holes is the text; the others are unread
}

// decode returns an event that is valid until the next call.
func (d *eventDecoder[Event]) decode(data []byte) (*Event, error) {
	if text, repeats := d.match(unpadded(data)); repeats {
		*d.text = text
		return d.event, nil
	}
	if err := checkShape(data); err != nil {
		return nil, err
	}
	event, err := Decode[Event](data)
	if err == nil {
		d.learn(&event, unpadded(data))
	}
	return &event, err
}

// unpadded removes the last brace, and the spaces that Anthropic puts before it.
func unpadded(data []byte) []byte {
	if end := len(data) - 1; data[end] == '}' {
		for data = data[:end]; len(data) > 0 && data[len(data)-1] == ' '; {
			data = data[:len(data)-1]
		}
		return data
	}
	return nil
}

// learn takes a pattern only from an event with no escapes, in which a member cannot be spelt two
// ways nor be inside a string, and in which each member with a hole is the only one of its name.
func (d *eventDecoder[Event]) learn(event *Event, data []byte) {
	const longest = 1024
	carrier, carries := any(event).(TextCarrier)
	if !carries || len(data) > longest || bytes.IndexByte(data, '\\') >= 0 {
		return
	}
	member, text := carrier.Carried()
	if text == nil || *text == "" {
		return
	}
	var holes []int
	for _, name := range append(unread[:len(unread):len(unread)], member) {
		quoted := []byte(`"` + name + `"`)
		_, after, found := bytes.Cut(data, quoted)
		value := bytes.TrimLeft(after, ": ")
		occursOnce := found && !bytes.Contains(after, quoted)
		if occursOnce && bytes.HasPrefix(value, []byte(`"`)) {
			holes = append(holes, len(data)-len(value))
		} else if name == member {
			return
		}
	}
	textAt := holes[len(holes)-1]
	slices.Sort(holes)
	*d = eventDecoder[Event]{event: event, text: text, textHole: slices.Index(holes, textAt)}
	data = bytes.Clone(data)
	from := 0
	for _, at := range holes {
		d.around = append(d.around, data[from:at])
		from = at + stringLength(data[at:])
	}
	d.around = append(d.around, data[from:])
}

func (d *eventDecoder[Event]) match(data []byte) (text string, matches bool) {
	for hole, fixed := range d.around {
		data, matches = bytes.CutPrefix(data, fixed)
		if !matches || hole == len(d.around)-1 {
			return text, matches && len(data) == 0
		}
		length := stringLength(data)
		var buffer [64]byte
		unquoted, err := jsontext.AppendUnquote(buffer[:0], data[:length])
		if err != nil {
			return "", false
		}
		data = data[length:]
		if hole == d.textHole {
			text = string(unquoted)
		}
	}
	return "", false
}

// stringLength returns the length of the JSON string that data begins with, quotes included, or 0.
func stringLength(data []byte) int {
	for at := 1; at < len(data); at++ {
		if data[at] == '"' {
			return at + 1
		}
		if data[at] == '\\' {
			at++
		}
	}
	return 0
}
