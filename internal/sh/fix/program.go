package fix

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/base/suggest"
)

const statusNotFound = 127

// fixProgram corrects a program that the shell could not find.
func fixProgram(a *attempt, c call) Suggestion {
	typed := c.program.text
	if isRepository(typed) && len(c.args) <= 1 && a.missing(typed) {
		clone := a.splice(c.program.span, "git clone "+a.source(c.program.span))
		return because("that is the address of a repository", clone)
	}
	if !c.program.plain || !isBare(typed) || !a.notFound(c) {
		return Suggestion{}
	}
	why := typed + " is not a command"
	switch {
	case strings.Contains(typed, "/"):
		return because(why, a.addSpace(c))
	case c.underSudo() && !a.output.empty() && a.installed(typed):
		return because("sudo has a PATH of its own", a.splice(c.program.span, `env "PATH=$PATH" `+typed))
	case a.runs(typed) && (a.output.empty() || !a.secondhand()), isSentence(c) && !a.precedesSubcommand(c):
		return Suggestion{}
	case !c.moved && a.executable(typed):
		return because(typed+" is here, not on PATH", a.replace(c.program, "./"+typed))
	case !c.moved && path.Ext(typed) == ".sh" && a.stat(typed) != nil:
		return because(typed+" is here, not on PATH", a.splice(c.program.span, "bash "+typed))
	case !c.moved && path.Ext(typed) == ".py" && a.stat(typed) != nil && a.available("python3"):
		return because(typed+" is here, not on PATH", a.splice(c.program.span, "python3 "+typed))
	case a.installed(typed + "3"):
		return because(why, a.replace(c.program, typed+"3"))
	case among("everyday", typed) || among("real", typed):
		return Suggestion{}
	}
	for _, guess := range []func(call) string{a.moveSpace, a.respellFamiliar, a.addSpace, a.respellInstalled} {
		if line := guess(c); line != "" {
			return because(why, line)
		}
	}
	return Suggestion{}
}

func isRepository(text string) bool {
	scheme, _, _ := strings.Cut(text, "://")
	remote := strings.HasPrefix(text, "git@") || slices.Contains([]string{"http", "https", "ssh", "git"}, scheme)
	onForge := strings.Contains(text, "//github.com/") || strings.Contains(text, "//gitlab.com/")
	isProjectPage := onForge && strings.Count(text, "/") == 4
	namesGit := strings.HasSuffix(text, ".git") || strings.Contains(text, "git@")
	return remote && strings.Contains(text, ":") && (namesGit || isProjectPage)
}

func (a *attempt) notFound(c call) bool {
	if a.output.empty() {
		// With another status, the name may be an alias that we were not told of.
		return a.Status == statusNotFound || a.secondhand() || a.Names != nil
	}
	statusSaysSo := len(a.calls) == 1 && a.Status == statusNotFound
	return statusSaysSo || anyMentions(a.output.saying("not-found"), c.program.text)
}

// isSentence reports whether the words are English rather than a command.
func isSentence(c call) bool {
	if among("english", lower(c.program.text)) {
		return true
	}
	return len(c.args) > 1 && len(c.operands()) == len(c.args) && slices.ContainsFunc(c.args, func(w word) bool {
		isEnglish := len(w.text) > 1 && among("english", lower(w.text))
		return isEnglish || strings.HasSuffix(w.text, "?")
	})
}

// precedesSubcommand reports whether the program is a slip for one that has the next word as a subcommand.
func (a *attempt) precedesSubcommand(c call) bool {
	return len(c.args) > 0 && !among("english", c.program.text) &&
		slices.ContainsFunc(a.plausible(c.program.text, a.familiar(), suggest.Likely), func(name string) bool {
			return slices.Contains(subcommands(name), c.args[0].text)
		})
}

// familiar returns the programs that the user has run, the most used first, and then everyday ones.
// Not all of them exist.
func familiar(history [][]string) []string {
	uses := map[string]int{}
	var names []string
	for _, words := range history {
		uses[words[0]]++
		if uses[words[0]] == 1 {
			names = append(names, words[0])
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return uses[b] - uses[a] })
	return append(names, wordLists()["everyday"]()...)
}

// plausible returns the commands among names that typed is nearest to. One that destroys must have the very
// same letters.
func (w *world) plausible(typed string, names []string, limit suggest.Cost) []string {
	for {
		nearest := suggest.Cheapest(typed, names, limit)
		usable := slices.DeleteFunc(slices.Clone(nearest), func(name string) bool {
			isRash := among("destructive", name) && suggest.Typing(typed, name) > suggest.Swap
			return isRash || digits(name) != digits(typed) || !w.available(name)
		})
		if len(usable) > 0 || len(nearest) == 0 {
			return usable
		}
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(nearest, name) })
	}
}

func (a *attempt) respellFamiliar(c call) string {
	if names := a.plausible(c.program.text, a.familiar(), tolerance(c.program.text)); len(names) > 0 {
		return a.replace(c.program, names[0])
	}
	return ""
}

// respellInstalled searches all of PATH. Among so many names, only a likely slip with one answer counts.
func (a *attempt) respellInstalled(c call) string {
	names := slices.Clone(a.names())
	for _, folder := range filepath.SplitList(a.Path) {
		names = append(names, a.entries(folder)...)
	}
	limit := suggest.Likely
	if len(c.program.text) < 5 {
		limit = suggest.Swap
	}
	names = a.plausible(c.program.text, names, limit)
	if len(names) == 1 {
		return a.replace(c.program, names[0])
	}
	return ""
}
