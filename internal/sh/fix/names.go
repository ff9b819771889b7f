package fix

import (
	"slices"
	"strings"

	"nacre/internal/base/suggest"
)

// nearestName returns the only one of a project's names that typed is a slip for, or "". A project's names are often
// alike on purpose, as deploy-eu and deploy-us are, so each part of a name must be near its counterpart.
func nearestName(typed string, names []string) string {
	if slices.Contains(names, typed) {
		return ""
	}
	names = couldBe(typed, names)
	if name := only(names, func(name string) bool { return letters(name) == letters(typed) }); name != "" {
		return name
	}
	inAnyOrder := func(name string) []string { return slices.Sorted(slices.Values(parts(name))) }
	isReordered := func(name string) bool { return slices.Equal(inAnyOrder(name), inAnyOrder(typed)) }
	// With two words only: a-to-b is not b-to-a, nor 1.2 the same as 2.1.
	if name := only(names, isReordered); name != "" && len(parts(typed)) == 2 && digits(typed) == "" {
		return name
	}
	alike := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isSlipFor(typed, name) })
	if nearest := suggest.Cheapest(typed, alike, suggest.Far-1); len(nearest) == 1 {
		return nearest[0]
	}
	return ""
}

// couldBe is a quick sieve, since a repository may have many thousands of refs. It keeps the names that have typed's
// digits, and about its length.
func couldBe(typed string, names []string) (kept []string) {
	const longestGap = 6
	typedDigits := digits(typed)
	for _, name := range names {
		if max(len(typed)-len(name), len(name)-len(typed)) <= longestGap && digits(name) == typedDigits {
			kept = append(kept, name)
		}
	}
	return kept
}

func isSlipFor(typed, name string) bool {
	const longestGap = 2
	if max(len(typed)-len(name), len(name)-len(typed)) > longestGap || digits(typed) != digits(name) {
		return false
	}
	struck, meant := parts(typed), parts(name)
	if len(struck) != len(meant) {
		return suggest.Typing(typed, name) <= suggest.Likely
	}
	return slices.EqualFunc(struck, meant, func(x, y string) bool {
		isOpposite := strings.HasSuffix(y, x) && len(y) > len(x)+1 // as uninstall is of install
		isRash := among("destructive", y) && suggest.Typing(x, y) > suggest.Likely
		return suggest.Typing(x, y) <= tolerance(x) && !isOpposite && !isRash && !isAnotherWord(x, y)
	})
}

// parts returns the words of a name such as feature/log-in, in lower case.
func parts(name string) []string {
	return strings.FieldsFunc(lower(name), func(r rune) bool { return strings.ContainsRune("-_:/. ", r) })
}

// letters returns what is left of a name without its separators and its letter case. Those between digits count.
func letters(name string) string {
	if digits(name) != "" {
		return strings.Join(parts(name), " ")
	}
	return strings.Join(parts(name), "")
}

// only returns the one name that fits, or "" if none does or several do.
func only(names []string, fits func(string) bool) string {
	found := ""
	for _, name := range names {
		if name == found || !fits(name) {
			continue
		}
		if found != "" {
			return ""
		}
		found = name
	}
	return found
}

// faults reports whether the output complains of name with a phrase from the list. With no output, a lone command
// is taken to have failed for any name that the project lacks.
func (a *attempt) faults(list, name string) bool {
	return anyMentions(a.output.saying(list), name) || (a.output.empty() && len(a.calls) == 1)
}

// rename is respell for a name that the project defines. Such a name must never turn into a flag.
func (a *attempt) rename(w word, name string) Suggestion {
	if name == "" || name[0] == '-' || !w.plain {
		return Suggestion{}
	}
	return because(w.text+" is probably "+name, a.replace(w, name))
}
