package programs

import (
	"cmp"

	"nacre/internal/base/lazy"
	"nacre/internal/gate/risk/hole"
	"nacre/internal/secret"
)

// These programs change nothing, but can print an environment, which is where credentials are kept.

func (a *Analyzer) printenv(c *Call) {
	if len(c.Operands) == 0 {
		a.printsEnvironment(c.Name)
	}
	a.PrintsVariables(c.Name, c.Operands)
}

func (a *Analyzer) printsEnvironment(program string) {
	if a.At().KeptVariable != "" {
		a.PrintsVariables(program, []string{a.At().KeptVariable})
	} else {
		a.Pass("reveals", program)
	}
}

// PrintsVariables judges each by its name and its value, as the masker would.
func (a *Analyzer) PrintsVariables(program string, names []string) {
	const likeASecret = "x7Kq2mVd9Rt4"
	for _, name := range names {
		value, _ := a.World.Getenv(name)
		entry := name + "=" + cmp.Or(value, likeASecret)
		if hole.Wild(name) || secret.NewMasker("", true).Mask(entry) != entry {
			a.Pass("reveals", program+" "+hole.Shown(name))
		}
	}
}

// ps shows each process's environment for an e among its options without a dash, and on macOS for -E.
func (a *Analyzer) ps(c *Call) {
	for i, arg := range c.Args {
		isValue := i > 0 && psTakesValue().MatchString(c.Args[i-1])
		if !isValue && psShowsEnvironment().MatchString(arg) {
			a.Pass("reveals", c.Name+" "+arg)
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
func (a *Analyzer) inspect(c *Call) {
	if templateEnvironment().MatchString(c.value("-f", "json")) {
		a.Pass("reveals", c.Name)
	}
}
