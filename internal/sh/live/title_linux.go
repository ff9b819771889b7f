package live

import (
	"os"
	"unsafe"
)

// titleRoom returns the memory that Linux shows as the start of nacre's command line: the program's name,
// and the word "shell" if that follows. The other arguments are still in use.
func titleRoom() []byte {
	size := len(os.Args[0])
	if len(os.Args) > 1 && os.Args[1] == "shell" {
		size += len(" shell")
	}
	return unsafe.Slice(unsafe.StringData(os.Args[0]), size)
}
