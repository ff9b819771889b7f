package wire

import (
	"slices"
	"strings"

	"nacre/internal/base/fence"
	"nacre/internal/message"
)

// splitLateReasoning corrects a finished reply for reasoning that could not be told while it
// streamed: that which a chat template opened, so that the reply has only the closing marker, and
// that which opens on a later line.
func splitLateReasoning(parts []message.Part) []message.Part {
	const mostSplits = 20 // each has the rest of the text read again
	at := slices.IndexFunc(parts, func(part message.Part) bool { return part.Kind == message.TextPart })
	if at < 0 || parts[at].Signature != "" {
		return parts
	}
	var split []message.Part
	add := func(kind message.Kind, text string) {
		if text != "" {
			split = append(split, message.Part{Kind: kind, Text: text})
		}
	}
	text := parts[at].Text
	for range mostSplits {
		answer, rest, ends := findLateReasoning(text)
		if ends == nil {
			break
		}
		splitter := reasoningSplitter{ends: ends}
		var reasoning string
		reasoning, text = splitter.split(rest, false)
		add(message.TextPart, answer)
		add(message.ReasoningPart, reasoning)
	}
	if text == parts[at].Text {
		return parts
	}
	add(message.TextPart, text)
	return slices.Replace(parts, at, at+1, split...)
}

// findLateReasoning divides text where its first reasoning begins. ends holds the markers that end
// that reasoning, and is nil if there is none.
func findLateReasoning(text string) (answer, rest string, ends []string) {
	present := markersIn(text)
	if present == nil {
		return text, "", nil
	}
	offset := 0
	for line := range fence.Lines(text) {
		// A marker may come straight after the closing fence, which then looks like code.
		inCode := line.Kind == fence.Code && !fence.Begins(line.Code)
		for _, family := range present {
			if inCode {
				break
			}
			if family.rarity == reserved && opensWith(line.Text, family.open) {
				return text[:offset], text[offset+len(family.open):], family.ends
			}
			at := usedMarker(line.Text, family.ends[0])
			if at >= 0 && !strings.Contains(text[:offset+at], family.open) {
				return "", text, family.ends[:1]
			}
		}
		offset += len(line.Text)
	}
	return text, "", nil
}

// markersIn returns the families that have a marker in text which may count after its start.
func markersIn(text string) (present []markers) {
	for _, family := range reasoningMarkers {
		opens := family.rarity == reserved && strings.Contains(text, family.open)
		if opens || (family.rarity != phrase && strings.Contains(text, family.ends[0])) {
			present = append(present, family)
		}
	}
	return present
}

// opensWith reports whether line begins with marker, other than as the subject of a sentence.
func opensWith(line, marker string) bool {
	after, opens := strings.CutPrefix(line, marker)
	return opens && !continuesSentence(after)
}

// usedMarker returns the index in line of a marker that is being used rather than talked about, or -1.
func usedMarker(line, marker string) int {
	const mostMentions = 100 // each has all before it read again
	from := 0
	for range mostMentions {
		at := strings.Index(line[from:], marker)
		if at < 0 {
			break
		}
		at += from
		from = at + len(marker)
		if !isMention(line[:at], strings.TrimSuffix(line[from:], "\n")) {
			return at
		}
	}
	return -1
}

// isMention reports whether a marker between two parts of a line is in code, in quotes or in the
// middle of a sentence.
func isMention(before, after string) bool {
	if before == "" || after == "" {
		return false
	}
	inCode := strings.Count(strings.ReplaceAll(before, "```", ""), "`")%2 == 1 && strings.Contains(after, "`")
	quoted := strings.ContainsAny(before[len(before)-1:], `'"/|(^`) && strings.ContainsAny(after[:1], `'"/|)$`)
	return inCode || quoted || (strings.HasSuffix(before, " ") && continuesSentence(after))
}

func continuesSentence(text string) bool {
	nextWordIsLowerCase := len(text) > 1 && text[0] == ' ' && text[1] >= 'a' && text[1] <= 'z'
	return nextWordIsLowerCase || strings.IndexAny(text, ",.") == 0
}
