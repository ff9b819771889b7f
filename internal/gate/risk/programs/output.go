package programs

import (
	"path"
	"strings"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
	"nacre/internal/gate/risk/world"
)

// These commands print what can be worked out, and scripts build paths from it.

func (a *Analyzer) echo(c *Call) hole.Data {
	words, ending := c.Args, "\n"
	for len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' && strings.Trim(words[0][1:], "neE") == "" {
		if strings.Contains(words[0], "n") {
			ending = ""
		}
		words = words[1:]
	}
	text := strings.Join(words, " ")
	if strings.Contains(text, `\`) { // shells differ on whether it is an escape
		return hole.AnyData
	}
	return hole.Data{Text: text + ending}
}

func (a *Analyzer) dirname(c *Call) hole.Data {
	if len(c.Operands) != 1 || len(c.flags) > 0 || hole.Wild(c.Operands[0]) {
		return hole.AnyData
	}
	file := c.Operands[0]
	if trimmed := strings.TrimRight(file, "/"); trimmed != "" {
		file = trimmed
	}
	end := strings.LastIndexByte(file, '/')
	if end < 0 {
		return hole.Line(".")
	}
	return hole.Line(file[:max(end, 1)])
}

func (a *Analyzer) basename(c *Call) hole.Data {
	isPlain := (len(c.Operands) == 1 || len(c.Operands) == 2) && len(c.flags) == 0
	if !isPlain || c.Operands[0] == "" || !hole.Known(strings.Join(c.Operands, "")) {
		return hole.AnyData
	}
	name := path.Base(c.Operands[0])
	if len(c.Operands) == 2 && name != c.Operands[1] {
		name = strings.TrimSuffix(name, c.Operands[1])
	}
	return hole.Line(name)
}

func (a *Analyzer) date(c *Call) hole.Data {
	output := hole.AnyData
	for _, operand := range c.Operands {
		if format, isFormat := strings.CutPrefix(operand, "+"); isFormat {
			output = hole.Line(dated(format))
		} else if !c.Has("-j") && !hole.Wild(operand) {
			a.Pass("system", c.Name+" "+hole.Shown(operand))
		}
	}
	if c.Has("-I") {
		return hole.Line(hole.SomeName)
	}
	return output
}

// dated returns a format for date with a hole for each field.
func dated(format string) string {
	fields := strings.Split(format, "%")
	for i, field := range fields[1:] {
		switch {
		case field != "" && strings.ContainsAny(field[:1], "YymdHMSsjNuwUWVGgIC"):
			fields[i+1] = hole.SomeNumber + field[1:]
		case field != "" && strings.ContainsAny(field[:1], "FTRaAbBZ"):
			fields[i+1] = hole.SomeName + field[1:]
		default:
			return hole.AnyText
		}
	}
	return strings.Join(fields, "")
}

func (a *Analyzer) mktemp(c *Call) hole.Data {
	template, folder := "tmp.XXX", a.World.Temp[len(a.World.Temp)-1]
	if len(c.Operands) > 0 {
		template = c.Operands[0]
		if !c.Has("-t", "--tmpdir") {
			folder = "."
		}
	}
	if given := c.value("-p", c.value("--tmpdir", "")); given != "" {
		folder = given
	}
	end := strings.LastIndex(template, "XXX")
	if end < 0 {
		template, end = template+".XXX", len(template)+1
	}
	name := strings.TrimRight(template[:end], "X") + hole.ScratchName + template[end+3:] + c.value("--suffix", "")
	file := world.Under(folder, name)
	if !c.Has("-u") {
		a.Change(report.Replacing, file)
	}
	for _, another := range c.Operands[min(len(c.Operands), 1):] { // BSD's makes a file from each
		a.Change(report.Replacing, strings.TrimRight(another, "X")+hole.ScratchName)
	}
	return hole.Line(file)
}

func (a *Analyzer) which(c *Call) hole.Data {
	if len(c.Operands) != 1 || len(c.flags) > 0 || strings.Contains(c.Operands[0], "/") {
		return hole.AnyData
	}
	return hole.Line("/" + hole.SomeName + "/" + c.Operands[0])
}
