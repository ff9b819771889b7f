package store

import (
	"os"

	"golang.org/x/sys/windows"
)

func openNameless(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, fileMode)
}
