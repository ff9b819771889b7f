package config

import (
	"context"
	"errors"
	"slices"

	"github.com/BurntSushi/toml"
)

// Trust writes in the config that a server's tool needs no approval, or for server "" one of the user's programs.
func (c *Config) Trust(ctx context.Context, server, tool string) error {
	if c.NoSave {
		return errors.New("--no-save keeps no choice")
	}
	file := File{c.Paths, c.Env}
	return file.change(ctx, func(*Config) error { return nil }, func(edited document) document {
		if server == "" {
			return edited.set(toml.Key{"tools", tool, "trusted"}, true)
		}
		present, _ := readSettings(c.Paths.ConfigFile) // it may have changed since c was read; change reports a fault
		trusted := present.MCP[server].Trusted
		if slices.Contains(trusted, tool) || slices.Contains(trusted, "*") {
			return edited
		}
		var names []any
		for _, name := range append(trusted, tool) {
			names = append(names, name)
		}
		return edited.set(toml.Key{"mcp", server, "trusted"}, names)
	})
}
