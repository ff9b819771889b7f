//go:build linux && !android && (amd64 || arm64)

package keeper

import (
	"errors"
	"io/fs"
	"os"
)

// RemoveTree removes a folder of the command's, with what it has made read-only.
func RemoveTree(folder string) {
	if os.RemoveAll(folder) == nil {
		return
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return
	}
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = root.Chmod(name, 0o700)
		}
		return nil
	})
	_ = errors.Join(root.Close(), os.RemoveAll(folder)) // the system clears its temporary folder in the end
}
