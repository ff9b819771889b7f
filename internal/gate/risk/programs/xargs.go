package programs

import (
	"slices"
	"strconv"
	"strings"

	"nacre/internal/gate/risk/hole"
)

func (a *Analyzer) xargs(c *Call) {
	command := c.Operands
	if len(command) == 0 {
		return
	}
	marker := c.value("-I", c.value("-J", c.value("-i", "")))
	if marker == "" && c.Has("-i") {
		marker = "{}"
	}
	items := itemsForXargs(c, marker != "")
	defer a.Repeatedly()()
	a.shell.SetInput(hole.AnyData)
	if c.Input.IsTerminal() && !c.Has("-a") {
		a.TakesInput = true
	}
	size, _ := strconv.Atoi(c.value("-n", "0"))
	if marker != "" && c.Has("-n", "-L", "-l") { // whichever comes last wins
		a.Doubt("nacre cannot tell how xargs combines -I with a count")
		a.runWithSome(command, items[0], true)
	}
	if marker == "" && !c.Has("-r", "--no-run-if-empty") && (c.Input.Loose || !hole.Known(c.Input.Text)) {
		a.shell.RunAs(WithoutFiles, command)
	}
	switch {
	case marker != "":
		for _, item := range items {
			a.shell.Run(substitute(command, marker, item))
		}
	case c.Input.Loose || c.Has("-L", "-l", "-s", "-E", "-e", "--max-lines") || hole.Wild(strings.Join(items, "")):
		for _, item := range items {
			a.runWithSome(command, item, size != 1)
		}
	case size > 0:
		for chunk := range slices.Chunk(items, size) {
			a.shell.Run(slices.Concat(command, chunk))
		}
	default:
		a.shell.Run(slices.Concat(command, items))
	}
}

// runWithSome is for an item that may come anywhere among others. Giving it twice puts it both first and last.
func (a *Analyzer) runWithSome(command []string, item string, several bool) {
	command = append(slices.Clip(command), item)
	if several {
		command = append(command, item)
	}
	a.shell.RunAs(InAnyOrder, command)
}

func itemsForXargs(c *Call, byLine bool) []string {
	separators, quotes := hole.Blanks, true
	switch delimiter := c.value("-d", ""); {
	case c.Has("-0"):
		separators, quotes = "\x00", false
	case delimiter == `\n` || delimiter == "\n":
		separators, quotes = "\n", false
	case byLine:
		separators = "\n"
	}
	items := c.Input.Items(separators)
	hasOddDelimiter := c.Has("-d") && separators != "\n"
	if len(items) == 0 || c.Has("-a") || hasOddDelimiter {
		return []string{hole.AnyText}
	}
	for i, item := range items {
		items[i] = strings.TrimLeft(item, " \t")
		isQuoted := quotes && strings.ContainsAny(item, `'"\`)
		isIndented := !quotes && items[i] != item
		if isQuoted || isIndented {
			items[i] = hole.AnyText
		}
	}
	return items
}

func substitute(command []string, marker, item string) []string {
	filled := make([]string, len(command))
	for i, word := range command {
		filled[i] = strings.ReplaceAll(word, marker, item)
	}
	return filled
}
