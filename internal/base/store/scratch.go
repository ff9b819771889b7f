package store

import (
	"crypto/rand"
	"os"
	"path/filepath"
)

// Scratch returns a private file that is gone once it is closed or the process ends, however it ends. It is
// in folder, or in the system's temporary folder, which may be memory, if folder cannot be written to.
func Scratch(folder string) (*os.File, error) {
	name := "nacre-scratch-" + rand.Text()
	if folder != "" && os.MkdirAll(folder, folderMode) == nil {
		if file, err := openNameless(filepath.Join(folder, name)); err == nil {
			return file, nil
		}
	}
	return openNameless(filepath.Join(os.TempDir(), name))
}
