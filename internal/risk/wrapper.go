package risk

import (
	"slices"
	"strconv"
	"strings"
)

// child walks source in a new shell, which has only what is exported.
func (w *walker) child(dialect, source string, params []string) stream {
	defer func(outer state, dialect string) { w.state, w.dialect = outer, dialect }(w.state, w.dialect)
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
		inline = inline || flag[1] != '-' && strings.Contains(flag, "c") || flag == "--command"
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

// assignments carries out the NAME=value words that args begin with, and returns the rest.
func (w *walker) assignments(args []string) []string {
	for len(args) > 0 && strings.Contains(args[0], "=") {
		name, value, _ := strings.Cut(args[0], "=")
		w.assign(name, value, true)
		args = args[1:]
	}
	return args
}

func (w *walker) env(c *call) stream {
	if len(c.operands) > 0 && c.operands[0] == "-" {
		c.operands, c.flags = c.operands[1:], append(c.flags, flag{flagRule: flagRule{name: "-i"}})
	}
	if c.has("-i", "-u") {
		w.variables, w.cleared = nil, true
	}
	return w.run(w.assignments(c.operands))
}

func (w *walker) elevate(c *call) {
	w.variables, w.cleared = nil, true
	w.run(w.assignments(c.operands))
}

func (w *walker) nohup(c *call) {
	w.change(writes, "nohup.out")
	w.run(c.operands)
}

func (w *walker) flock(c *call) {
	if len(c.operands) < 2 {
		return
	}
	w.change(writes, c.operands[0])
	if len(c.operands) > 2 && (c.operands[1] == "-c" || c.operands[1] == "--command") {
		w.child("sh", c.operands[2], nil)
	} else {
		w.run(c.operands[1:])
	}
}

func (w *walker) watchCommand(c *call) {
	if c.has("-x") {
		w.run(c.operands)
	} else {
		w.child("sh", strings.Join(c.operands, " "), nil)
	}
}

// disguise is for a program that runs some of its arguments, after flags that nacre does not know.
func (w *walker) disguise(c *call) {
	const deepest = 4
	w.doubt("nacre cannot follow what " + c.name + " runs")
	w.runsUnseen = true
	for i, arg := range c.args {
		if strings.ContainsAny(arg, " ;") {
			w.codeIn(arg)
		} else if w.judge.programs[arg[strings.LastIndexByte(arg, '/')+1:]] != nil && w.depth < deepest {
			w.depth++
			w.run(c.args[i:])
			w.depth--
		}
	}
}

func (w *walker) parallel(c *call) {
	end := slices.IndexFunc(c.args, func(arg string) bool { return strings.HasPrefix(arg, ":::") })
	if end < 0 {
		c.args = append(slices.Clip(c.args), anyText)
	}
	w.disguise(c)
}

func (w *walker) fd(c *call) {
	for i, arg := range c.args {
		short := !strings.HasPrefix(arg, "--") && strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, "xX")
		if short || strings.HasPrefix(arg, "--exe") || mayBeFlag(arg) {
			_, attached, _ := strings.Cut(arg, "=")
			w.doubt("nacre cannot tell which files " + c.name + " gives to its command")
			w.run(slices.Concat(strings.Fields(attached), c.args[i+1:], []string{anyText}))
			return
		}
	}
}

func (w *walker) xargs(c *call) {
	command := c.operands
	if len(command) == 0 {
		return
	}
	marker := c.value("-I", c.value("-J", c.value("-i", "")))
	if marker == "" && c.has("-i") {
		marker = "{}"
	}
	items := itemsForXargs(c, marker != "")
	w.input, w.TakesInput = unknownStream, w.TakesInput || c.input == stream{} && !c.has("-a")
	size, _ := strconv.Atoi(c.value("-n", "0"))
	switch {
	case marker != "":
		for _, item := range items {
			w.run(substitute(command, marker, item))
		}
	case c.input.loose || c.has("-L", "-l", "-s", "-E", "-e", "--max-lines") || wild(strings.Join(items, "")):
		for _, item := range items {
			w.runWithSome(command, item, size != 1)
		}
	case size > 0:
		for chunk := range slices.Chunk(items, size) {
			w.run(slices.Concat(command, chunk))
		}
	default:
		w.run(slices.Concat(command, items))
	}
}

// runWithSome is for an item that may come anywhere among others. Giving it twice puts it both first and last.
func (w *walker) runWithSome(command []string, item string, several bool) {
	if command = append(slices.Clip(command), item); several {
		command = append(command, item)
	}
	w.run(command)
}

func itemsForXargs(c *call, byLine bool) []string {
	separators, quotes := blanks, true
	switch delimiter := c.value("-d", ""); {
	case c.has("-0"):
		separators, quotes = "\x00", false
	case delimiter == `\n` || delimiter == "\n":
		separators, quotes = "\n", false
	case byLine:
		separators = "\n"
	}
	items := c.input.items(separators)
	if len(items) == 0 || c.has("-a") || c.has("-d") && separators != "\n" {
		return []string{anyText}
	}
	for i, item := range items {
		if items[i] = strings.TrimLeft(item, " \t"); quotes && strings.ContainsAny(item, `'"\`) || !quotes && items[i] != item {
			items[i] = anyText
		}
	}
	return items
}

func substitute(command []string, marker, item string) []string {
	filled := make([]string, len(command))
	for i, word := range command {
		filled[i] = strings.ReplaceAll(word, marker, item)
	}
	return filled
}
