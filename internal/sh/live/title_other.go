//go:build !linux

package live

// titleRoom returns nothing, since tmux reads a name there that a process cannot change.
func titleRoom() []byte { return nil }
