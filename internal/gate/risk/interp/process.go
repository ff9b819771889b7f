package interp

import (
	"slices"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/programs"
	"nacre/internal/gate/risk/report"
	"nacre/internal/gate/risk/world"
)

// process is the walker as a program sees it. It implements [programs.Shell].
type process struct{ w *walker }

func (p process) Chdir(folder string) (back func()) {
	before := p.w.dirs
	p.w.dirs = p.w.Locate(folder)
	return func() { p.w.dirs = before }
}

func (p process) Clearenv() {
	p.w.variables = nil
	p.w.cleared = true
}

func (p process) Getenv(name string) string             { return p.w.lookUp(name) }
func (p process) Setenv(name, value string)             { p.w.assign(name, value, true) }
func (p process) Input() hole.Data                      { return p.w.input }
func (p process) SetInput(input hole.Data)              { p.w.input = input }
func (p process) Run(args []string) hole.Data           { return p.w.run(args) }
func (p process) RunInput(c *programs.Call)             { p.w.codeOnInput(c) }
func (p process) RunBuiltin(c *programs.Call) hole.Data { return p.w.builtin(c) }
func (p process) SearchCode(text string)                { p.w.searchCode(text) }

func (p process) RunScript(dialect, source string, params []string) hole.Data {
	return p.w.child(dialect, source, params)
}

func (p process) RunAs(manner programs.Manner, args []string) hole.Data {
	const deepestGuess = 4
	w := p.w
	switch manner {
	case programs.Wrapped:
		defer w.orElse(w.state)
	case programs.Guessed:
		if w.depth >= deepestGuess {
			return hole.AnyData
		}
		w.depth++
		defer func() { w.depth-- }()
	case programs.InAnyOrder:
		defer func(outer bool) { w.unordered = outer }(w.unordered)
		w.unordered = true
	case programs.WithoutFiles:
		w.withNone(func() { w.run(args) })
		return hole.AnyData
	}
	return w.run(args)
}

func (p process) RunRemote(command programs.RemoteCommand) *report.Report {
	there := &walker{dialect: "bash", input: command.Input, depth: p.w.depth + 1}
	there.begin(p.w.RemoteReport(there.position), p.w.programs.RemoteRules())
	if command.Script != "" {
		there.script(command.Script)
	} else {
		there.dirs = there.Locate(command.Dir)
		there.run(command.Args)
	}
	return there.Report
}

// child walks source in a new shell, which has only what is exported.
func (w *walker) child(dialect, source string, params []string) hole.Data {
	defer func(outer state, dialect string, inChild bool) {
		w.state = outer
		w.dialect = dialect
		w.inChild = inChild
	}(w.enterSubshell(), w.dialect, w.inChild)
	defer w.abandonJobs()
	w.inChild = true
	variables := map[string]variable{}
	functions := map[string]function{}
	for name, v := range w.variables {
		if v.exported {
			variables[name] = v
		}
	}
	for name, defined := range w.functions {
		functions[name] = function{defined.body, true}
	}
	w.dialect = dialect
	w.variables = variables
	w.functions = functions
	w.params = params
	return w.script(source)
}

// codeOnInput is for a shell that takes its commands from standard input, or from a substitution.
func (w *walker) codeOnInput(c *programs.Call) {
	w.RunsUnseen = true
	if printed := w.substituted; slices.Contains(c.Args, world.SubstitutedFile) && hole.Known(printed.Text) {
		w.substituted = hole.Data{}
		w.searchCode(printed.Text)
	}
	w.Doubt(c.Name + " runs the commands that it reads")
	switch {
	case hole.Wild(c.Input.Text) || c.Input.Loose:
		w.Raise(report.Risky, c.Name+" runs text that another command makes, which cannot be read first")
	case c.Input.Text != "":
		w.input = hole.AnyData
		w.searchCode(c.Input.Text)
	}
}
