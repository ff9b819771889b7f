package risk

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/base/lazy"
	"nacre/internal/secret"
)

// These programs change nothing, but can print an environment, which is where credentials are kept.

func (w *walker) printenv(c *call) {
	if len(c.operands) == 0 {
		w.printsEnvironment(c.name)
	}
	w.printsVariables(c.name, c.operands)
}

func (w *walker) printsEnvironment(program string) {
	if w.keptVariable != "" {
		w.printsVariables(program, []string{w.keptVariable})
	} else {
		w.pass("reveals", program)
	}
}

// variableKeptBy returns NAME for a pipe such as "env | grep NAME", if that is a variable which is set.
func (w *walker) variableKeptBy(pipe *syntax.BinaryCmd) string {
	_, fromOneCommand := pipe.X.Cmd.(*syntax.CallExpr)
	filter, isCall := pipe.Y.Cmd.(*syntax.CallExpr)
	if !fromOneCommand || len(pipe.X.Redirs) > 0 || !isCall || len(filter.Args) != 2 || filter.Args[0].Lit() != "grep" {
		return ""
	}
	name := strings.Trim(filter.Args[1].Lit(), "^=")
	if _, isSet := w.judge.Getenv(name); !isSet || len(name) < len("HOME") { // a short name is in many others
		return ""
	}
	return name
}

// printsVariables judges each by its name and its value, as the masker would.
func (w *walker) printsVariables(program string, names []string) {
	const likeASecret = "x7Kq2mVd9Rt4"
	for _, name := range names {
		value, _ := w.judge.Getenv(name)
		entry := name + "=" + cmp.Or(value, likeASecret)
		if wild(name) || secret.NewMasker("", true).Mask(entry) != entry {
			w.pass("reveals", program+" "+shown(name))
		}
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
		w.pass("reveals", kind)
	case strings.Contains(flags, "p"):
		w.printsVariables(kind+" -p", names)
	}
}

// ps shows each process's environment for an e among its options without a dash, and on macOS for -E.
func (w *walker) ps(c *call) {
	for i, arg := range c.args {
		isValue := i > 0 && psTakesValue().MatchString(c.args[i-1])
		if !isValue && psShowsEnvironment().MatchString(arg) {
			w.pass("reveals", c.name+" "+arg)
		}
	}
}

var (
	psTakesValue       = lazy.Regexp(`^(--[a-zA-Z]+|-[a-zA-Z]*[CGOUgopstu]|[a-z]*[OUkopt])$`)
	psShowsEnvironment = lazy.Regexp(`^([acfhjlmrsuvwx]*e[acefhjlmprsuvwx]*|-[Aacefjlmrvwx]*E[a-zA-Z]*)$`)

	// These match the whole environment in a filter for jq, and in a program for awk.
	jqEnvironment  = lazy.Regexp(`(^|[\s|(,\[:])(env|\$ENV)\s*($|[|),\]}]|\[\])`)
	awkEnvironment = lazy.Regexp(`\bin\s+ENVIRON\b`)
	// templateEnvironment matches the parts of a container's description that hold its environment.
	templateEnvironment = lazy.Regexp(`^json$|Env|[\s{]\.(Config)?\s*[}|]`)
)

// inspect is for a container or an image.
func (w *walker) inspect(c *call) {
	if templateEnvironment().MatchString(c.value("-f", "json")) {
		w.pass("reveals", c.name)
	}
}
