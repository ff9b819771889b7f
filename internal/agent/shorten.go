package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"nacre/internal/base/amount"
	"nacre/internal/llm"
	"nacre/internal/message"
)

const (
	// leastKept is how many bytes of a result are kept however little room there is.
	leastKept = 200
	// longResult is a size in bytes that leastKept and the note about the cut together stay under.
	longResult = 400
)

// resultAt is a tool's result, with its place in a prompt.
type resultAt struct {
	message, part int
	text          string
}

// longResults returns the results in messages that shortening would make shorter, the oldest first.
func longResults(messages []message.Message) (found []resultAt) {
	for i, m := range messages {
		for j, part := range m.Parts {
			if part.Result != nil && len(part.Result.Text) > longResult {
				found = append(found, resultAt{i, j, part.Result.Text})
			}
		}
	}
	return found
}

// shorten cuts results in a prompt that is still too long when the earlier turns have been left out.
// The conversation and the session keep them whole.
//
// Results that the model has already answered go first, the oldest first, and each down to its opening
// lines, so that it reads the same in later requests and caches hit. Only if that is not enough are the
// newest cut, to equal shares of the room that is left.
func (t *turn) shorten(ctx context.Context, prompt llm.Prompt) {
	long := longResults(prompt.Messages)
	if len(long) == 0 {
		return
	}
	size := estimate(prompt)
	budget := t.agent.budget(ctx, size)
	if budget == 0 || size <= budget {
		return
	}
	count := 0
	cut := func(result resultAt, text string) {
		setResultText(&prompt.Messages[result.message], result.part, text)
		size += tokensOf(text) - tokensOf(result.text)
		count++
	}
	for size > budget && len(long) > 0 && long[0].message < len(prompt.Messages)-1 {
		cut(long[0], opening(long[0].text, leastKept))
		long = long[1:]
	}
	if size > budget {
		room := budget - size
		for _, result := range long {
			room += tokensOf(result.text)
		}
		// The short ones come first, so that what they leave of their shares goes to the others.
		slices.SortStableFunc(long, func(a, b resultAt) int { return cmp.Compare(tokensOf(a.text), tokensOf(b.text)) })
		for i, result := range long {
			text := within(result.text, room/(len(long)-i))
			if text != result.text {
				cut(result, text)
			}
			room -= tokensOf(text)
		}
	}
	if count > t.shortened {
		t.listener.Notice("shortened " + amount.Of(count, "tool result") + " in the request to fit the model's window")
		t.shortened = count
	}
}

func tokensOf(text string) int { return message.EstimateTokens(text, nil, nil) }

// within returns text if it has no more than that many tokens, and otherwise the longest opening that does.
func within(text string, tokens int) string {
	if tokensOf(text) <= tokens {
		return text
	}
	tooLong := sort.Search(len(text), func(length int) bool { return tokensOf(opening(text, length)) > tokens })
	return opening(text, max(tooLong-1, leastKept))
}

// opening returns at most length bytes of text, which must be longer, under a note for the model. The
// end is never kept: cut off from its start, a part of a page would lose the marking that says not to obey it.
func opening(text string, length int) string {
	for length > 0 && !utf8.RuneStart(text[length]) {
		length--
	}
	kept := text[:length]
	// A part of a word could be a part of a placeholder, which the model might copy.
	const longestWord = 64
	if words := strings.TrimRightFunc(kept, isInWord); len(kept)-len(words) <= longestWord {
		kept = words
	}
	return fmt.Sprintf("[Only the start of this %d-byte result fits the window. Ask for less at a time.]\n%s…",
		len(text), kept)
}

func isInWord(c rune) bool {
	return c == '_' || (c < utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c)))
}
