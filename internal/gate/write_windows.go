package gate

import (
	"io/fs"
	"os"
)

// hasOtherNames cannot be told from a file's description here.
func hasOtherNames(fs.FileInfo) bool { return false }

// copyOwner does nothing, since a new file gets its access rights from its folder.
func copyOwner(*os.File, fs.FileInfo) error { return nil }
