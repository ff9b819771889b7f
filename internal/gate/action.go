package gate

import (
	"strings"

	"nacre/internal/base/hint"
)

// Action is a [Command], an [Edit] or a [Read]. It holds placeholders where its secrets go.
type Action interface {
	// String is how the action is named to the user, to the model and in the record.
	String() string
	isAction()
}

// Command is either Source for the workspace's shell, or Words, which are a program and its arguments
// that no shell reads.
type Command struct {
	Source string
	Words  []string
	// Unconfined asks for a free run, which always takes the user's approval.
	Unconfined bool
}

func (Command) isAction() {}

// String returns the command as shell source.
func (c Command) String() string {
	if c.Words == nil {
		return c.Source
	}
	var quoted []string
	for _, word := range c.argv() {
		quoted = append(quoted, hint.Quote(word))
	}
	return strings.Join(quoted, " ")
}

// argv lets variables come before the program, as sudo does.
func (c Command) argv() []string {
	if len(c.Words) > 0 && strings.Contains(c.Words[0], "=") {
		return append([]string{"env"}, c.Words...)
	}
	return c.Words
}

// Commands returns an action for each piece of shell source.
func Commands(sources ...string) []Action {
	var actions []Action
	for _, source := range sources {
		actions = append(actions, Command{Source: source})
	}
	return actions
}

// Edit gives a file new content, and creates it and its folders if need be.
type Edit struct {
	Path string // absolute, or from the workspace's folder
	// Content is written in the encoding that the file has.
	Content string
	// Before, if it is not nil, is the bytes that the edit was made from. A file that holds anything
	// else by now is left alone.
	Before *string
}

func (Edit) isAction() {}

func (e Edit) String() string { return "edit " + hint.Quote(e.Path) }

// Offer is a proposal: one action, or several to carry out in order or to choose from.
type Offer struct {
	Actions []Action
	// Given is the user's own words. What looks like a blank to fill in is not one if it is theirs.
	Given string
	// NoModel is set if there is no model to revise or explain the offer.
	NoModel bool
	// FromProse is set if the command was picked out of a sentence. It is never printed or run unread.
	FromProse bool
}
