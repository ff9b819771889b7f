package risk

import (
	"slices"
	"strings"
)

// child walks source in a new shell, which has only what is exported.
func (w *walker) child(dialect, source string, params []string) stream {
	defer func(outer state, dialect string, inChild bool) {
		w.state, w.dialect, w.inChild = outer, dialect, inChild
	}(w.enterSubshell(), w.dialect, w.inChild)
	defer w.abandonJobs()
	w.inChild = true
	variables, functions := map[string]variable{}, map[string]function{}
	for name, v := range w.variables {
		if v.exported {
			variables[name] = v
		}
	}
	for name, defined := range w.functions {
		functions[name] = function{defined.body, true}
	}
	w.dialect, w.variables, w.functions, w.params = dialect, variables, functions, params
	return w.script(source)
}

func (w *walker) shell(c *call) stream {
	args, inline := c.args, false
	for len(args) > 0 && known(args[0]) && strings.IndexAny(args[0], "-+") == 0 {
		flag := args[0]
		if args = args[1:]; flag == "--" || flag == "-" {
			break
		}
		inline = inline || !strings.HasPrefix(flag, "--") && strings.Contains(flag, "c") || flag == "--command"
		if strings.Trim(flag, "-ceuxvon") != "" && flag != "--norc" && flag != "--noprofile" {
			w.doubt("nacre does not know the flag " + shown(flag) + " of " + c.name)
			w.suspect(args)
		}
		if strings.HasSuffix(strings.ToLower(flag), "o") && len(args) > 0 {
			w.option(args[0])
			args = args[1:]
		}
		if flag == "-s" {
			args = nil
		}
	}
	switch {
	case slices.Contains(c.args[:len(c.args)-len(args)], "-n") && len(c.args) == 2 && c.name != "zsh": // it only checks the syntax
		w.readAll(args)
	case inline && c.name == "fish" && len(args) > 1:
		w.doubt("gives fish more than one script")
		w.codeIn(strings.Join(args, ";"))
	case inline && len(args) > 1:
		return w.child(c.name, args[0], args[1:])
	case inline && len(args) > 0:
		return w.child(c.name, args[0], []string{c.name})
	case len(args) == 0 || isStream(args[0]):
		w.codeOnInput(c)
	default:
		w.doubt("runs " + shown(args[0]) + ", which nacre cannot see into")
		w.runsUnseen = true
		w.readAll(args)
	}
	return unknownStream
}

// codeOnInput is for a shell that takes its commands from standard input, or from a substitution.
func (w *walker) codeOnInput(c *call) {
	w.runsUnseen = true
	if printed := w.substituted; slices.Contains(c.args, substitutedFile) && known(printed.text) {
		w.substituted = stream{}
		w.codeIn(printed.text)
	}
	switch w.doubt(c.name + " runs the commands that it reads"); {
	case wild(c.input.text) || c.input.loose:
		w.Raise(Risky, c.name+" runs text that another command makes, which cannot be read first")
	case c.input.text != "":
		w.input = unknownStream
		w.codeIn(c.input.text)
	}
}

// interpreter is for a program that runs code in another language.
func (w *walker) interpreter(c *call) {
	if flag := strings.Join(c.args, " "); flag == "-V" && strings.HasPrefix(c.name, "python") || flag == "-v" && slices.Contains([]string{"node", "ruby", "perl", "php"}, c.name) {
		return
	}
	w.doubt(c.name + " runs code that nacre cannot follow")
	w.suspect(c.args)
	code := strings.Join(c.args, " ")
	inline := slices.ContainsFunc(c.args, func(arg string) bool { return slices.Contains([]string{"-c", "-e", "-E", "-r", "-m", "-p"}, arg) })
	if !inline {
		w.skim(c.input.text)
	}
	evaluates := strings.Contains(code, "exec(") || strings.Contains(code, "eval") || wild(code)
	w.runsUnseen = w.runsUnseen || !inline || evaluates
	for _, fetches := range []string{"b64decode", "decode_base64", "base64_decode", "atob(", "urlopen", "requests.get", "fetch("} {
		w.fetched = w.fetched || evaluates && strings.Contains(code, fetches)
	}
	if strings.Contains(code, "-m pip install") || strings.Contains(code, "-m pip uninstall") {
		w.pass("packages", "pip")
	}
	if strings.Contains(code, "-m http.server") {
		w.pass("sends", "http.server")
	}
	if slices.Contains([]string{"csh", "tcsh", "pwsh", "powershell", "cmd", "nu"}, c.name) && len(c.args) > 0 {
		w.codeIn(c.args[len(c.args)-1])
	}
}

func (w *walker) perl(c *call) {
	files := c.operands
	if c.has("-e") {
		c.args = append([]string{"-e"}, c.args...)
	} else if len(files) > 0 {
		files = files[1:]
	}
	w.interpreter(c)
	for _, file := range files {
		if w.read(file); c.has("-i") {
			w.change(replaces, file)
		}
	}
}

func (w *walker) editor(c *call) {
	w.doubt(c.name + " is an editor, and can change any file")
	w.suspect(c.args)
	for _, arg := range c.args {
		if strings.IndexAny(arg, "-+") != 0 && !strings.ContainsAny(arg, " |") {
			w.change(writes, arg)
		}
	}
}

// build is for compilers and task runners, which run what the project tells them to.
func (w *walker) build(c *call) {
	w.doubt(c.name + " runs the project's own code or rules")
	w.runsUnseen = true
	w.suspect(c.args)
	for i, arg := range c.args {
		switch {
		case arg == "deploy" && c.name == "mvn":
			w.pass("sends", c.name+" "+arg)
		case (arg == "install" || arg == "uninstall") && strings.HasSuffix(c.name, "make"):
			w.pass("packages", c.name+" "+arg)
		case arg == "-o" && i+1 < len(c.args):
			w.change(writes, c.args[i+1])
		}
	}
}
