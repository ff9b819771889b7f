// Package settings is the front end for the config file: showing it with no key in sight, and editing it.
package settings

import (
	"context"
	"fmt"
	"strings"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/term"
)

// Console works on File.
type Console struct {
	File    config.File
	Streams *term.Streams
	// Mask hides a secret in a setting that is not meant for one, such as a password in an address.
	Mask func(string) string
	// Check reports why the file does not load.
	Check func() error
}

const hidden = "(hidden)"

// Show lists the file's settings and then the defaults. It does not print the file, since a comment
// may hold a key that nothing could recognise.
func (c Console) Show() error {
	if err := c.Check(); err != nil { // a misspelt setting may hold one too
		return err
	}
	all, err := c.File.Settings(nil)
	if err != nil {
		return err
	}
	out := c.Streams.Out
	out.Line(term.Dim.Line("# " + c.File.Paths.ConfigFile))
	for i, setting := range all {
		if setting.IsDefault && (i == 0 || !all[i-1].IsDefault) {
			out.Line(term.Dim.Text("\n# Defaults"))
		}
		c.list(setting)
	}
	return out.Err()
}

func (c Console) list(setting config.Setting) {
	value := c.shown(setting, setting.Literal())
	c.Streams.Out.Line(term.Accent.Text(setting.Key.String()), term.Plain.Text(" = "+value))
}

// shown masks value after its setting's name, since a name such as api_token gives a secret away.
func (c Console) shown(setting config.Setting, value string) string {
	if setting.IsSecret() {
		return hidden
	}
	name := setting.Key[len(setting.Key)-1] + " = "
	masked, nameIsWhole := strings.CutPrefix(c.Mask(name+value), name)
	if !nameIsWhole {
		return hidden
	}
	return masked
}

// Get prints one setting's bare value, or lists those of a table.
func (c Console) Get(typedKey string) error {
	key, err := config.ParseKey(typedKey)
	if err != nil {
		return err
	}
	if err := c.Check(); err != nil {
		return err
	}
	found, err := c.File.Settings(key)
	switch {
	case err != nil:
		return err
	case len(found) == 0:
		command := hint.Command("nacre", "config", "set", typedKey, "VALUE")
		return problem.WithHint(fmt.Errorf("%s is not set", key), command+" sets it")
	case len(found[0].Key) == len(key):
		c.Streams.Out.Line(term.Plain.Text(c.shown(found[0], found[0].Text())))
	default:
		for _, setting := range found {
			c.list(setting)
		}
	}
	return c.Streams.Out.Err()
}

// Edit opens the file in the user's editor, and again for as long as it has a fault that they want to mend.
func (c Console) Edit(ctx context.Context) error {
	if err := c.File.Create(); err != nil {
		return err
	}
	for {
		if err := c.Streams.EditFile(ctx, c.File.Paths.ConfigFile); err != nil {
			return err
		}
		fault := c.Check()
		if fault == nil || c.Streams.Terminal() == nil {
			return fault
		}
		c.Streams.Report(fault)
		again, err := c.Streams.Terminal().Confirm(ctx, "Edit it again?", term.Yes)
		if err != nil {
			return err
		}
		if !again {
			return problem.Exit(problem.StatusUsage)
		}
	}
}
