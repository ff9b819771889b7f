package programs

import (
	"slices"
	"strings"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
)

// Analyze judges a command, given what Identify says of its first word, and returns its output.
func (a *Analyzer) Analyze(name string, trusted bool, args []string) hole.Data {
	program := a.rules.Table.find(name)
	a.SetVouch(a.allowed(args))
	if !trusted || program == nil {
		a.unknownProgram(args)
	}
	if program == nil {
		return hole.AnyData
	}
	a.launch(name)
	asksForHelp := len(args) == 2 && (args[1] == "--version" || args[1] == "--help")
	if asksForHelp && !program.builtin && program.heedsHelp(name) {
		return hole.AnyData
	}
	return a.call(name, program, args[1:])
}

// IsBuiltin reports whether name runs inside the shell.
func (a *Analyzer) IsBuiltin(name string) bool {
	program := a.rules.Table.find(name)
	return program != nil && program.builtin
}

// caller returns what undo needs to know of the call.
func (c *Call) caller() report.Caller {
	unlinkers := []string{"rm", "grm", "rmdir", "unlink", "mv", "gmv", "find", "gfind"}
	return report.Caller{
		OnlyUnlinks:      slices.Contains(unlinkers, c.Name),
		SparesObjects:    isTameGit(c.Name),
		TouchesUntracked: c.touchesUntracked(),
		TouchesIgnored:   c.touchesIgnored(),
		MayDiscard:       mayDiscard(c.Name),
		NamesFolders:     c.Name == "rsync" || strings.HasPrefix(c.Name, "rclone "),
		Wipes:            slices.Contains([]string{"shred", "gshred", "srm", "wipe", "scrub"}, c.Name),
		Appends:          (c.Name == "tee" || c.Name == "sponge") && c.Has("-a"),
	}
}

// heedsHelp is false for programs that may act whatever they are given, or load the project first.
func (p *program) heedsHelp(name string) bool {
	return p.verdict != "service" && p.verdict != "process" && p.verdict != "device" &&
		!slices.Contains([]string{"pytest", "tox", "rake", "gradle", "mvn", "parallel"}, name)
}

// call applies a row of the table to the arguments.
func (a *Analyzer) call(name string, program *program, args []string) hole.Data {
	c := a.parseCall(name, program, args)
	defer a.Calling(c.caller())()
	if countsLinks := name == "stat" || slices.Contains(args, "-links"); countsLinks {
		a.MindsLinks = true
	}
	for _, flag := range c.unrecognised {
		if hole.Wild(flag) {
			a.DoubtHole("gives " + name + " a word that is not known until it runs, and could be a flag")
		} else {
			a.Doubt("nacre does not know the flag " + hole.Shown(flag) + " of " + name)
		}
	}
	asks := false
	keeps := true
	judged := false
	for _, flag := range c.flags {
		asks = asks || flag.role == "asks"
		keeps = keeps && flag.role == "keeps"
		judged = judged || flag.role == c.verdict
		a.use(c, flag.role, flag.text, name+" "+flag.typed)
	}
	a.noteLooks(c)
	if asks && len(c.unrecognised) == 0 {
		return hole.AnyData
	}
	if c.verdict != "" && !judged && (c.role(0) != "sub" || len(c.Operands) == 0) {
		a.Pass(c.verdict, name)
	}

	output := hole.AnyData
	switch {
	case c.handler != nil:
		output = c.handler(a, c)
	case c.interpreted:
		output = a.shell.RunBuiltin(c)
	case c.raw && c.verdict != "":
		a.skimArgs(c.Operands)
	default:
		output = a.useOperands(c)
	}
	if readsFile := len(c.Operands) > 0 && c.role(0) == "read"; keeps && !readsFile {
		return c.promised(a, output)
	}
	return output
}

// promised returns the output that the row describes, if it describes one.
func (c *Call) promised(a *Analyzer, otherwise hole.Data) hole.Data {
	switch c.output {
	case "name":
		return hole.Line(hole.SomeName)
	case "number":
		return hole.Data{Text: hole.SomeNumber + "\n", Loose: c.Name != "wc" && c.Name != "nproc"}
	case "lines":
		filtersInput := !c.Input.IsTerminal() && (c.handler == nil || otherwise == c.Input)
		separatorsAgree := c.Has("-z", "-Z") == strings.Contains(c.Input.Text, "\x00")
		if filtersInput && separatorsAgree {
			a.Approximate = true
			return hole.Data{Text: c.Input.Text, Loose: true}
		}
		return hole.AnyData
	}
	return otherwise
}

func (a *Analyzer) useOperands(c *Call) hole.Data {
	for i, operand := range c.Operands {
		switch role := c.role(i); role {
		case "command":
			return a.shell.RunAs(Wrapped, c.Operands[i:])
		case "sub":
			return a.subcommand(c, c.Operands[i:])
		case "":
			a.Doubt("nacre does not know what " + c.Name + " does with " + hole.Shown(operand))
		default:
			a.use(c, role, operand, c.Name)
		}
	}
	return hole.AnyData
}

func (a *Analyzer) subcommand(c *Call, args []string) hole.Data {
	parent := c.Name
	mayBeValue := len(c.unrecognised) > 0 || strings.HasPrefix(args[0], "+")
	if len(args) > 1 && mayBeValue && a.rules.Table[parent+" "+args[0]] == nil {
		a.subcommand(c, args[1:]) // the first may be the value of a flag
	}
	name := parent + " " + args[0]
	program := a.rules.Table.find(name)
	if program == nil {
		program = a.rules.Table.find(parent + " *")
	}
	if program == nil || !hole.Known(args[0]) {
		a.Doubt("nacre does not know what " + hole.Shown(name) + " does")
		a.skimArgs(args)
		return hole.AnyData
	}
	return a.call(name, program, args[1:])
}

// use does to word what its role says.
func (a *Analyzer) use(c *Call, role, word, subject string) {
	switch role {
	case "", "text", "keeps", "asks":
	case "read":
		a.Read(word)
	case "write":
		if word != "-" || !slices.Contains([]string{"curl", "wget", "uniq", "xxd", "iconv", "base64"}, c.Name) {
			a.Change(report.Writing, word)
		}
	case "folder":
		a.Change(report.MakingFolder, word)
	case "delete":
		a.ChangeTree(report.Removing, word)
	case "into":
		a.Fills(word)
	case "dir":
		a.shell.Chdir(word)
	case "mode":
		a.mode(word, c.Name)
	case "script":
		defer a.Calling(report.Caller{})() // what it runs is not as tame as it may be itself
		a.Unvouch(strings.TrimPrefix(subject, c.Name+" "))
		a.Doubt(subject + " runs another program")
		a.shell.SearchCode(word)
	case "code":
		a.Unvouch(strings.TrimPrefix(subject, c.Name+" "))
		a.Doubt(subject + " runs code that nacre cannot follow")
		a.Skim(word)
	default:
		if word == hole.AnyText && subject == c.Name { // there may be no such operand at all
			a.Doubt("gives " + c.Name + " a word that is not known until it runs, and could be a flag")
		} else {
			a.Pass(role, subject)
		}
	}
}
