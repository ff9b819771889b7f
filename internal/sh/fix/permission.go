package fix

import (
	"path"
	"slices"
	"strings"
)

const statusNotExecutable = 126

// fixExecuteBit makes a script executable.
func fixExecuteBit(a *attempt, c call) Suggestion {
	file := c.program.text
	isPath := strings.Contains(file, "/") && c.program.plain && !c.moved
	if !isPath || a.executable(file) || a.isFolder(file) || among("not-programs", path.Ext(file)) {
		return Suggestion{}
	}
	sudoRefused := c.underSudo() && a.output.says("not-found")
	refused := a.Status == statusNotExecutable || a.output.says("denied") || a.output.says("not-executable")
	if !refused && !sudoRefused {
		return Suggestion{}
	}
	isNamed := strings.HasPrefix(file, "./") || anyMentions(a.output.lines, file)
	presumed := a.secondhand() && isNamed && !c.underSudo()
	if a.stat(file) == nil && !presumed {
		return Suggestion{}
	}
	name := file
	if !strings.HasPrefix(file, "./-") {
		name = strings.TrimPrefix(file, "./")
	}
	return because(file+" is not executable", a.precede(c, "chmod +x "+a.quotePath(name)))
}

// addSudo runs as root what was refused for want of privilege.
func addSudo(a *attempt, c call) Suggestion {
	const why, shortMessage = "it needs root", 12
	denials := a.output.saying("denied")
	demands := a.output.saying("needs-root")
	if len(a.output.lines) > 1 { // among other lines, one that is not shaped like an error is data
		denials = slices.DeleteFunc(denials, func(line string) bool { return !strings.Contains(line, ": ") })
	}
	rootWouldNotHelp := a.Status == statusNotExecutable || a.output.says("remote-refusal") || a.output.aboutCode()
	if len(denials)+len(demands) == 0 || rootWouldNotHelp {
		return Suggestion{}
	}
	named := func(w word) bool { return a.blames(denials, w) }
	concerned := slices.ContainsFunc(c.operands(), named) || anyMentions(slices.Concat(denials, demands), c.name())
	onlyRedirectionIsLeft := len(c.writes) > 0 && len(a.calls) == 1 && len(demands) == 0 && !concerned && !c.underSudo()
	if slices.ContainsFunc(c.writes, named) || onlyRedirectionIsLeft {
		return because("the redirection needs root", a.inRootShell(c))
	}
	isBystander := len(a.calls) > 1 && !concerned && !among("administers", c.name())
	installsGlobally := c.has("-g", "--global") || (c.name() == "make" && c.has("install"))
	switch {
	case c.underSudo() || among("sudo", c.name()) || among("never-root", c.name()) || among("builtins", c.name()):
	case slices.ContainsFunc(c.reads, named) || isBystander:
	case len(demands) == 0 && among("project-tools", c.name()) && !installsGlobally:
	case len(demands) == 0 && len(a.output.lines) > shortMessage && !c.has("install", "-g"):
	case strings.Contains(c.program.text, "/") && named(c.program) && !a.executable(c.program.text):
	default:
		return because(why, a.splice(span{c.program.start, c.program.start}, "sudo "))
	}
	return Suggestion{}
}

// inRootShell hands c to a shell of root's, since the user's own shell opens a redirection before sudo starts.
// It returns "" if that shell might read c differently.
func (a *attempt) inRootShell(c call) string {
	source := a.line[max(c.start, c.sudo.end):c.end]
	if strings.ContainsAny(source, "$`~{\n") || strings.Contains(source, "&>") || among("sudo", c.name()) {
		return ""
	}
	quoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(source) + `"`
	if strings.Contains(source, "!") { // history expansion works inside double quotes
		quoted = a.quote(source)
	}
	return a.splice(c.span, "sudo sh -c "+quoted)
}
