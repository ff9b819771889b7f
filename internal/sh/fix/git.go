package fix

import (
	"os"
	"path/filepath"
	"strings"
)

// track gives a branch its upstream first. Git names the remote only if there is exactly one.
func (a *attempt) track(m match) string {
	_, advised, _ := strings.Cut(a.output.text, "--set-upstream-to=")
	remote, _, _ := strings.Cut(advised, "/<branch>")
	if remote == "<remote>" && a.hasOrigin() {
		remote = "origin"
	}
	if !isBare(remote) {
		return ""
	}
	return a.precede(m.call, "git branch --set-upstream-to="+remote+"/"+m.argument+" "+m.argument)
}

func (a *attempt) hasOrigin() bool {
	for folder := a.Dir; ; folder = filepath.Dir(folder) {
		config := filepath.Join(folder, ".git", "config")
		if info := a.stat(config); info != nil && info.Mode().IsRegular() {
			text, _ := os.ReadFile(a.resolve(config)) // what cannot be read names no remote
			return strings.Contains(string(text), `[remote "origin"]`)
		}
		if folder == filepath.Dir(folder) {
			return a.secondhand()
		}
	}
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
	for _, trunk := range []string{"main", "master"} {
		if a.stat(".git/refs/heads/"+trunk) != nil || (trunk == "master" && a.secondhand()) {
			return a.precede(m.call, "git checkout "+trunk)
		}
	}
	return ""
}
