// Package change is the vocabulary that risk, undo and preview share for what happens to files.
package change

import (
	"strings"

	"nacre/internal/base/amount"
)

// Kind is what happened to a path.
type Kind string

// The kinds.
const (
	Created  Kind = "created"
	Modified Kind = "modified"
	Deleted  Kind = "deleted"
	Renamed  Kind = "renamed"
)

// File is one path that differs after a command.
type File struct {
	Path   string // absolute
	Kind   Kind
	Folder bool
	Size   int64 // of a regular file: as it was if it is deleted, otherwise as it now is
}

// Target is a path that a command is known to act on. It is absolute, has no symbolic link before
// its last element, and need not exist. If it is a symbolic link, it stands for the link itself.
type Target struct {
	Path string
	// Tree extends it to everything beneath, if it is or becomes a folder.
	Tree bool
	Fate Fate
	// Unlinked promises that the command only takes the name away: it neither writes into what is
	// there, nor minds how many other names that has.
	Unlinked bool
}

// Fate is what a command does with a Target.
type Fate uint8

// The fates.
const (
	Written Fate = iota
	MovedAway
	Removed
)

// Counts is the number of paths that changed in each way.
type Counts struct {
	Created  int `json:"created"`
	Modified int `json:"modified"`
	Deleted  int `json:"deleted"`
	Renamed  int `json:"renamed"`
}

// Add counts one more path.
func (c *Counts) Add(kind Kind) {
	switch kind {
	case Created:
		c.Created++
	case Modified:
		c.Modified++
	case Deleted:
		c.Deleted++
	case Renamed:
		c.Renamed++
	}
}

// Summary is, for example, "2 created, 1 deleted".
func (c Counts) Summary() string {
	var parts []string
	for i, count := range []int{c.Created, c.Modified, c.Deleted, c.Renamed} {
		if count > 0 {
			parts = append(parts, amount.Number(count)+" "+string([]Kind{Created, Modified, Deleted, Renamed}[i]))
		}
	}
	return strings.Join(parts, ", ")
}
