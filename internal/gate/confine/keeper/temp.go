//go:build linux && !android && (amd64 || arm64)

package keeper

import (
	"io/fs"
	"os"
)

// RemoveTree removes a folder of the command's, with what it has made read-only, and reports whether it has gone.
func RemoveTree(folder string) bool {
	if os.RemoveAll(folder) == nil {
		return true
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return false
	}
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = root.Chmod(name, 0o700)
		}
		return nil
	})
	// One by one, since RemoveAll does not enter a folder that is mounted in a read-only one.
	entries, _ := fs.ReadDir(root.FS(), ".")
	for _, entry := range entries {
		_ = root.RemoveAll(entry.Name()) // what stays makes the next removal fail
	}
	_ = root.Close()
	return os.Remove(folder) == nil
}
