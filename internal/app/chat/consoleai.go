package chat

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/session"
)

func (c *chat) consoleAIFolder() string { return filepath.Join(c.Attachments.Home, ".chat_sessions") }

// importable returns the names of the sessions that consoleAI has saved.
func (c *chat) importable() (names []string) {
	files, _ := os.ReadDir(c.consoleAIFolder()) // most users have none
	for _, file := range files {
		if name, isSession := strings.CutSuffix(file.Name(), ".json"); isSession {
			names = append(names, name)
		}
	}
	return names
}

// importSession copies a session of consoleAI's to one of ours, of the same name if that is free.
func (c *chat) importSession(name string) error {
	path := filepath.Join(c.consoleAIFolder(), name+".json")
	text, err := config.ReadText(path)
	if err != nil {
		return err
	}
	history, err := session.ImportConsoleAI(text)
	if err != nil {
		return problem.WithHint(fmt.Errorf("cannot import %s: %w", path, err),
			"it must be a session that consoleAI saved")
	}
	if err := c.adoptNew(); err != nil {
		return err
	}
	for _, m := range history {
		c.agent.Tell(c.conversation, m, c.Streams.Notice)
	}
	store := c.Sessions.Store
	if session.CheckName(name) == nil && !store.Has(name) && !store.Unsaved {
		err = c.agent.Record.Name(name)
	}
	c.say("Imported " + path + ", which is unchanged.")
	c.recap()
	return err
}
