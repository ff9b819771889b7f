//go:build !linux

package checkpoint

// findWriters asks lsof. Windows has none, but refuses by itself to replace a file that is open.
func findWriters() map[inode][]writer { return writersByLsof() }

func mayBeOpenForWriting(string) bool { return false }

func hasNoWriter(string) bool { return false }
