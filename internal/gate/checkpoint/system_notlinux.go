//go:build !linux

package checkpoint

import "os"

// birth is not known. On macOS the birth time moves back with the mtime, so an unpacked file looks old.
func birth(string) int64 { return 0 }

func mountOf(string) uint64 { return 0 }

func allocate(*os.File, int64) {}
