package fix

import (
	"cmp"
	"slices"
	"strings"
)

// repository holds the names that git knows where the command ran.
type repository struct{ refs, remotes []string }

func (r repository) exists() bool { return len(r.refs) > 0 }

// under returns the names of the refs that begin with one of the prefixes, without it.
func (r repository) under(prefixes ...string) (names []string) {
	for _, prefix := range prefixes {
		for _, ref := range r.refs {
			if name, found := strings.CutPrefix(ref, prefix); found {
				names = append(names, name)
			}
		}
	}
	return names
}

func (r repository) branches() []string             { return r.under("refs/heads/") }
func (r repository) fetched(remote string) []string { return r.under("refs/remotes/" + remote + "/") }
func (r repository) isRemote(name string) bool      { return slices.Contains(r.remotes, name) }

// usualRemote returns the only remote, or else origin if there is one.
func (r repository) usualRemote() string {
	switch {
	case len(r.remotes) == 1:
		return r.remotes[0]
	case r.isRemote("origin"):
		return "origin"
	}
	return ""
}

// fixGitName corrects a branch, tag or remote.
func (a *attempt) fixGitName(c call) Suggestion {
	operands := c.operands()
	// With no output, any flag may be one that takes a new name, as -b does.
	unsure := a.output.empty() && len(operands) < len(c.args)
	operands = append(operands, a.flagValues(c)...)
	if len(operands) < 2 || unsure || destructive(c) || overwritesRef(c) {
		return Suggestion{}
	}
	subcommand, operands := operands[0].text, operands[1:]
	switch {
	case !a.output.empty() && !a.output.says("no-ref"):
	case subcommand == "push" || subcommand == "pull" || subcommand == "fetch":
		return a.fixTransfer(subcommand, operands)
	case subcommand == "remote" && len(operands) > 1 && a.faults("no-ref", operands[1].text) && !c.has("add"):
		return a.rename(operands[1], nearestName(operands[1].text, a.repository().remotes))
	case among("takes-revision", subcommand) && (!a.output.empty() || !among("makes-ref", subcommand)):
		return a.fixRevisions(subcommand, operands)
	}
	return Suggestion{}
}

// flagValues returns the value of each unquoted --flag=value, as a word of its own.
func (a *attempt) flagValues(c call) (values []word) {
	for _, arg := range c.args {
		flag, value, found := strings.Cut(arg.text, "=")
		if found && arg.isFlag() && a.source(arg.span) == arg.text {
			values = append(values, word{span{arg.start + len(flag) + 1, arg.end}, value, arg.plain})
		}
	}
	return values
}

// overwritesRef reports whether a git command forces a ref to a new value, or removes one by an empty source.
func overwritesRef(c call) bool {
	return slices.ContainsFunc(c.args, func(w word) bool {
		forces := strings.HasPrefix(w.text, "--force") || slices.Contains([]string{"-f", "-B", "-C", "-M"}, w.text)
		return forces || strings.IndexAny(w.text, "+:") == 0
	})
}

// fixTransfer corrects the remote and the branch of a push, pull or fetch.
func (a *attempt) fixTransfer(subcommand string, operands []word) Suggestion {
	r := a.repository()
	remote := operands[0]
	if !r.isRemote(remote.text) {
		return a.fixRemote(operands)
	}
	names := append(r.under("refs/heads/", "refs/tags/"), "HEAD")
	if subcommand != "push" {
		if a.output.empty() { // the remote may have branches that were never fetched
			return Suggestion{}
		}
		if fetched := r.fetched(remote.text); len(fetched) > 0 {
			names = fetched
		}
	}
	for _, refspec := range operands[1:] {
		source, _, _ := strings.Cut(refspec.text, ":")
		meant := nearestRef(source, names)
		if short := strings.TrimPrefix(source, remote.text+"/"); short != source && slices.Contains(names, short) {
			meant = short
		}
		if meant != "" && a.faults("no-ref", source) {
			return a.rename(refspec, meant+refspec.text[len(source):])
		}
	}
	return Suggestion{}
}

