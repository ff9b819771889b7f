package risk

import (
	"slices"
	"strings"
)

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
	command := w.assignments(c.operands)
	if len(command) == 0 && !c.has("-i", "-S") {
		w.printsEnvironment(c.name)
	}
	return w.run(command)
}

// arch runs a program on macOS, and prints the processor's name if it is given none.
func (w *walker) arch(c *call) stream {
	if len(c.args) == 0 {
		return line(someName)
	}
	w.assignments(c.values("-e"))
	return w.run(c.operands)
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
