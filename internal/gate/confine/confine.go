// Package confine runs a command that nobody has vouched for so that it can change the project and
// nothing else, and so that every change can be undone.
//
// The kernel enforces. Landlock lets the command read the system, the project and the toolchains, and write
// only in its own temporary folder and caches. It does not let it write in the project. Instead a seccomp
// filter passes each such call to a supervisor in nacre, which checks its own copy of the arguments, has the
// journal save what would be lost, and makes the change itself. So no race can get a change past the journal
// or into a guarded file: a call that the supervisor hands back to the kernel meets Landlock, and one that
// Landlock does not govern, such as chmod or connect, is never handed back.
//
// The command's parent is a keeper, which has a package of its own.
//
// A process can have only one such supervisor. Where nacre is under another already, the keeper uses
// namespaces and read-only mounts instead, and the caller must take a snapshot.
package confine

import (
	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
)

// Journal is told of each change in the writable folders, as a [checkpoint.Journal] is.
type Journal interface {
	Record(do func() error, slow func(), changes ...checkpoint.Change) error
	Rename(do func() error, moves []checkpoint.Move) error
	Observe()
}

// insideVariable is set for a command that is confined.
const insideVariable = "NACRE_CONFINED"

// Rules says what one command may do. Its paths are absolute, and have their links followed.
type Rules struct {
	Places change.Places
	// Writable holds the folders that it may change. The first, which is the project, names its caches.
	Writable []string
	// Readable holds further files that it may read.
	Readable []string
	Network  bool
	// Environ is its environment, before the places of its temporary folder and caches are put in.
	Environ []string
	// Own is nacre's files and folders, and Folder the one among them that is for this package.
	Own    []string
	Folder string
	// HoldsSecret is asked about each line of a file of settings, such as ~/.npmrc, before the command gets it.
	HoldsSecret func(line string) bool
}

// Ability is what this machine gives.
type Ability struct {
	// Obstacle says why nothing can be confined, or is "".
	Obstacle string `json:"obstacle,omitzero"`
	// Supervised says that changes can be journalled and refusals reported.
	Supervised bool `json:"supervised"`
	// Namespaces says that a command can have a loopback of its own.
	Namespaces bool `json:"namespaces"`
	// LendsSockets says that the supervisor can connect a command's socket for it.
	LendsSockets bool `json:"lends_sockets"`
	Landlock     int  `json:"landlock"`
}

// Confines reports whether a command can be confined at all.
func (a Ability) Confines() bool { return a.Obstacle == "" }