// fixRemote corrects the first operand of a push, pull or fetch, which is no remote.
func (a *attempt) fixRemote(operands []word) Suggestion {
	r := a.repository()
	first := operands[0]
	before, after, _ := strings.Cut(first.text, "/")
	usual := r.usualRemote()
	isBranch := slices.Contains(slices.Concat(r.branches(), r.fetched(usual)), first.text)
	switch {
	case !first.plain || !a.missing(first.text):
		return Suggestion{}
	case len(operands) == 2 && r.isRemote(operands[1].text):
		return because("the remote goes first", a.transpose(first, operands[1]))
	case len(operands) == 1 && r.isRemote(before) && isBare(after) && after[0] != '-':
		return because("the remote and the branch are two words", a.splice(first.span, a.quote(before)+" "+after))
	case len(operands) == 1 && isBranch && usual != "":
		return because("the remote goes first", a.splice(first.span, a.quote(usual)+" "+a.source(first.span)))
	}
	return a.rename(first, nearestName(first.text, r.remotes))
}

func (a *attempt) fixRevisions(subcommand string, operands []word) Suggestion {
	r := a.repository()
	names := append(r.under("refs/heads/", "refs/tags/", "refs/remotes/"), "HEAD")
	if subcommand == "checkout" || subcommand == "switch" { // which make a branch for a remote's
		for _, remote := range r.remotes {
			names = append(names, r.fetched(remote)...)
		}
	}
	if !r.exists() && a.secondhand() && !a.output.empty() { // it has the other trunk, if either
		isTyped := func(name string) bool { return name == operands[0].text }
		names = slices.DeleteFunc([]string{"main", "master"}, isTyped)
	}
	for i, operand := range operands {
		if r.isRemote(operand.text) {
			next := operands[min(i+1, len(operands)-1)]
			joined := operand.text + "/" + next.text
			if !slices.Contains(names, joined) {
				return Suggestion{}
			}
			if subcommand == "checkout" || subcommand == "switch" {
				joined = next.text
			}
			return because("a branch is one word", a.splice(span{operand.start, next.end}, a.quote(joined)))
		}
		if meant := a.correctRevision(operand.text, names); meant != operand.text && a.missing(operand.text) {
			return a.rename(operand, meant)
		}
	}
	return Suggestion{}
}

// correctRevision corrects the names in a revision such as main~2, main:README or main..topic.
func (a *attempt) correctRevision(revision string, names []string) string {
	sides := strings.Split(revision, "..")
	for i, side := range sides {
		name := strings.TrimPrefix(side, ".")
		if end := strings.IndexAny(name, "~^:@"); end >= 0 {
			name = name[:end]
		}
		if name != "" && (a.faults("no-ref", revision) || a.faults("no-ref", name)) {
			sides[i] = strings.Replace(side, name, cmp.Or(nearestRef(name, names), name), 1)
		}
	}
	return strings.Join(sides, "..")
}

// nearestRef is nearestName, which also knows how people shorten the names of refs and confuse the two trunks.
func nearestRef(typed string, names []string) string {
	if slices.Contains(names, typed) {
		return ""
	}
	otherTrunk := strings.NewReplacer("master", "main", "main", "master").Replace(typed)
	isTrunk := slices.Contains([]string{"main", "master"}, typed[strings.LastIndex(typed, "/")+1:])
	if isTrunk && slices.Contains(names, otherTrunk) {
		return otherTrunk
	}
	if isTrunk {
		return nearestName(typed, names)
	}
	return cmp.Or(nearestName(typed, names), completeRef(typed, names))
}

// completeRef returns the only name of which typed is a short form, or "".
func completeRef(typed string, names []string) string {
	const shortestPart = 3
	if len(typed) < shortestPart {
		return ""
	}
	hasDigits := digits(typed) != ""
	fits := map[string]bool{}
	for _, name := range names {
		rest, begins := strings.CutPrefix(name, typed)
		isStart := begins && !strings.Contains(rest, "/") && (!hasDigits || strings.IndexAny(rest, "-_") == 0)
		isSameVersion := hasDigits && strings.TrimPrefix(name, "v") == strings.TrimPrefix(typed, "v")
		if strings.HasSuffix(name, "/"+typed) || isSameVersion || isStart || differsInKind(typed, name) {
			fits[name] = true
		}
	}
	// A branch and the remote's copy of it are one answer.
	return only(names, func(name string) bool {
		_, withoutRemote, _ := strings.Cut(name, "/")
		return fits[name] && !fits[withoutRemote]
	})
}

// differsInKind reports whether two branches differ only in how their kind is shortened, as feat/a and feature/a do.
func differsInKind(typed, name string) bool {
	typedKind, typedTopic, _ := strings.Cut(typed, "/")
	kind, topic, _ := strings.Cut(name, "/")
	return topic != "" && topic == typedTopic && (abbreviates(kind, typedKind) || abbreviates(typedKind, kind))
}
