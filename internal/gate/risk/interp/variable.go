package interp

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
)

var (
	// counters are set by the shell, whatever the environment or a script says.
	counters = []string{
		"$", "?", "#", "RANDOM", "SRANDOM", "SECONDS", "LINENO", "UID", "EUID", "PPID", "BASHPID", "EPOCHSECONDS",
		"SHLVL",
	}
	// volatile variables are rewritten by the shell as it goes.
	volatile = []string{
		"_", "!", "REPLY", "OPTARG", "MAPFILE", "BASH_REMATCH", "BASH_COMMAND", "MATCH", "match", "reply", "argv",
	}
	// shellSettings change how the shell finds, reads or runs commands.
	shellSettings = []string{
		"PATH", "IFS", "ENV", "CDPATH", "FPATH", "GLOBIGNORE", "EXECIGNORE", "SHELLOPTS", "PROMPT_COMMAND", "PROMPT",
		"PS0", "PS1", "PS2", "PS4", "HISTFILE", "HISTSIZE", "HISTFILESIZE", "MAILPATH", "POSIXLY_CORRECT", "OPTIND",
		"HISTCMD", "RANDOM", "SRANDOM", "SECONDS",
	}
	zshSettings = []string{
		"path", "cdpath", "fpath", "commands", "functions", "aliases", "options", "NULLCMD", "READNULLCMD",
		"ZDOTDIR", "STTY", "ARGV0",
	}
	// cosmetic variables change at most how a program's output looks.
	cosmetic = []string{
		"LANG", "LANGUAGE", "TZ", "TERM", "COLUMNS", "LINES", "NO_COLOR", "CLICOLOR", "LS_COLORS", "GREP_COLOR",
		"GREP_COLORS", "TIME_STYLE",
	}
	// impersonal variables say nothing about the user that is worth keeping from another machine.
	impersonal = []string{"HOME", "TMPDIR", "PWD"}
)

func (w *walker) variableIn(s state, name string) (v variable, isSet bool) {
	v, isSet = s.variables[name]
	if isSet {
		return v, true
	}
	if value, inherited := w.World.Getenv(name); inherited && !s.cleared {
		return variable{value, true}, true
	}
	// The user's own shell, or its start-up files, may have set it without exporting it.
	return variable{value: hole.AnyText}, false
}

// lookUp returns the value of a variable or a special parameter.
func (w *walker) lookUp(name string) string {
	_, assigned := w.variables[name]
	switch position, err := strconv.Atoi(name); {
	case err == nil && position < len(w.params):
		return w.params[position]
	case err == nil && w.params != nil:
		return ""
	case slices.Contains(counters, name):
		w.Counting = true
		return hole.SomeNumber
	case slices.Contains(volatile, name):
		return hole.AnyText
	case name == "IFS" && !assigned:
		return hole.Blanks
	case name == "PWD" && !assigned:
		return w.WorkingFolder()
	}
	v, isSet := w.variableIn(w.state, name)
	w.Personal = w.Personal || (isSet && !assigned && !slices.Contains(impersonal, name))
	return v.value
}

// assign sets a variable, and judges what that does to the rest of the script.
func (w *walker) assign(name, value string, export bool) {
	if !syntax.ValidName(name) {
		w.Doubt("sets a variable whose name the shell works out")
		w.searchCode(name)
		return
	}
	before, _ := w.variableIn(w.state, name)
	export = export || before.exported
	w.variables = with(w.variables, name, variable{value, export})
	switch {
	case strings.HasPrefix(name, "LD_"), strings.HasPrefix(name, "DYLD_"):
		w.Raise(report.Risky, "sets "+name+", which loads code into programs")
		w.WatchHere()
	case slices.Contains(shellSettings, name), strings.HasPrefix(name, "BASH"),
		w.dialect == "zsh" && slices.Contains(zshSettings, name):
		w.Doubt("sets " + name + ", which changes how commands are run")
		w.searchCode(value)
	case !export, slices.Contains(cosmetic, name), strings.HasPrefix(name, "LC_"):
	case strings.HasSuffix(name, "PAGER") && (value == "" || value == "cat"):
	case name == strings.ToUpper(name) || strings.Contains(name, "_"):
		w.influentialVariable = name
		w.programs.Skim(value)
	}
}

// assignment carries out NAME=value, in any of its forms.
func (w *walker) assignment(node *syntax.Assign, export bool) {
	name := node.Name.Value
	value := w.text(node.Value)
	if node.Append || node.Naked {
		value = w.lookUp(name) + value
	}
	if node.Index != nil {
		w.arithmetic(node.Index)
		value = hole.AnyText
	}
	if node.Array != nil {
		for _, element := range node.Array.Elems {
			w.arithmetic(element.Index)
			if element.Value != nil {
				w.fields(element.Value)
			}
		}
		value = hole.AnyText
	}
	w.assign(name, value, export)
}

// declaration is export, local and their kin.
func (w *walker) declaration(node *syntax.DeclClause) {
	kind := node.Variant.Value
	export := kind == "export"
	if kind == "readonly" || kind == "nameref" {
		w.Doubt(kind + " changes how variables behave")
	}
	isUnnamed := func(arg *syntax.Assign) bool { return arg.Name == nil }
	if kind != "export" && (len(w.callStack) == 0 || slices.ContainsFunc(node.Args, isUnnamed)) {
		defer w.orElse(w.state) // it may fail, or only print
	}
	var words []string
	for _, arg := range node.Args {
		if arg.Name != nil {
			words = append(words, arg.Name.Value)
			w.locals = append(w.locals, arg.Name.Value)
			if arg.Naked && !export {
				w.assign(arg.Name.Value, hole.AnyText, false)
			} else {
				w.assignment(arg, export)
			}
			continue
		}
		for _, word := range w.fields(arg.Value) {
			words = append(words, word)
			if strings.HasPrefix(word, "-") && strings.Trim(word, "-pfFxg") == "" {
				export = export || strings.Contains(word, "x")
			} else {
				w.declared(kind, word)
			}
		}
	}
	w.listsVariables(kind, words)
}

// declared is for a word of a declaration that the shell reads only after expanding it.
func (w *walker) declared(kind, word string) {
	w.Doubt(kind + " " + hole.Shown(word) + " changes variables in a way that nacre cannot follow")
	w.searchCode(word)
	name, _, _ := strings.Cut(word, "=")
	if syntax.ValidName(name) {
		w.assign(name, hole.AnyText, true)
	}
}

// listsVariables is for the words of export, declare and their kin, which print when they set nothing.
func (w *walker) listsVariables(kind string, words []string) {
	var flags string
	names := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		isFlag := strings.HasPrefix(word, "-")
		if isFlag {
			flags += word
		}
		return isFlag
	})
	switch {
	case kind == "local" || strings.ContainsAny(flags, "fF"):
	case len(names) == 0:
		w.Pass("reveals", kind)
	case strings.Contains(flags, "p"):
		w.programs.PrintsVariables(kind+" -p", names)
	}
}
