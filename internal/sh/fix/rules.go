package fix

import (
	"slices"
	"strings"
	"sync"
)

// rule is a row of tables/rules.txt.
type rule struct{ command, symptoms, edit, why string }

func readRule(row string) (rule, bool) {
	fields := strings.Split(row, " | ")
	if len(fields) != 4 {
		return rule{}, false
	}
	return rule{fields[0], fields[1], fields[2], fields[3]}, true
}

// match is a rule that fits a call.
type match struct {
	call
	anchor   word   // the last word that the rule's command names
	argument string // what follows the verb of the edit, with the captured word put in
}

var ruleRows = sync.OnceValue(func() []string { return rowsOf(rulesFile) })

// applyRules makes the edit of the first row that fits.
func applyRules(a *attempt, c call) Suggestion {
	for _, row := range ruleRows() {
		programs, _, _ := strings.Cut(row, " ")
		if programs != "*" && !slices.Contains(strings.Split(programs, ","), c.name()) {
			continue
		}
		r, _ := readRule(row)
		anchor, fits := r.anchor(c)
		if !fits {
			continue
		}
		captured, shown := a.output.shows(r.symptoms)
		if !shown {
			continue
		}
		verb, argument, _ := strings.Cut(r.edit, " ")
		m := match{c, anchor, strings.ReplaceAll(argument, "{}", captured)}
		if line := a.edit(verb, m); line != "" && line != a.line {
			return because(r.why, line)
		}
	}
	return Suggestion{}
}

// anchor finds the words of the rule's command, in order, among those of c.
func (r rule) anchor(c call) (word, bool) {
	for _, alternatives := range strings.Fields(r.command)[1:] {
		if banned, negated := strings.CutPrefix(alternatives, "!"); negated {
			if c.has(strings.Split(banned, ",")...) {
				return word{}, false
			}
			continue
		}
		at := c.index(strings.Split(alternatives, ",")...)
		if at < 0 {
			return word{}, false
		}
		c.program, c.args = c.args[at], c.args[at+1:]
	}
	return c.program, true
}

// shows reports whether the output has one of the symptoms, and returns the word that stood for its {}.
// Only a bare word is captured, so it needs no quotes.
func (o output) shows(symptoms string) (captured string, ok bool) {
	for symptom := range strings.SplitSeq(symptoms, " OR ") {
		before, after, captures := strings.Cut(lower(symptom), "{}")
		if symptom == "NOTHING" && o.empty() {
			return "", true
		}
		if !captures && strings.Contains(o.lower, before) {
			return "", true
		}
		for from := 0; captures; {
			at := strings.Index(o.lower[from:], before)
			if at < 0 {
				break
			}
			from += at + len(before)
			length := strings.IndexAny(o.text[from:], " \t\r\n"+quotes)
			if length < 0 {
				length = len(o.text) - from
			}
			if text := o.text[from : from+length]; isBare(text) && strings.HasPrefix(o.lower[from+length:], after) {
				return text, true
			}
		}
	}
	return "", false
}
