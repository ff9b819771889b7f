//go:build unix

package gate

import (
	"io/fs"
	"os"
	"syscall"
)

func hasOtherNames(file fs.FileInfo) bool { return file.Sys().(*syscall.Stat_t).Nlink > 1 }

func copyOwner(to *os.File, from fs.FileInfo) error {
	stat := from.Sys().(*syscall.Stat_t)
	return to.Chown(int(stat.Uid), int(stat.Gid))
}
