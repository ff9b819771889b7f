package fix

import (
	"slices"
	"strings"
)

// track gives a branch its upstream first. Git names the remote only if there is exactly one.
func (a *attempt) track(m match) string {
	_, advised, _ := strings.Cut(a.output.text, "--set-upstream-to=")
	remote, _, _ := strings.Cut(advised, "/<branch>")
	r := a.repository()
	if remote == "<remote>" && (r.isRemote("origin") || (!r.exists() && a.secondhand())) {
		remote = "origin"
	}
	fetched := r.fetched(remote)
	if !isBare(remote) || (len(fetched) > 0 && !slices.Contains(fetched, m.argument)) {
		return ""
	}
	return a.precede(m.call, "git branch --set-upstream-to="+remote+"/"+m.argument+" "+m.argument)
}

// markMessage puts -m before the only operand of a commit, if that is a sentence.
func (a *attempt) markMessage(m match) string {
	message := m.last()
	if len(m.operands()) != 2 || !strings.Contains(message.text, " ") || a.locate(message.text, false) != "" {
		return ""
	}
	return a.splice(span{message.start, message.start}, "-m ")
}

// localBranch takes the remote off the branch that the argument names.
func (a *attempt) localBranch(m match) string {
	_, branch, _ := strings.Cut(m.argument, "/")
	if m.last().text != m.argument {
		return ""
	}
	return a.rename(m.last(), branch).Command
}

// pullFirst pulls from where a push was going, without the flags, which mean other things to pull.
func (a *attempt) pullFirst(m match) string {
	step := a.line[m.program.start:m.anchor.start] + "pull"
	for _, operand := range m.operands() {
		if strings.Contains(operand.text, ":") { // a refspec would be read backwards
			return ""
		}
		if operand.start > m.anchor.start {
			step += " " + a.source(operand.span)
		}
	}
	return a.precede(m.call, step)
}

// leaveBranch checks out the trunk first.
func (a *attempt) leaveBranch(m match) string {
	if m.has("main", "master") {
		return ""
	}
	r := a.repository()
	for _, trunk := range []string{"main", "master"} {
		if slices.Contains(r.branches(), trunk) || (trunk == "master" && !r.exists() && a.secondhand()) {
			return a.precede(m.call, "git checkout "+trunk)
		}
	}
	return ""
}
