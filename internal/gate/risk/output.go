package risk

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"nacre/internal/base/lazy"
)

// These commands print what can be worked out, and scripts build paths from it.

func (w *walker) echo(c *call) stream {
	words, ending := c.args, "\n"
	for len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' && strings.Trim(words[0][1:], "neE") == "" {
		if strings.Contains(words[0], "n") {
			ending = ""
		}
		words = words[1:]
	}
	text := strings.Join(words, " ")
	if strings.Contains(text, `\`) { // shells differ on whether it is an escape
		return unknownStream
	}
	return stream{text: text + ending}
}

func (w *walker) printf(c *call) stream {
	output := formatted(c.operands)
	if len(c.operands) > 0 && (w.dialect == "zsh" && zshNumeric().MatchString(c.operands[0]) && slices.ContainsFunc(c.operands[1:], func(arg string) bool {
		return wild(arg) || strings.ContainsAny(arg, "[=") || known(w.lookUp(arg)) && !numeric(arg)
	}) ||
		strings.Contains(c.operands[0], "%n")) {
		w.doubt("printf may evaluate its arguments")
	}
	for _, name := range c.values("-v") {
		w.assign(name, output.text, false)
		output = unknownStream
	}
	return output
}

var (
	hugeWidth  = lazy.Regexp(`%\D?\d{4}`)
	zshNumeric = lazy.Regexp(`%[^a-zA-Z%]*[dioxXueEfgG*]`)
)

func formatted(operands []string) stream {
	if len(operands) == 0 || !known(operands[0]) || hugeWidth().MatchString(operands[0]) {
		return unknownStream
	}
	format, args := operands[0], append([]string{}, operands[1:]...)
	plain := strings.Count(format, "%") == strings.Count(format, "%s")
	var text strings.Builder
	for {
		piece, used, err := expand.Format(nil, format, args)
		if err != nil || !plain && !known(strings.Join(args, "")) {
			return unknownStream
		}
		if text.WriteString(piece); used == 0 || used >= len(args) {
			return stream{text: text.String()}
		}
		args = args[used:]
	}
}

func (w *walker) pwd(c *call) stream {
	if dir := w.workingFolder(); !c.has("-P") || !known(dir) {
		return line(dir)
	}
	return line(w.world.real(w.workingFolder()))
}

func (w *walker) dirname(c *call) stream {
	if len(c.operands) != 1 || len(c.flags) > 0 || wild(c.operands[0]) {
		return unknownStream
	}
	file := c.operands[0]
	if trimmed := strings.TrimRight(file, "/"); trimmed != "" {
		file = trimmed
	}
	end := strings.LastIndexByte(file, '/')
	if end < 0 {
		return line(".")
	}
	return line(file[:max(end, 1)])
}

func (w *walker) basename(c *call) stream {
	if len(c.operands) == 0 || len(c.operands) > 2 || len(c.flags) > 0 || c.operands[0] == "" || !known(strings.Join(c.operands, "")) {
		return unknownStream
	}
	name := path.Base(c.operands[0])
	if len(c.operands) == 2 && name != c.operands[1] {
		name = strings.TrimSuffix(name, c.operands[1])
	}
	return line(name)
}

func (w *walker) date(c *call) stream {
	output := unknownStream
	for _, operand := range c.operands {
		if format, isFormat := strings.CutPrefix(operand, "+"); isFormat {
			output = line(dated(format))
		} else if !c.has("-j") && !wild(operand) {
			w.pass("system", c.name+" "+shown(operand))
		}
	}
	if c.has("-I") {
		return line(someName)
	}
	return output
}

// dated returns a format for date with a hole for each field.
func dated(format string) string {
	fields := strings.Split(format, "%")
	for i, field := range fields[1:] {
		switch {
		case field != "" && strings.ContainsAny(field[:1], "YymdHMSsjNuwUWVGgIC"):
			fields[i+1] = someNumber + field[1:]
		case field != "" && strings.ContainsAny(field[:1], "FTRaAbBZ"):
			fields[i+1] = someName + field[1:]
		default:
			return anyText
		}
	}
	return strings.Join(fields, "")
}

func (w *walker) mktemp(c *call) stream {
	template, folder := "tmp.XXX", w.world.temp[len(w.world.temp)-1]
	if len(c.operands) > 0 {
		if template = c.operands[0]; !c.has("-t", "--tmpdir") {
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
	file := under(folder, strings.TrimRight(template[:end], "X")+scratchName+template[end+3:]+c.value("--suffix", ""))
	if !c.has("-u") {
		w.change(replaces, file)
	}
	for _, another := range c.operands[min(len(c.operands), 1):] { // BSD's makes a file from each
		w.change(replaces, strings.TrimRight(another, "X")+scratchName)
	}
	return line(file)
}

func (w *walker) which(c *call) stream {
	if len(c.operands) != 1 || len(c.flags) > 0 || strings.Contains(c.operands[0], "/") {
		return unknownStream
	}
	return line("/" + someName + "/" + c.operands[0])
}
