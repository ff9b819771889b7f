package wire

import (
	"slices"
	"strings"

	"nacre/internal/message"
)

const openThink, closeThink = "<think>", "</think>"

// thinkTags separates a leading <think> block from the answer, wherever the chunks cut its tags.
type thinkTags struct {
	inside, past bool
	held         string // text that may be the start of a tag
}

func (t *thinkTags) write(chunk string) (reasoning, answer string) {
	if t.past {
		return "", chunk
	}
	text := t.held + chunk
	t.held = ""
	if !t.inside {
		start := strings.TrimLeft(text, " \t\r\n")
		rest, opens := strings.CutPrefix(start, openThink)
		if !opens && strings.HasPrefix(openThink, start) {
			t.held = text
			return "", ""
		}
		if !opens {
			t.past = true
			return "", text
		}
		t.inside, text = true, rest
	}
	if reasoning, answer, t.past = strings.Cut(text, closeThink); t.past {
		return reasoning, answer
	}
	if at := strings.LastIndexByte(text, '<'); at >= 0 && strings.HasPrefix(closeThink, text[at:]) {
		text, t.held = text[:at], text[at:]
	}
	return text, ""
}

func (t *thinkTags) flush() (reasoning, answer string) {
	held := t.held
	t.held = ""
	if t.inside {
		return held, ""
	}
	return "", held
}

// splitUnopenedThinking handles chat templates that open the <think> block themselves, so that the
// reply has only its closing tag. That cannot be known until the tag comes, so it corrects the
// finished reply.
func splitUnopenedThinking(parts []message.Part) []message.Part {
	if len(parts) == 0 || parts[0].Kind != message.TextPart || parts[0].Signature != "" {
		return parts
	}
	const mostMentions = 100 // each has all before it read again
	text, from := parts[0].Text, 0
	for range mostMentions {
		at := strings.Index(text[from:], closeThink)
		if at < 0 {
			break
		}
		before, after := text[:from+at], text[from+at+len(closeThink):]
		if !mentionsTag(before, after) {
			return slices.Replace(parts, 0, 1, message.Part{Kind: message.ReasoningPart, Text: before}, message.Text(after))
		}
		from += at + len(closeThink)
	}
	return parts
}

// mentionsTag reports whether the closing tag between before and after is being talked about, in
// code, quotes or the middle of a sentence, rather than used.
func mentionsTag(before, after string) bool {
	line := before[strings.LastIndexByte(before, '\n')+1:]
	fences := 0
	for earlier := range strings.Lines(before) {
		if earlier = strings.TrimSpace(earlier); strings.HasPrefix(earlier, "```") && !strings.Contains(strings.TrimLeft(earlier, "`"), "`") {
			fences++
		}
	}
	next, _, _ := strings.Cut(after, "\n")
	inCode := fences%2 == 1 || (strings.Count(strings.ReplaceAll(line, "```", ""), "`")%2 == 1 && strings.Contains(next, "`"))
	quoted := line != "" && next != "" && strings.ContainsAny(line[len(line)-1:], `'"/|(^`) && strings.ContainsAny(next[:1], `'"/|)$`)
	inSentence := strings.HasSuffix(line, " ") && len(next) > 0 &&
		(next[0] == ',' || next[0] == '.' || (len(next) > 1 && next[0] == ' ' && next[1] >= 'a' && next[1] <= 'z'))
	return inCode || quoted || inSentence || strings.Contains(before, openThink)
}

// ThinksUnannounced reports whether model is of a family whose reasoning can arrive as answer text
// with only a closing tag after it.
func ThinksUnannounced(model string) bool {
	return containsAny(strings.ToLower(model), "deepseek-r1", "qwq", "qwen3", "nemotron", "think")
}
