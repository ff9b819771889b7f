package config

import (
	"path/filepath"
	"runtime"

	"nacre/internal/base/problem"
)

// Paths says where nacre keeps things. None of them need exist.
type Paths struct {
	ConfigFile string
	EnvFile    string
	State      string // sessions and remembered choices
	Cache      string // safe to delete
}

// findPaths follows NACRE_HOME, or else XDG, or on Windows the platform's own folders.
func findPaths(env Env) (Paths, error) {
	if home := env.Get("NACRE_HOME"); home != "" {
		home, err := filepath.Abs(home)
		return pathsIn(home, filepath.Join(home, "state"), filepath.Join(home, "cache")), err
	}
	xdg := func(variable, underHome string) string {
		if folder := env.Get(variable); filepath.IsAbs(folder) {
			return filepath.Join(folder, "nacre")
		}
		return filepath.Join(env.Get("HOME"), underHome, "nacre")
	}
	paths := pathsIn(
		xdg("XDG_CONFIG_HOME", ".config"),
		xdg("XDG_STATE_HOME", ".local/state"),
		xdg("XDG_CACHE_HOME", ".cache"),
	)
	if runtime.GOOS == "windows" {
		local := filepath.Join(env.Get("LOCALAPPDATA"), "nacre")
		roaming := filepath.Join(env.Get("APPDATA"), "nacre")
		paths = pathsIn(roaming, filepath.Join(local, "state"), filepath.Join(local, "cache"))
	}
	if !filepath.IsAbs(paths.ConfigFile) || !filepath.IsAbs(paths.State) || !filepath.IsAbs(paths.Cache) {
		return Paths{}, problem.Usage("cannot find your home folder",
			"set HOME, or set NACRE_HOME to a folder for nacre's files")
	}
	return paths, nil
}

func pathsIn(config, state, cache string) Paths {
	return Paths{
		ConfigFile: inAnyCase(filepath.Join(config, "config.toml")),
		EnvFile:    inAnyCase(filepath.Join(config, ".env")),
		State:      state,
		Cache:      cache,
	}
}

// Sessions is the folder of session files.
func (p Paths) Sessions() string { return filepath.Join(p.State, "sessions") }

// Ledger is the folder in which every request's tokens and cost are counted.
func (p Paths) Ledger() string { return filepath.Join(p.State, "usage") }

// MaskKey is the file whose content makes placeholders stable and unguessable.
func (p Paths) MaskKey() string { return filepath.Join(p.State, "mask.key") }

// Undo is the folder of checkpoints.
func (p Paths) Undo() string { return filepath.Join(p.State, "undo") }

// Allowed is the file of the commands that the user always allows, by project.
func (p Paths) Allowed() string { return filepath.Join(p.State, "allowed.json") }

// Confined is the folder of confined commands' caches.
func (p Paths) Confined() string { return filepath.Join(p.Cache, "confined") }

// Own is all that nacre keeps. The config's folder may hold other things too, so its files are named.
func (p Paths) Own() []string {
	return []string{filepath.Dir(p.ConfigFile), p.ConfigFile, p.EnvFile, p.Roles(), p.State, p.Cache}
}

// Choice is the file that remembers which model nacre last chose by itself.
func (p Paths) Choice() string { return filepath.Join(p.State, "choice.json") }

// Profile is the cached description of the system.
func (p Paths) Profile() string { return filepath.Join(p.Cache, "profile.json") }

// ModelLists is the folder of cached model lists.
func (p Paths) ModelLists() string { return filepath.Join(p.Cache, "models") }

// Roles is the folder of the user's own roles.
func (p Paths) Roles() string { return inAnyCase(filepath.Join(filepath.Dir(p.ConfigFile), "roles")) }

// ChatChoices is the file that remembers what the user picked in the chat.
func (p Paths) ChatChoices() string { return filepath.Join(p.State, "chat.json") }

// Consent is the file that remembers which services may be sent failed commands.
func (p Paths) Consent() string { return filepath.Join(p.State, "consent.json") }

// History is the file of the lines typed at a prompt.
func (p Paths) History(prompt string) string {
	return filepath.Join(p.State, "history", prompt+".jsonl")
}

// Rests returns the file that says which search engines are being left alone.
func (p Paths) Rests() string { return filepath.Join(p.Cache, "engines.json") }

// ToolLists returns the folder of MCP servers' lists of tools.
func (p Paths) ToolLists() string { return filepath.Join(p.Cache, "tools") }
