package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"nacre/internal/base/lazy"
	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/programs"
)

// printfEvaluates reports whether printf may take one of args as a variable or, in zsh, as arithmetic.
func (w *walker) printfEvaluates(format string, args []string) bool {
	isExpression := func(arg string) bool {
		return hole.Wild(arg) || strings.ContainsAny(arg, "[=") || (hole.Known(w.lookUp(arg)) && !hole.Numeric(arg))
	}
	calculates := w.dialect == "zsh" && zshNumeric().MatchString(format) && slices.ContainsFunc(args, isExpression)
	return calculates || strings.Contains(format, "%n")
}

func (w *walker) printf(c *programs.Call) hole.Data {
	output := formatted(c.Operands)
	if len(c.Operands) > 0 && w.printfEvaluates(c.Operands[0], c.Operands[1:]) {
		w.Doubt("printf may evaluate its arguments")
	}
	for _, name := range c.Values("-v") {
		w.assign(name, output.Text, false)
		output = hole.AnyData
	}
	return output
}

var (
	hugeWidth  = lazy.Regexp(`%\D?\d{4}`)
	zshNumeric = lazy.Regexp(`%[^a-zA-Z%]*[dioxXueEfgG*]`)
)

func formatted(operands []string) hole.Data {
	if len(operands) == 0 || !hole.Known(operands[0]) || hugeWidth().MatchString(operands[0]) {
		return hole.AnyData
	}
	format := operands[0]
	args := append([]string{}, operands[1:]...)
	plain := strings.Count(format, "%") == strings.Count(format, "%s")
	var text strings.Builder
	for {
		piece, used, err := applyFormat(format, args...)
		formatsHoles := !plain && !hole.Known(strings.Join(args, ""))
		if err != nil || formatsHoles {
			return hole.AnyData
		}
		text.WriteString(piece)
		if used == 0 || used >= len(args) {
			return hole.Data{Text: text.String()}
		}
		args = args[used:]
	}
}

func (w *walker) pwd(c *programs.Call) hole.Data {
	if dir := w.WorkingFolder(); !c.Has("-P") || !hole.Known(dir) {
		return hole.Line(dir)
	}
	return hole.Line(w.World.Real(w.WorkingFolder()))
}

// applyFormat is one pass of printf. For nil args, it reads only the escapes. The library is given a
// config of its own, since for nil it writes to one that all goroutines share.
func applyFormat(format string, args ...string) (text string, used int, err error) {
	return expand.Format(&expand.Config{}, format, args)
}
