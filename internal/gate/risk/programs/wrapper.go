package programs

import (
	"slices"
	"strings"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
)

// assignments carries out the NAME=value words that args begin with, and returns the rest.
func (a *Analyzer) assignments(args []string) []string {
	for len(args) > 0 && strings.Contains(args[0], "=") {
		name, value, _ := strings.Cut(args[0], "=")
		a.shell.Setenv(name, value)
		args = args[1:]
	}
	return args
}

func (a *Analyzer) env(c *Call) hole.Data {
	if len(c.Operands) > 0 && c.Operands[0] == "-" {
		c.Operands = c.Operands[1:]
		c.flags = append(c.flags, flag{flagRule: flagRule{name: "-i"}})
	}
	if c.Has("-i", "-u") {
		a.shell.Clearenv()
	}
	command := a.assignments(c.Operands)
	if len(command) == 0 && !c.Has("-i", "-S") {
		a.printsEnvironment(c.Name)
	}
	return a.shell.Run(command)
}

// arch runs a program on macOS, and prints the processor's name if it is given none.
func (a *Analyzer) arch(c *Call) hole.Data {
	if len(c.Args) == 0 {
		return hole.Line(hole.SomeName)
	}
	a.assignments(c.Values("-e"))
	return a.shell.Run(c.Operands)
}

func (a *Analyzer) elevate(c *Call) {
	a.shell.Clearenv()
	a.shell.Run(a.assignments(c.Operands))
}

func (a *Analyzer) nohup(c *Call) {
	a.Change(report.Writing, "nohup.out")
	a.shell.Run(c.Operands)
}

func (a *Analyzer) flock(c *Call) {
	if len(c.Operands) < 2 {
		return
	}
	a.Change(report.Writing, c.Operands[0])
	if len(c.Operands) > 2 && (c.Operands[1] == "-c" || c.Operands[1] == "--command") {
		a.shell.RunScript("sh", c.Operands[2], nil)
	} else {
		a.shell.Run(c.Operands[1:])
	}
}

func (a *Analyzer) watchCommand(c *Call) {
	if c.Has("-x") {
		a.shell.Run(c.Operands)
	} else {
		a.shell.RunScript("sh", strings.Join(c.Operands, " "), nil)
	}
}

// opaqueWrapper is for a program that runs some of its arguments, after flags that nacre does not know.
func (a *Analyzer) opaqueWrapper(c *Call) {
	a.Doubt("nacre cannot follow what " + c.Name + " runs")
	a.RunsUnseen = true
	for i, arg := range c.Args {
		if strings.ContainsAny(arg, " ;") {
			a.shell.SearchCode(arg)
		} else if a.rules.Table[arg[strings.LastIndexByte(arg, '/')+1:]] != nil {
			a.shell.RunAs(Guessed, c.Args[i:])
		}
	}
}

func (a *Analyzer) parallel(c *Call) {
	end := slices.IndexFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, ":::") })
	if end < 0 {
		c.Args = append(slices.Clip(c.Args), hole.AnyText)
	}
	a.opaqueWrapper(c)
}

func (a *Analyzer) fd(c *Call) {
	for i, arg := range c.Args {
		short := !strings.HasPrefix(arg, "--") && strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, "xX")
		if short || strings.HasPrefix(arg, "--exe") || hole.MayBeFlag(arg) {
			_, attached, _ := strings.Cut(arg, "=")
			a.Doubt("nacre cannot tell which files " + c.Name + " gives to its command")
			a.shell.Run(slices.Concat(strings.Fields(attached), c.Args[i+1:], []string{hole.AnyText}))
			return
		}
	}
}
