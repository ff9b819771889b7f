package fix

import (
	"slices"
	"strings"

	"nacre/internal/base/suggest"
)

// wellKnown returns what may stand in the place of an argument: by the table, and for a flag by history too.
func (a *attempt) wellKnown(c call, arg word) []string {
	command := c.name()
	for _, operand := range c.operands() {
		if operand.start >= arg.start {
			break
		}
		if slices.Contains(subcommands(command), operand.text) {
			command += " " + operand.text
		}
	}
	known := slices.Clone(subcommands(command))
	if !arg.isFlag() {
		return known
	}
	for _, words := range a.history() {
		// A line with the same mistake, such as the failed one, is no guide.
		if words[0] == c.name() && !slices.Contains(words, arg.text) {
			for _, text := range words {
				if name, _ := stem(text); strings.HasPrefix(name, "--") && isBare(name) {
					known = append(known, name)
				}
			}
		}
	}
	return append(known, "--help", "--version")
}

// fixSubcommand corrects a subcommand or long flag by the table, where the output does not say which word is wrong.
// It might be an alias or a script, so only a likely slip counts.
func fixSubcommand(a *attempt, c call) Suggestion {
	complains := a.output.says("unknown") || a.output.says("usage")
	doubted := a.output.empty() || (complains && !a.output.aboutCode())
	command := c.name()
	afterFlag := false
	for _, arg := range c.args {
		known := subcommands(command)
		typed, _ := stem(arg.text)
		switch {
		case known == nil || !arg.plain || typed == "--":
			return Suggestion{}
		case slices.Contains(known, typed):
			if !arg.isFlag() {
				command += " " + typed
			}
		case len(typed) > 4 && slices.Contains(known, "-"+typed) && !among("destructive", "-"+typed):
			return a.respell(arg, "-"+typed)
		default:
			limit := suggest.Likely
			if strings.HasPrefix(a.output.lower, command+": unknown command") {
				limit = tolerance(typed)
			}
			meant := choose(typed, known, limit)
			// A program may accept the start of a flag, and a flag that is not in the table.
			unsure := arg.isFlag() && a.output.empty() && suggest.Typing(typed, meant) > suggest.Swap
			isSameKind := meant != "" && (meant[0] == '-') == arg.isFlag()
			isLongEnough := len(typed) > 3 || (len(typed) == 3 && complains && !arg.isFlag())
			if doubted && isSameKind && isLongEnough && !unsure && a.missing(typed) {
				return a.respell(arg, meant)
			}
			if !arg.isFlag() && !afterFlag {
				return Suggestion{}
			}
		}
		afterFlag = arg.isFlag()
	}
	return Suggestion{}
}
