package fix

import (
	"slices"
	"strings"

	"nacre/internal/base/suggest"
)

// takeSuggested maps a "did you mean" onto the argument that it is about.
func takeSuggested(a *attempt, c call) Suggestion {
	at := phraseEnd(a.output.lower, "suggests")
	if at < 0 || a.output.aboutCode() || a.lacksScript(c) {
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
		if line := a.completed(c, suspects, words); whole && blamed && line != "" {
			return because(c.name()+" suggests it", line)
		}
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
			// Unless the output says which word is wrong, the likeness must say it. Even then, some programs
			// name their nearest word however far it is.
			isCutShort := len(typed) > 3 && strings.HasPrefix(meant, typed) && a.missing(typed)
			isPointedAt := blamed || (whole && !suspect.isFlag())
			evident := resembles(typed, meant) && (isPointedAt || cost <= tolerance(typed) || isCutShort)
			isRash := among("destructive", meant) && cost > suggest.AnySlip
			isRight := !suspect.isFlag() && slices.Contains(a.wellKnown(c, suspect), typed)
			isOneOfSeveral := suspect.isFlag() && a.output.says("ambiguous")
			if !evident || cost >= lowest || isRash || isRight || isOneOfSeveral {
				continue
			}
			best = a.respell(suspect, meant)
			lowest = cost
			if len(words) > 1 && best.Command != "" {
				best.Command = a.splice(suspect.span, strings.Join(words, " "))
			}
		}
	}
	return best
}

// resembles reports whether a program's own suggestion is near enough to what was typed to be believed.
func resembles(typed, meant string) bool {
	keys := func(text string) []rune { return slices.Compact(slices.Sorted(slices.Values([]rune(lower(text))))) }
	if count := len(parts(typed)); count > 1 && count == len(parts(meant)) && !strings.Contains(meant, typed) {
		return isSlipFor(typed, meant)
	}
	return suggest.Typing(typed, meant) <= tolerance(typed) || slices.Equal(keys(typed), keys(meant)) ||
		strings.Contains(meant, typed) || abbreviates(typed, meant) || abbreviates(meant, typed)
}

// abbreviates reports whether short is long with some letters after the first left out.
func abbreviates(short, long string) bool {
	for i, letter := range short {
		at := strings.IndexRune(long, letter)
		if at < 0 || (i == 0 && at > 0) {
			return false
		}
		long = long[at+1:]
	}
	return true
}

// completed returns the line with the words that a suggested command has before the rejected one, as "npm run dev"
// has for "npm dev". It returns "" for any other suggestion.
func (a *attempt) completed(c call, rejected []word, words []string) string {
	if len(rejected) != 1 || len(words) < 3 || words[len(words)-1] != rejected[0].text {
		return ""
	}
	added := words[1 : len(words)-1]
	isUnsafe := func(text string) bool { return !isBare(text) || among("destructive", text) }
	if c.has(added...) || slices.ContainsFunc(added, isUnsafe) {
		return ""
	}
	return a.splice(span{rejected[0].start, rejected[0].start}, strings.Join(added, " ")+" ")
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
		for _, line := range firstList(below) {
			for _, remark := range []string{" #", "  ", "\t"} {
				line, _, _ = strings.Cut(line, remark)
			}
			found = append(found, trim(line))
		}
	}
	return found[:min(len(found), most)]
}

// firstList returns the items that text begins with. They end at a blank line, or at a footer that is less indented.
func firstList(text string) (items []string) {
	depth := 0
	for line := range strings.Lines(text) {
		line = strings.TrimPrefix(strings.TrimPrefix(line, "npm error"), "npm ERR!")
		item := strings.TrimSpace(line)
		indent := strings.Index(line, item)
		switch {
		case item == "" && len(items) == 0:
			continue
		case item == "" || indent < depth:
			return items
		}
		depth = indent
		items = append(items, strings.TrimPrefix(strings.TrimPrefix(item, "* "), "- "))
	}
	return items
}
