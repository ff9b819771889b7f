package config

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"

	"nacre/internal/base/store"
)

// Example is the annotated config, in which every setting is commented out.
//
//go:embed example.toml
var Example string

// Create writes the annotated config, unless the file exists.
func (f File) Create() error {
	path := f.Paths.ConfigFile
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := store.Save(path, []byte(Example)); err != nil {
		return cannotSave(path, err)
	}
	return nil
}
