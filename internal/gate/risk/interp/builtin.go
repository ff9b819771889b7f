package interp

import (
	"path"
	"slices"
	"strings"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/programs"
	"nacre/internal/gate/risk/world"
)

// builtin carries out a command that uses or changes the shell's state.
func (w *walker) builtin(c *programs.Call) hole.Data {
	switch c.Name {
	case "alias":
		w.alias(c)
	case "cd", "chdir", "pushd":
		w.cd(c)
	case "export", "local", "declare", "typeset", "readonly":
		w.declare(c)
	case "eval":
		return w.eval(c)
	case "exit", "logout":
		w.exit(c)
	case "getopts":
		w.getopts(c)
	case "break", "continue", "return":
		w.leave(c)
	case "popd":
		w.popd(c)
	case "printf":
		return w.printf(c)
	case "pwd":
		return w.pwd(c)
	case "read", "mapfile", "readarray":
		w.readInto(c)
	case "set":
		w.set(c)
	case "shift":
		w.shift(c)
	case "shopt":
		w.shopt(c)
	case "source", ".":
		w.source(c)
	case "test", "[":
		w.test(c)
	case "trap":
		w.trap(c)
	case "unset":
		w.unset(c)
	case "wait":
		w.wait(c)
	default:
		w.Doubt("nacre cannot follow the built-in command " + c.Name)
	}
	return hole.AnyData
}

func (w *walker) leave(c *programs.Call) {
	w.numbers(c)
	w.jumps = append(w.jumps, w.state)
	w.Approximate = true
}

// numbers is for arguments that zsh evaluates as arithmetic.
func (w *walker) numbers(c *programs.Call) {
	for _, word := range c.Args {
		if w.dialect == "zsh" {
			w.operand(word)
		}
	}
}

func (w *walker) test(c *programs.Call) {
	for i, word := range c.Args {
		switch {
		case (word == "-v" || word == "-R") && i+1 < len(c.Args):
			w.variableNamed(c.Args[i+1])
		case word == "-t" && i+1 < len(c.Args):
			w.operand(c.Args[i+1])
		case i > 0 && hole.MayBeFlag(c.Args[i-1]) && hole.Wild(word):
			w.DoubtHole("gives " + c.Name + " words that are not known until it runs, and could make it run a command")
		}
	}
}

func (w *walker) cd(c *programs.Call) {
	target := w.lookUp("HOME")
	if len(c.Operands) > 0 {
		target = c.Operands[0]
	}
	searchPath, _ := w.World.Getenv("CDPATH")
	usesStack := c.Name == "pushd" && (len(c.Operands) == 0 || strings.HasPrefix(target, "+"))
	isAnchored := strings.HasPrefix(target, "/") || strings.HasPrefix(target, ".")
	searches := !isAnchored && (searchPath != "" || w.customisations.SearchesForFolders)
	switch {
	case target == "-":
		target = w.lookUp("OLDPWD")
	case len(c.Operands) > 1, usesStack, searches:
		target = hole.AnyText
	}
	var arrived []string
	surely := c.Name == "cd" && w.Untouched()
	for _, dir := range w.Locate(target) {
		logical := path.Clean(dir)
		switch {
		case hole.Index(dir, hole.AnyText) >= 0:
			logical = hole.AnyText
		case hole.Known(dir) && w.World.Real(dir) != w.World.Real(logical):
			// Which it takes depends on -P, and on what exists.
			arrived = append(arrived, w.World.Real(dir))
		}
		arrived = append(arrived, logical)
		surely = surely && w.World.IsFolder(dir) && world.Searchable(dir)
	}
	w.moveTo(joinDirs(arrived, nil), surely)
}

func (w *walker) popd(*programs.Call) { w.moveTo([]string{hole.AnyText}, true) }

func (w *walker) moveTo(dirs []string, surely bool) {
	before := w.state
	w.variables = with(w.variables, "OLDPWD", variable{value: w.WorkingFolder()})
	delete(w.variables, "PWD")
	w.dirs, w.arrivedAt = dirs, dirs
	if !surely {
		w.orElse(before)
	}
}

// readInto is read and mapfile.
func (w *walker) readInto(c *programs.Call) {
	w.TakesInput = w.TakesInput || c.Input.IsTerminal()
	for _, name := range slices.Concat(c.Operands, c.Values("-a")) {
		w.assign(name, hole.AnyText, false)
	}
}

func (w *walker) getopts(c *programs.Call) {
	if len(c.Args) > 1 {
		w.assign(c.Args[1], hole.AnyText, false)
	}
}

func (w *walker) unset(c *programs.Call) {
	for _, name := range c.Operands {
		if defined, exists := w.functions[name]; exists {
			w.functions = with(w.functions, name, function{defined.body, true})
		}
		influentialVariable := w.influentialVariable
		w.assign(name, hole.AnyText, false)
		w.influentialVariable = influentialVariable
	}
}

func (w *walker) shift(c *programs.Call) {
	w.numbers(c)
	if len(w.params) > 1 && len(c.Args) == 0 {
		w.params = slices.Concat(w.params[:1], w.params[2:])
	} else {
		w.params = nil
	}
}

func (w *walker) set(c *programs.Call) {
	if len(c.Args) == 0 {
		w.Pass("reveals", c.Name)
	}
	for i := 0; i < len(c.Args); i++ {
		switch word := c.Args[i]; {
		case word == "--", hole.Known(word) && !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "+"):
			w.params = nil
			return
		case strings.Trim(word, "-+euxvCEo") != "":
			w.Doubt("set " + hole.Shown(word) + " changes how the shell reads commands")
		case strings.Contains(word, "o") && i+1 < len(c.Args):
			i++
			w.programs.Option(c.Args[i])
		}
	}
}

func (w *walker) shopt(c *programs.Call) {
	for _, name := range c.Operands {
		if c.Has("-s", "-u") {
			w.programs.Option(name)
		}
	}
}

// declare is reached where the parser has not seen a declaration, as in "command export" and in sh.
func (w *walker) declare(c *programs.Call) {
	w.listsVariables(c.Name, c.Args)
	for _, word := range c.Args {
		w.declared(c.Name, word)
	}
}

func (w *walker) eval(c *programs.Call) hole.Data {
	if len(c.Args) > 0 && c.Args[0] == "--" {
		c.Args = c.Args[1:]
	}
	return w.script(strings.Join(c.Args, " "))
}

func (w *walker) source(c *programs.Call) {
	if len(c.Args) == 0 || world.IsStream(c.Args[0]) || c.Args[0] == "-" {
		w.codeOnInput(c)
	}
	w.Doubt(c.Name + " runs a script that nacre cannot see into")
	w.RunsUnseen = true
	w.ReadAll(c.Args)
}

// later walks code that will run at some other time, when the folder and the variables may be any.
func (w *walker) later(source string) {
	defer func(outer state) { w.state = outer }(w.state)
	w.state = state{dirs: []string{hole.AnyText}, functions: w.functions, cleared: true}
	w.script(source)
}

func (w *walker) trap(c *programs.Call) {
	if len(c.Operands) > 1 && c.Operands[0] != "-" && c.Operands[0] != "" {
		w.Doubt("trap sets code to run later")
		w.later(c.Operands[0])
	}
}

func (w *walker) alias(c *programs.Call) {
	for _, word := range c.Operands {
		if name, meaning, defines := strings.Cut(word, "="); defines || hole.Wild(word) || w.dialect == "fish" {
			w.Doubt("alias changes what " + hole.Shown(name) + " means")
			w.searchCode(meaning)
		}
	}
}
