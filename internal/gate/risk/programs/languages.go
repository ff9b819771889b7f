package programs

import (
	"slices"
	"strings"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
	"nacre/internal/gate/risk/world"
)

func (a *Analyzer) newShell(c *Call) hole.Data {
	args, inline := c.Args, false
	for len(args) > 0 && hole.Known(args[0]) && strings.IndexAny(args[0], "-+") == 0 {
		flag := args[0]
		args = args[1:]
		if flag == "--" || flag == "-" {
			break
		}
		if flag == "--command" || (!strings.HasPrefix(flag, "--") && strings.Contains(flag, "c")) {
			inline = true
		}
		if strings.Trim(flag, "-ceuxvon") != "" && flag != "--norc" && flag != "--noprofile" {
			a.Doubt("nacre does not know the flag " + hole.Shown(flag) + " of " + c.Name)
			a.skimArgs(args)
		}
		if strings.HasSuffix(strings.ToLower(flag), "o") && len(args) > 0 {
			a.Option(args[0])
			args = args[1:]
		}
		if flag == "-s" {
			args = nil
		}
	}
	onlyChecksSyntax := slices.Contains(c.Args[:len(c.Args)-len(args)], "-n") && len(c.Args) == 2 && c.Name != "zsh"
	switch {
	case onlyChecksSyntax:
		a.ReadAll(args)
	case inline && c.Name == "fish" && len(args) > 1:
		a.Doubt("gives fish more than one script")
		a.shell.SearchCode(strings.Join(args, ";"))
	case inline && len(args) > 1:
		return a.shell.RunScript(c.Name, args[0], args[1:])
	case inline && len(args) > 0:
		return a.shell.RunScript(c.Name, args[0], []string{c.Name})
	case len(args) == 0 || world.IsStream(args[0]):
		a.shell.RunInput(c)
	default:
		a.Doubt("runs " + hole.Shown(args[0]) + ", which nacre cannot see into")
		a.RunsUnseen = true
		a.ReadAll(args)
	}
	return hole.AnyData
}

var (
	// inlineFlags give an interpreter its code as an argument.
	inlineFlags = []string{"-c", "-e", "-E", "-r", "-m", "-p"}
	// fetchingCalls download or decode something, in one language or another.
	fetchingCalls = []string{
		"b64decode", "decode_base64", "base64_decode", "atob(", "urlopen", "requests.get", "fetch(",
	}
)

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func printsVersion(interpreter, args string) bool {
	if strings.HasPrefix(interpreter, "python") {
		return args == "-V"
	}
	return args == "-v" && slices.Contains([]string{"node", "ruby", "perl", "php"}, interpreter)
}

// interpreter is for a program that runs code in another language.
func (a *Analyzer) interpreter(c *Call) {
	code := strings.Join(c.Args, " ")
	if printsVersion(c.Name, code) {
		return
	}
	a.Doubt(c.Name + " runs code that nacre cannot follow")
	a.skimArgs(c.Args)
	inline := slices.ContainsFunc(c.Args, func(arg string) bool { return slices.Contains(inlineFlags, arg) })
	if !inline {
		a.Skim(c.Input.Text)
	}
	evaluates := strings.Contains(code, "exec(") || strings.Contains(code, "eval") || hole.Wild(code)
	a.RunsUnseen = a.RunsUnseen || !inline || evaluates
	if evaluates && containsAny(code, fetchingCalls...) {
		a.Fetched = true
	}
	if strings.Contains(code, "-m pip install") || strings.Contains(code, "-m pip uninstall") {
		a.Pass("packages", "pip")
	}
	if strings.Contains(code, "-m http.server") {
		a.Pass("sends", "http.server")
	}
	if slices.Contains([]string{"csh", "tcsh", "pwsh", "powershell", "cmd", "nu"}, c.Name) && len(c.Args) > 0 {
		a.shell.SearchCode(c.Args[len(c.Args)-1])
	}
}

func (a *Analyzer) perl(c *Call) {
	files := c.Operands
	if c.Has("-e") {
		c.Args = append([]string{"-e"}, c.Args...)
	} else if len(files) > 0 {
		files = files[1:]
	}
	a.interpreter(c)
	for _, file := range files {
		a.Read(file)
		if c.Has("-i") {
			a.Change(report.Replacing, file)
		}
	}
}

func (a *Analyzer) editor(c *Call) {
	a.Doubt(c.Name + " is an editor, and can change any file")
	a.skimArgs(c.Args)
	for _, arg := range c.Args {
		if strings.IndexAny(arg, "-+") != 0 && !strings.ContainsAny(arg, " |") {
			a.Change(report.Writing, arg)
		}
	}
}

// build is for compilers and task runners, which run what the project tells them to.
func (a *Analyzer) build(c *Call) {
	a.Doubt(c.Name + " runs the project's own code or rules")
	a.RunsUnseen = true
	a.skimArgs(c.Args)
	for i, arg := range c.Args {
		switch {
		case arg == "deploy" && c.Name == "mvn":
			a.Pass("sends", c.Name+" "+arg)
		case (arg == "install" || arg == "uninstall") && strings.HasSuffix(c.Name, "make"):
			a.Pass("packages", c.Name+" "+arg)
		case arg == "-o" && i+1 < len(c.Args):
			a.Change(report.Writing, c.Args[i+1])
		}
	}
}

// tameOptions do not change how words are read.
var tameOptions = []string{
	"errexit", "nounset", "pipefail", "xtrace", "verbose", "noclobber", "errtrace", "vi", "emacs",
	"checkwinsize", "histappend", "cmdhist",
}

// Option judges setting one of a shell's options.
func (a *Analyzer) Option(name string) {
	if !slices.Contains(tameOptions, name) {
		a.Doubt("the option " + hole.Shown(name) + " changes how the shell reads commands")
	}
}
