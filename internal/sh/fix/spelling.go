package fix

import (
	"strings"
	"unicode"

	"nacre/internal/base/suggest"
)

// tolerance is how far a word may be from what was meant. Almost any change makes a short word another word.
func tolerance(typed string) suggest.Cost {
	switch length := len(strings.TrimLeft(typed, "-")); {
	case length < 2:
		return 1
	case length < 4:
		return suggest.Likely
	case length < 7:
		return suggest.AnySlip
	}
	return suggest.Likely + suggest.AnySlip
}

// digits returns the digits in name. Names that differ in them are siblings, not misspellings.
func digits(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, name)
}

// choose returns the choice that typed is nearest to, or "". A word that destroys must be within one likely slip.
func choose(typed string, choices []string, limit suggest.Cost) string {
	for _, choice := range suggest.Cheapest(typed, choices, limit) {
		if !among("destructive", choice) || suggest.Typing(typed, choice) <= suggest.Likely {
			return choice
		}
	}
	return ""
}

// isAnotherWord reports whether typed was meant as it stands, however near it is to name. So it is if it is a usual
// name, as lint is beside link, or if it starts otherwise by no likely slip, as jest does beside test.
func isAnotherWord(typed, name string) bool {
	if typed == "" || typed[0] == '-' {
		return false
	}
	isUsual := among("usual-names", typed) && strings.TrimSuffix(typed, "s") != strings.TrimSuffix(name, "s")
	startsOtherwise := !strings.EqualFold(typed[:1], name[:1]) && suggest.Typing(typed, name) > suggest.Likely
	isPart := strings.HasSuffix(name, typed) || len(parts(name)) > len(parts(typed))
	return (isUsual && !strings.HasSuffix(name, "/"+typed)) || (startsOtherwise && !isPart)
}

// respell puts name in place of the name in w, and keeps any value.
func (a *attempt) respell(w word, name string) Suggestion {
	old, value := stem(w.text)
	if name == "" || isAnotherWord(old, name) {
		return Suggestion{}
	}
	if strings.Contains(name, "=") {
		value = ""
	}
	why := old + " is probably " + name
	if strings.HasPrefix(a.source(w.span), old) && value != "" {
		return because(why, a.splice(span{w.start, w.start + len(old)}, a.quote(name)))
	}
	return because(why, a.replace(w, name+value))
}
