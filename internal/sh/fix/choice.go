package fix

import (
	"slices"
	"strings"

	"nacre/internal/base/suggest"
)

// fixChoice matches an argument that the output rejects against the choices that it lists, or that are well known.
func fixChoice(a *attempt, c call) Suggestion {
	if found := a.fixValue(c); found.Command != "" {
		return found
	}
	suspects := a.output.rejected(c)
	blamed := len(suspects) > 0
	if !blamed && a.output.says("usage") && !a.output.aboutCode() && !destructive(c) {
		// Bare usage blames no word. The suspect is the first that it does not know.
		operands := c.operands()
		isUnlisted := func(w word) bool { return !anyMentions(a.output.lines, w.text) }
		if at := slices.IndexFunc(operands, isUnlisted); at == 0 || at == 1 {
			suspects = operands[at : at+1]
		}
	}
	if len(suspects) == 0 || a.lacksScript(c) {
		return Suggestion{}
	}
	listed := a.output.choices(c)
	var found Suggestion
	edited := *a
	for _, suspect := range slices.Backward(suspects) { // so that the spans of the others hold
		typed, _ := stem(suspect.text)
		known := a.wellKnown(c, suspect)
		isTooShort := len(typed) < 2 || (suspect.isFlag() && len(typed) <= len("-ab"))
		if !suspect.plain || slices.Contains(known, typed) || isTooShort {
			continue
		}
		choices := slices.Clone(listed)
		if blamed {
			choices = append(choices, known...)
		}
		choices = slices.DeleteFunc(choices, func(choice string) bool { return (choice[0] == '-') != suspect.isFlag() })
		meant := choose(typed, choices, max(tolerance(typed), suggest.AnySlip))
		if meant == "" && blamed {
			meant = choosePart(typed, choices)
		}
		if next := edited.respell(suspect, meant); next.Command != "" {
			found = next
			edited.line = found.Command
		}
	}
	return found
}

// fixValue corrects the value in --flag=value.
func (a *attempt) fixValue(c call) Suggestion {
	for _, arg := range c.args {
		flag, value, _ := strings.Cut(arg.text, "=")
		hasValue := arg.plain && arg.isFlag() && value != ""
		if hasValue && anyMentions(a.output.saying("unknown"), value) && !a.output.aboutCode() {
			if meant := choose(value, a.output.choices(c), tolerance(value)); meant != "" {
				return because(value+" is probably "+meant, a.replace(arg, flag+"="+meant))
			}
		}
	}
	return Suggestion{}
}

// choosePart returns the only choice that typed begins, or that has a part which typed is near.
func choosePart(typed string, choices []string) string {
	found := ""
	for _, choice := range choices {
		parts := strings.FieldsFunc(choice, func(r rune) bool { return r == '-' || r == '_' })
		if len(typed) < 4 || choice == typed || choice == found || among("destructive", choice) {
			continue
		}
		resemblesPart := len(parts) > 1 && choose(typed, parts, suggest.Likely) != ""
		if strings.HasPrefix(choice, typed) || resemblesPart {
			if found != "" {
				return ""
			}
			found = choice
		}
	}
	return found
}

// choices returns the words that the output sets out as a list or a synopsis, rather than as prose.
func (o output) choices(c call) (found []string) {
	for _, line := range o.lines {
		tokens := strings.Fields(strings.NewReplacer("|", " | ", ",", ", ", "[no-]", "").Replace(line))
		for i, token := range tokens {
			before := ""
			if i > 0 {
				before = tokens[i-1]
			}
			name, _, _ := strings.Cut(trim(token), "=")
			name = strings.TrimRight(name, "[")
			if !isBare(name) || name == c.name() || among("filler", name) {
				continue
			}
			beginsItem := (i == 0 && indented(line)) || before == "-"
			besideComma := strings.HasSuffix(token, ",") || strings.HasSuffix(before, ",")
			besideBar := before == "|" || (i+1 < len(tokens) && tokens[i+1] == "|")
			followsCommand := before == c.name() || c.has(before)
			listed := name == lower(name) && (beginsItem || besideComma || besideBar || followsCommand)
			if listed || name[0] == '-' || len(tokens) == 1 {
				found = append(found, name)
			}
		}
	}
	return found
}
