// Package config loads settings: the environment, then .env in the config folder, then
// config.toml, then defaults. Nothing is read from the working directory, so a cloned repository
// cannot choose where a key goes.
package config

import (
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Config is everything that was loaded. It does not change afterwards.
type Config struct {
	Settings
	Paths Paths
	Env   Env
}

// Load reads the configuration. environ is in the form of os.Environ. A non-empty envFile is read
// in place of the config folder's .env, and must exist.
func Load(environ []string, envFile string) (*Config, error) {
	env := NewEnv(environ)
	paths, err := FindPaths(env)
	if err != nil {
		return nil, err
	}
	if envFile != "" {
		paths.EnvFile = envFile
	}
	if err := env.readFile(paths.EnvFile, envFile != ""); err != nil {
		return nil, err
	}
	settings, err := readSettings(paths.ConfigFile)
	if err != nil {
		return nil, err
	}
	return &Config{Settings: settings, Paths: paths, Env: env}, nil
}

// readText returns a file as UTF-8, honouring a byte order mark.
func readText(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(data), err
}
