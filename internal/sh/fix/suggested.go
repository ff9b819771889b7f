package fix

import (
	"slices"
	"strings"

	"nacre/internal/base/suggest"
)

// takeSuggested maps a "did you mean" onto the argument that it is about.
func takeSuggested(a *attempt, c call) Suggestion {
	at := phraseEnd(a.output.lower, "suggests")
	if at < 0 || a.output.aboutCode() {
		return Suggestion{}
	}
	suspects := a.output.rejected(c)
	blamed := len(suspects) > 0
	if !blamed {
		const shortMessage = 8
		if len(a.output.lines) > shortMessage {
			return Suggestion{}
		}
		suspects = slices.DeleteFunc(slices.Clone(c.args), func(w word) bool { return !w.plain || atStake(c, w) })
	}
	var best Suggestion
	lowest := suggest.Far
	for _, offer := range offers(a.output.text[at:]) {
		words := strings.Fields(offer)
		whole := len(words) > 1 && words[0] == c.name()
		if whole { // only the part that differs is of use
			words = slices.DeleteFunc(words[1:], func(text string) bool { return c.has(text) })
		}
		isProse := len(words) > 1 && !whole
		needsQuotes := func(text string) bool { return !isBare(text) }
		if len(words) == 0 || isProse || c.has(words[0]) || slices.ContainsFunc(words, needsQuotes) {
			continue
		}
		for _, suspect := range suspects {
			typed, _ := stem(suspect.text)
			meant := words[len(words)-1]
			cost := suggest.Typing(typed, meant)
			// Unless the output says which word is wrong, the likeness must say it.
			isCutShort := len(typed) > 3 && strings.HasPrefix(meant, typed) && a.missing(typed)
			evident := blamed || (whole && !suspect.isFlag()) || cost <= tolerance(typed) || isCutShort
			isRash := among("destructive", meant) && cost > suggest.TwoSlips
			if !evident || cost >= lowest || isRash {
				continue
			}
			best = a.respell(suspect, meant)
			lowest = cost
			if len(words) > 1 {
				best.Command = a.splice(suspect.span, strings.Join(words, " "))
			}
		}
	}
	return best
}

// offers returns what is proposed in text, which begins just after a phrase such as "did you mean".
func offers(text string) []string {
	const most = 20
	line, below, _ := strings.Cut(text, "\n")
	if _, after, found := strings.Cut(line, " is:"); found { // as in: choice to 'lis' is:
		line = after
	}
	found := quotations(line)
	if len(found) == 0 {
		sentence, _, _ := strings.Cut(line, "?")
		for token := range strings.FieldsSeq(sentence) {
			token = trim(token)
			if token != "" && !among("filler", token) {
				found = append(found, token)
			}
		}
	}
	if len(found) == 0 {
		block, _, _ := strings.Cut(strings.TrimLeft(below, "\r\n"), "\n\n")
		for line := range strings.Lines(block) {
			line = strings.TrimSpace(line)
			for _, margin := range []string{"npm error", "npm ERR!", "* ", "- "} {
				line = strings.TrimSpace(strings.TrimPrefix(line, margin))
			}
			for _, remark := range []string{" #", "  ", "\t"} {
				line, _, _ = strings.Cut(line, remark)
			}
			found = append(found, trim(line))
		}
	}
	return found[:min(len(found), most)]
}
