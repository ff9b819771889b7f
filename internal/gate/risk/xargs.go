package risk

import (
	"slices"
	"strconv"
	"strings"
)

func (w *walker) xargs(c *call) {
	command := c.operands
	if len(command) == 0 {
		return
	}
	marker := c.value("-I", c.value("-J", c.value("-i", "")))
	if marker == "" && c.has("-i") {
		marker = "{}"
	}
	items := itemsForXargs(c, marker != "")
	defer w.repeatedly()()
	w.input, w.TakesInput = unknownStream, w.TakesInput || c.input == stream{} && !c.has("-a")
	size, _ := strconv.Atoi(c.value("-n", "0"))
	if marker != "" && c.has("-n", "-L", "-l") { // whichever comes last wins
		w.doubt("nacre cannot tell how xargs combines -I with a count")
		w.runWithSome(command, items[0], true)
	}
	if marker == "" && !c.has("-r", "--no-run-if-empty") && (c.input.loose || !known(c.input.text)) {
		w.withNone(func() { w.run(command) })
	}
	switch {
	case marker != "":
		for _, item := range items {
			w.run(substitute(command, marker, item))
		}
	case c.input.loose || c.has("-L", "-l", "-s", "-E", "-e", "--max-lines") || wild(strings.Join(items, "")):
		for _, item := range items {
			w.runWithSome(command, item, size != 1)
		}
	case size > 0:
		for chunk := range slices.Chunk(items, size) {
			w.run(slices.Concat(command, chunk))
		}
	default:
		w.run(slices.Concat(command, items))
	}
}

// runWithSome is for an item that may come anywhere among others. Giving it twice puts it both first and last.
func (w *walker) runWithSome(command []string, item string, several bool) {
	defer func(outer bool) { w.unordered = outer }(w.unordered)
	w.unordered = true
	if command = append(slices.Clip(command), item); several {
		command = append(command, item)
	}
	w.run(command)
}

func itemsForXargs(c *call, byLine bool) []string {
	separators, quotes := blanks, true
	switch delimiter := c.value("-d", ""); {
	case c.has("-0"):
		separators, quotes = "\x00", false
	case delimiter == `\n` || delimiter == "\n":
		separators, quotes = "\n", false
	case byLine:
		separators = "\n"
	}
	items := c.input.items(separators)
	if len(items) == 0 || c.has("-a") || c.has("-d") && separators != "\n" {
		return []string{anyText}
	}
	for i, item := range items {
		if items[i] = strings.TrimLeft(item, " \t"); quotes && strings.ContainsAny(item, `'"\`) || !quotes && items[i] != item {
			items[i] = anyText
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
