package propose

import (
	"fmt"
	"strings"

	"nacre/internal/message"
	"nacre/internal/sh/host"
)

// Situation is what has just happened in the user's shell.
type Situation struct {
	Dir string
	// Recent is the latest commands, the oldest first.
	Recent []Ran
	// Output is that of the last of them.
	Output string
	// Failed asks for the last of them to be repaired.
	Failed bool
}

// Ran is a command that has finished.
type Ran struct {
	Command string
	Status  int // -1 if it is not known
}

func (s Situation) describe(withStatus bool) string {
	var text strings.Builder
	if s.Dir != "" {
		fmt.Fprintf(&text, "Working directory: %s\n", s.Dir)
	}
	for i, ran := range s.Recent {
		switch {
		case s.Failed && i == len(s.Recent)-1:
			text.WriteString("This command failed:\n")
		case i == 0:
			text.WriteString("The user's latest commands:\n")
		}
		text.WriteString(message.Fenced(ran.Command) + "\n")
		if withStatus && ran.Status > 0 {
			fmt.Fprintf(&text, "It ended with exit status %d.\n", ran.Status)
		}
	}
	if s.Output != "" {
		text.WriteString("It printed:\n" + message.Fenced(s.Output) + "\n")
	}
	return text.String()
}

// ShellPrompt is SystemPrompt for the user's own running shell, whose folder changes.
func ShellPrompt(profile host.Profile) string {
	return systemPrompt(profile.String(), inOwnShell)
}
