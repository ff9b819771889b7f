package fix

import (
	"slices"
	"strings"

	"nacre/internal/base/suggest"
)

// fixLongFlag corrects a long flag by the help text within the program's own file, and its number of dashes.
func fixLongFlag(a *attempt, c call) Suggestion {
	const shortest = len("-long")
	if !a.output.says("unknown") || a.output.aboutCode() {
		return Suggestion{}
	}
	rejected := a.output.rejected(c)
	for _, arg := range c.args {
		typed, _ := stem(arg.text)
		if !arg.plain || !arg.isFlag() || len(typed) < shortest {
			continue
		}
		hasTwoDashes := strings.HasPrefix(typed, "--")
		// A program that takes -long for a bundle rejects one of its letters.
		isSuspect := slices.Contains(rejected, arg) || (!hasTwoDashes && len(rejected) == 0)
		if !isSuspect || among("destructive", "-"+typed) {
			continue
		}
		known := slices.Concat(a.wellKnown(c, arg), a.flagsInProgram(c))
		switch {
		case slices.Contains(known, typed):
		case slices.Contains(known, typed[1:]):
			return a.respell(arg, typed[1:])
		case slices.Contains(known, "-"+typed):
			return a.respell(arg, "-"+typed)
		case hasTwoDashes:
			nearest := suggest.Cheapest(typed, known, min(tolerance(typed), suggest.AnySlip))
			if len(nearest) == 1 {
				return a.respell(arg, choose(typed, nearest, suggest.AnySlip))
			}
		}
	}
	return Suggestion{}
}

// flagsInProgram returns the long flags that the program's file spells out. Those of a program with subcommands
// belong to any of them, and so are no guide.
func (w *world) flagsInProgram(c call) (flags []string) {
	const largest = 4 << 20
	if takesSubcommand(c.name()) {
		return nil
	}
	for text := range strings.SplitSeq(w.head(w.which(c.program.text), largest), "--") {
		end := strings.IndexFunc(text, func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') })
		if end > 1 {
			flags = append(flags, "--"+text[:end])
		}
	}
	return flags
}

// passOn puts -- before a flag that is meant for the program being run, where the output says how.
func passOn(a *attempt, c call) Suggestion {
	for _, arg := range a.output.rejected(c) {
		if arg.isFlag() && c.has("run", "test", "bench") && strings.Contains(a.output.text, "'-- "+arg.text+"'") {
			return because(arg.text+" is not for "+c.name(), a.splice(span{arg.start, arg.start}, "-- "))
		}
	}
	return Suggestion{}
}
