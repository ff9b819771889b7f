package secret

import (
	"iter"
	"slices"
	"strings"

	"nacre/internal/base/lazy"
)

// A model may change a placeholder's case or its underscores, as in nacre-secret-3F9A… or
// NACRE\_SECRET\_3f9a…, or cut it short.
const (
	mentionSeparator = `(?:\\?[_-]|[ .])?`
	longestMention   = placeholderLength + len(`\\`)
)

var (
	mentionSyntax = lazy.Regexp(`^(?i)nacre` + mentionSeparator + `secret` + mentionSeparator + `([0-9a-f]{0,12})`)
	// mentionStart matches all that more text could make a longer mention of.
	mentionStart = lazy.Regexp(`^(?i)(?:n|na|nac|nacr|nacre[\\_ .-]{0,2}` +
		`(?:s|se|sec|secr|secre|secret[\\_ .-]{0,2}[0-9a-f]{0,11})?)$`)
)

// mention is a placeholder as a model wrote it, at text[start:end].
type mention struct {
	start, end int
	digits     string // in lower case; fewer than placeholderDigits if it was cut
}

func (p mention) isWhole() bool { return len(p.digits) == placeholderDigits }

func digitsOf(placeholder string) string { return placeholder[len(placeholderPrefix):] }

// nextMention returns the first mention in text[from:]. Its start is len(text) if there is none.
func nextMention(text string, from int) mention {
	for at := from; at+len(placeholderWord) <= len(text); at++ {
		if text[at]|' ' != 'n' || !hasPrefixFold(text[at:], placeholderWord) {
			continue
		}
		match := mentionSyntax().FindStringSubmatch(upTo(text[at:], longestMention))
		if match == nil {
			continue
		}
		found := mention{start: at, end: at + len(match[0]), digits: strings.ToLower(match[1])}
		// "nacre secrets" is prose, and so is "nacre secret data".
		if found.isWhole() || strings.Contains(match[0], "_") {
			return found
		}
	}
	return mention{start: len(text), end: len(text)}
}

// unfinishedMention returns where an ending that may grow into a mention starts, or len(text).
func unfinishedMention(text string) int {
	for at := max(len(text)-longestMention, 0); at < len(text); at++ {
		mayBegin := text[at]|' ' == 'n' && hasPrefixFold(placeholderWord, upTo(text[at:], len(placeholderWord)))
		if mayBegin && mentionStart().MatchString(text[at:]) {
			return at
		}
	}
	return len(text)
}

// nextWholeMention is nextMention without those that were cut.
func nextWholeMention(text string, from int) mention {
	found := nextMention(text, from)
	for found.start < len(text) && !found.isWhole() {
		found = nextMention(text, found.end)
	}
	return found
}

// wholeMentions yields the mentions in text that were not cut.
func wholeMentions(text string) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		found := nextWholeMention(text, 0)
		for found.start < len(text) && yield(found) {
			found = nextWholeMention(text, found.end)
		}
	}
}

// Mentioned returns the distinct placeholders in a model's text as it wrote them, in whatever case.
func Mentioned(text string) []string {
	var written []string
	for found := range wholeMentions(text) {
		written = append(written, text[found.start:found.end])
	}
	slices.Sort(written)
	return slices.Compact(written)
}

// Damaged returns what is left of the first placeholder in text that has been cut, or "". Nothing is
// put in its place: the model may have meant a part of the secret, or the rest may follow.
func (m *Masker) Damaged(text string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.damaged(text)
}

func (m *Masker) damaged(text string) string {
	for from := 0; from < len(text); {
		found := nextMention(text, from)
		if stray := m.strayDigits(text[from:found.start]); stray != "" {
			return stray
		}
		// Unless a secret has been masked, the prefix alone is only talk about placeholders.
		isCut := !found.isWhole() && (found.digits != "" || !m.origins.isEmpty())
		if found.start < len(text) && isCut {
			return text[found.start:found.end]
		}
		// The model has repeated a digit, or added one.
		if extra := alnum.skip(text, found.end); extra > found.end && isHex(text[found.end:extra]) {
			return text[found.start:extra]
		}
		from = found.end
	}
	return ""
}

func isHex(text string) bool { return strings.Trim(strings.ToLower(text), hexDigits) == "" }

// strayDigits returns the first word in text that is the digits of a placeholder without its prefix.
func (m *Masker) strayDigits(text string) string {
	if m.origins.isEmpty() {
		return ""
	}
	for start := 0; start < len(text); {
		end := alnum.skip(text, start)
		word := text[start:end]
		if len(word) == placeholderDigits && len(m.origins.find(strings.ToLower(word)).sightings) > 0 {
			return word
		}
		start = end + 1
	}
	return ""
}
