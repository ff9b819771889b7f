package fence

import "strings"

// Close returns text with the block that it ends in closed, if it ends in one, so that more can follow it.
func Close(text string) string {
	var last Line
	for line := range Lines(text) {
		last = line
	}
	if last.Kind != Opening && last.Kind != Code {
		return text
	}
	open := last.Fence
	return strings.TrimSuffix(text, "\n") + "\n" + strings.Repeat("> ", open.quotes) + open.indent + open.marks
}
