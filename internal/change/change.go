// Package change is the vocabulary that risk, undo and preview share for what happens to files.
package change

// Kind is what happened to a path.
type Kind string

// The kinds.
const (
	Created  Kind = "created"
	Modified Kind = "modified"
	Deleted  Kind = "deleted"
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
	// Unlinked promises that the command only deletes or renames what is there, and never writes
	// into it.
	Unlinked bool
}
