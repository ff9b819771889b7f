package risk

import (
	"path"
	"slices"
	"strings"
)

func (w *walker) leave(c *call) {
	w.numbers(c)
	w.escapes, w.approximate = append(w.escapes, w.state), true
}

// numbers is for arguments that zsh evaluates as arithmetic.
func (w *walker) numbers(c *call) {
	for _, word := range c.args {
		if w.dialect == "zsh" {
			w.operand(word)
		}
	}
}

func (w *walker) test(c *call) {
	for i, word := range c.args {
		switch {
		case (word == "-v" || word == "-R") && i+1 < len(c.args):
			w.variableNamed(c.args[i+1])
		case word == "-t" && i+1 < len(c.args):
			w.operand(c.args[i+1])
		case i > 0 && mayBeFlag(c.args[i-1]) && wild(word):
			w.doubtHole("gives " + c.name + " words that are not known until it runs, and could make it run a command")
		}
	}
}

func (w *walker) cd(c *call) {
	target := w.lookUp("HOME")
	if len(c.operands) > 0 {
		target = c.operands[0]
	}
	searchPath, _ := w.judge.Getenv("CDPATH")
	switch {
	case target == "-":
		target = w.lookUp("OLDPWD")
	case len(c.operands) > 1, c.name == "pushd" && (len(c.operands) == 0 || strings.HasPrefix(target, "+")),
		(searchPath != "" || w.judge.Customisations.SearchesForFolders) && !strings.HasPrefix(target, "/") && !strings.HasPrefix(target, "."):
		target = anyText
	}
	var arrived []string
	surely := c.name == "cd" && w.changes == 0 && len(w.Watch) == 0
	for _, dir := range w.locate(target) {
		logical := path.Clean(dir)
		switch {
		case holeAt(dir, anyText) >= 0:
			logical = anyText
		case known(dir) && w.world.real(dir) != w.world.real(logical): // which it takes depends on -P, and on what exists
			arrived = append(arrived, w.world.real(dir))
		}
		arrived, surely = append(arrived, logical), surely && w.world.isFolder(dir) && searchable(dir)
	}
	w.moveTo(joinDirs(arrived, nil), surely)
}

func (w *walker) popd(*call) { w.moveTo([]string{anyText}, true) }

func (w *walker) moveTo(dirs []string, surely bool) {
	before := w.state
	w.variables = with(w.variables, "OLDPWD", variable{value: w.workingFolder()})
	delete(w.variables, "PWD")
	if w.dirs, w.arrivedAt = dirs, dirs; !surely {
		w.orElse(before)
	}
}

// readInto is read and mapfile.
func (w *walker) readInto(c *call) {
	w.TakesInput = w.TakesInput || c.input == stream{}
	for _, name := range slices.Concat(c.operands, c.values("-a")) {
		w.assign(name, anyText, false)
	}
}

func (w *walker) getopts(c *call) {
	if len(c.args) > 1 {
		w.assign(c.args[1], anyText, false)
	}
}

func (w *walker) unset(c *call) {
	for _, name := range c.operands {
		if defined, exists := w.functions[name]; exists {
			w.functions = with(w.functions, name, function{defined.body, true})
		}
		steering := w.steering
		w.assign(name, anyText, false)
		w.steering = steering
	}
}

func (w *walker) shift(c *call) {
	w.numbers(c)
	if len(w.params) > 1 && len(c.args) == 0 {
		w.params = slices.Concat(w.params[:1], w.params[2:])
	} else {
		w.params = nil
	}
}

// tameOptions do not change how words are read.
var tameOptions = []string{"errexit", "nounset", "pipefail", "xtrace", "verbose", "noclobber", "errtrace", "vi", "emacs", "checkwinsize", "histappend", "cmdhist"}

func (w *walker) set(c *call) {
	if len(c.args) == 0 {
		w.pass("reveals", c.name)
	}
	for i := 0; i < len(c.args); i++ {
		switch word := c.args[i]; {
		case word == "--" || known(word) && !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "+"):
			w.params = nil
			return
		case strings.Trim(word, "-+euxvCEo") != "":
			w.doubt("set " + shown(word) + " changes how the shell reads commands")
		case strings.Contains(word, "o") && i+1 < len(c.args):
			i++
			w.option(c.args[i])
		}
	}
}

func (w *walker) shopt(c *call) {
	for _, name := range c.operands {
		if c.has("-s", "-u") {
			w.option(name)
		}
	}
}

func (w *walker) option(name string) {
	if !slices.Contains(tameOptions, name) {
		w.doubt("the option " + shown(name) + " changes how the shell reads commands")
	}
}

// declare is reached where the parser has not seen a declaration, as in "command export" and in sh.
func (w *walker) declare(c *call) {
	w.listsVariables(c.name, c.args)
	for _, word := range c.args {
		w.declared(c.name, word)
	}
}

func (w *walker) eval(c *call) stream {
	if len(c.args) > 0 && c.args[0] == "--" {
		c.args = c.args[1:]
	}
	return w.script(strings.Join(c.args, " "))
}

func (w *walker) source(c *call) {
	if len(c.args) == 0 || isStream(c.args[0]) || c.args[0] == "-" {
		w.codeOnInput(c)
	}
	w.doubt(c.name + " runs a script that nacre cannot see into")
	w.runsUnseen = true
	w.readAll(c.args)
}

// later walks code that will run at some other time, when the folder and the variables may be any.
func (w *walker) later(source string) {
	defer func(outer state) { w.state = outer }(w.state)
	w.state = state{dirs: []string{anyText}, functions: w.functions, cleared: true}
	w.script(source)
}

func (w *walker) trap(c *call) {
	if len(c.operands) > 1 && c.operands[0] != "-" && c.operands[0] != "" {
		w.doubt("trap sets code to run later")
		w.later(c.operands[0])
	}
}

func (w *walker) alias(c *call) {
	for _, word := range c.operands {
		if name, meaning, defines := strings.Cut(word, "="); defines || wild(word) || w.dialect == "fish" {
			w.doubt("alias changes what " + shown(name) + " means")
			w.codeIn(meaning)
		}
	}
}
