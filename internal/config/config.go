// Package config loads settings: the environment, then .env in the config folder, then
// config.toml, then defaults. Nothing is read from the working directory, so a cloned repository
// cannot choose where a key goes.
package config

import (
	"fmt"
	"strconv"
	"strings"

	"nacre/internal/base/problem"
)

// Config is everything that was loaded. It does not change afterwards.
type Config struct {
	Settings
	Paths Paths
	Env   Env
	// NoSave is set if this run must leave nothing behind.
	NoSave bool
}

// Load reads the configuration. environ is in the form of os.Environ. A non-empty envFile is read
// in place of the config folder's .env, and must exist.
func Load(environ []string, envFile string) (*Config, error) {
	env, paths, err := readEnv(environ, envFile)
	if err != nil {
		return nil, err
	}
	settings, err := readSettings(paths.ConfigFile)
	if err != nil {
		return nil, err
	}
	if limit := env.Lookup("MAX_INCLUDE_BYTES"); limit.Text != "" {
		bytes, err := strconv.ParseUint(strings.NewReplacer("_", "", ",", "").Replace(limit.Text), 10, 32)
		if err != nil {
			return nil, problem.Usage(fmt.Sprintf("%s is %q", limit.Source(), limit.Text),
				"set it to a whole number of bytes, such as 500000")
		}
		settings.Limits.FileBytes = Count(bytes)
	}
	cfg := &Config{Settings: settings, Paths: paths, Env: env}
	if err := cfg.checkTools(); err != nil {
		return nil, problem.Usage(paths.ConfigFile+": "+err.Error(), "the manual's page on tools has an example")
	}
	return cfg, nil
}

func readEnv(environ []string, envFile string) (Env, Paths, error) {
	env := NewEnv(environ)
	paths, err := findPaths(env)
	if err != nil {
		return env, paths, err
	}
	if envFile != "" {
		paths.EnvFile = envFile
	}
	err = env.readFile(paths.EnvFile, envFile != "")
	return env, paths, err
}
