package message

import "strings"

// Instructions is a system prompt, or a piece of one.
type Instructions struct {
	Text string
	// Local is set if the text holds data from the user's machine, such as what a role's commands printed.
	Local bool
}

// After returns the instructions with base before them.
func (i Instructions) After(base string) Instructions {
	i.Text = strings.TrimSpace(base + "\n\n" + i.Text)
	return i
}
