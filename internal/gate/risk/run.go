package risk

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// simple walks a command with its assignments.
func (w *walker) simple(node *syntax.CallExpr) stream {
	defer func(outer bool) { w.unordered = outer }(w.unordered)
	w.unordered = false
	args := w.fields(node.Args...)
	if w.unordered && !w.emptied {
		w.withNone(func() { w.simple(node) })
	}
	before := w.state
	var names []string
	for _, assignment := range node.Assigns {
		if len(args) > 0 && args[0] == "read" && assignment.Name.Value == "IFS" && assignment.Index == nil {
			w.text(assignment.Value)
			continue
		}
		w.assignment(assignment, len(args) > 0)
		names = append(names, assignment.Name.Value)
	}
	if len(args) == 0 {
		return unknownStream
	}
	defer w.unwind(names, before)

	if output, isCustom := w.customary(node, args); isCustom {
		return output
	}
	defined, isFunction := w.functions[args[0]]
	if !isFunction {
		output := w.run(args)
		if program := w.judge.programs.find(args[0]); program == nil || !program.builtin {
			w.steering = before.steering
		}
		return output
	}
	if defined.doubtful {
		w.perhaps(func() { w.run(args) })
	}
	return w.callFunction(defined.body, args[1:])
}

// withNone walks a command as it would be if its list of files were empty.
func (w *walker) withNone(walk func()) {
	defer func(emptied, approximate bool) { w.emptied, w.approximate = emptied, approximate }(w.emptied, w.approximate)
	w.emptied = true
	w.perhaps(walk)
}

// run judges a program or a built-in command with its arguments.
func (w *walker) run(args []string) stream {
	if w.steps += statementSteps + len(args)/4; len(args) == 0 || w.exhausted() {
		return unknownStream
	}
	defer func(outer vouch) { w.vouch = outer }(w.vouch)
	w.vouch = vouch{}
	name, trusted := w.identify(args[0])
	program := w.judge.programs.find(name)
	if w.steering != "" && (program == nil || !program.builtin) {
		w.doubt("sets " + w.steering + ", which may change what " + shown(name) + " does")
	}
	w.vouch = w.allowed(args)
	if !trusted || program == nil {
		w.stranger(args)
	}
	switch {
	case program == nil:
		return unknownStream
	case !program.builtin || name != args[0]:
		defer func(outer state) { w.state = outer }(w.state)
	}
	w.launch(name)
	if len(args) == 2 && (args[1] == "--version" || args[1] == "--help") && !program.builtin && program.heedsHelp(name) {
		return unknownStream
	}
	return w.call(name, program, args[1:])
}

// heedsHelp is false for programs that may act whatever they are given, or load the project first.
func (p *program) heedsHelp(name string) bool {
	return p.verdict != "service" && p.verdict != "process" && p.verdict != "device" &&
		!slices.Contains([]string{"pytest", "tox", "rake", "gradle", "mvn", "parallel"}, name)
}

// call applies a row of the table to the arguments.
func (w *walker) call(name string, program *program, args []string) stream {
	c := w.parseCall(name, program, args)
	defer w.calling(c)()
	for _, flag := range c.strange {
		if wild(flag) {
			w.doubtHole("gives " + name + " a word that is not known until it runs, and could be a flag")
		} else {
			w.doubt("nacre does not know the flag " + shown(flag) + " of " + name)
		}
	}
	asks, keeps, judged := false, true, false
	for _, flag := range c.flags {
		asks, keeps, judged = asks || flag.role == "asks", keeps && flag.role == "keeps", judged || flag.role == c.verdict
		w.use(c, flag.role, flag.text, name+" "+flag.typed)
	}
	if asks && len(c.strange) == 0 {
		return unknownStream
	}
	if c.verdict != "" && !judged && (c.role(0) != "sub" || len(c.operands) == 0) {
		w.pass(c.verdict, name)
	}

	output := unknownStream
	switch {
	case c.handler != nil:
		output = c.handler(w, c)
	case c.raw && c.verdict != "":
		w.suspect(c.operands)
	default:
		output = w.useOperands(c)
	}
	if readsFile := len(c.operands) > 0 && c.role(0) == "read"; keeps && !readsFile {
		return c.promised(w, output)
	}
	return output
}

// promised returns the output that the row describes, if it describes one.
func (c *call) promised(w *walker, otherwise stream) stream {
	switch c.output {
	case "name":
		return line(someName)
	case "number":
		return stream{text: someNumber + "\n", loose: c.name != "wc" && c.name != "nproc"}
	case "lines":
		if c.input != (stream{}) && (c.handler == nil || otherwise == c.input) && c.has("-z", "-Z") == strings.Contains(c.input.text, "\x00") {
			w.approximate = true
			return stream{text: c.input.text, loose: true}
		}
		return unknownStream
	}
	return otherwise
}

func (w *walker) useOperands(c *call) stream {
	for i, operand := range c.operands {
		switch role := c.role(i); role {
		case "command":
			defer w.orElse(w.state) // it may not reach the shell's own commands
			return w.run(c.operands[i:])
		case "sub":
			return w.subcommand(c, c.operands[i:])
		case "":
			w.doubt("nacre does not know what " + c.name + " does with " + shown(operand))
		default:
			w.use(c, role, operand, c.name)
		}
	}
	return unknownStream
}

func (w *walker) subcommand(c *call, args []string) stream {
	parent := c.name
	if len(args) > 1 && (len(c.strange) > 0 || strings.HasPrefix(args[0], "+")) && w.judge.programs[parent+" "+args[0]] == nil {
		w.subcommand(c, args[1:]) // the first may be the value of a flag
	}
	name := parent + " " + args[0]
	program := w.judge.programs.find(name)
	if program == nil {
		program = w.judge.programs.find(parent + " *")
	}
	if program == nil || !known(args[0]) {
		w.doubt("nacre does not know what " + shown(name) + " does")
		w.suspect(args)
		return unknownStream
	}
	return w.call(name, program, args[1:])
}

// use does to word what its role says.
func (w *walker) use(c *call, role, word, subject string) {
	switch role {
	case "", "text", "keeps", "asks":
	case "read":
		w.read(word)
	case "write":
		if word != "-" || !slices.Contains([]string{"curl", "wget", "uniq", "xxd", "iconv", "base64"}, c.name) {
			w.change(writes, word)
		}
	case "folder":
		w.change(makesFolder, word)
	case "delete":
		w.changeTree(removes, word)
	case "into":
		w.fills(word)
	case "dir":
		w.dirs = w.locate(word)
	case "mode":
		w.mode(word, c.name)
	case "script":
		w.unvouch(strings.TrimPrefix(subject, c.name+" "))
		w.doubt(subject + " runs another program")
		w.codeIn(word)
	case "code":
		w.unvouch(strings.TrimPrefix(subject, c.name+" "))
		w.doubt(subject + " runs code that nacre cannot follow")
		w.skim(word)
	default:
		if word == anyText && subject == c.name { // there may be no such operand at all
			w.doubt("gives " + c.name + " a word that is not known until it runs, and could be a flag")
		} else {
			w.pass(role, subject)
		}
	}
}
