// Package sandbox tries a command on a throwaway overlay of the file system, cut off from the
// network, other processes, devices and the terminal, and reports what it would change.
//
// Run starts this program again as the first process of new namespaces, where Child takes over. That
// process builds the command's view of the files, starts it with no way back to privilege, watches
// it, and compares the overlays with the real folders once nothing else is left running.
package sandbox

import (
	"cmp"
	"errors"
	"time"

	"nacre/internal/base/problem"
	"nacre/internal/gate/change"
)

// Limits bounds a trial.
type Limits struct {
	Time         time.Duration
	Disk, Memory int64 // in bytes
	Processes    int
}

// Trial is a command to try.
type Trial struct {
	Argv []string // the program is looked up in Env's PATH
	Env  []string // the whole environment
	Dir  string
	// Writable names further folders whose changes should be seen. A path that is not a folder stands
	// for the nearest folder above it. All else is read-only, as is a folder that cannot be overlaid.
	Writable []string
	Limits   Limits

	hollows bool // rename files without copying them; see moves
}

// Report is how a trial went. Its text comes from the command, so it is not safe for a terminal.
type Report struct {
	Conclusive bool
	Reason     string // why it is not conclusive
	Status     int    // as a shell reports it, or -1 if it is not known
	Output     string // stdout and stderr together, with a marker in place of the middle if long
	// Changes is sorted by path, with the litter last and links in folder names resolved. If the trial is not
	// conclusive, it holds what had happened by the end.
	Changes []Change

	needsHollows bool // the trial was stopped, and must be run again with hollows set
}

// Change is one path that the command would leave different.
type Change struct {
	change.File
	From string // the old path, if it is renamed; what is in a renamed folder is listed only if it differs
	// Litter is the path itself or a folder above it, if that is of a kind that tools make, such as node_modules.
	Litter string
	Detail string // what a diff does not show, such as "mode 644 → 755", "link to x" or "binary"
	Diff   string // unified; its last line says so if it was cut
}

// childFlag is the first argument of the process that Run starts.
const childFlag = "--sandbox-child"

// Child does the work inside the sandbox, if Run started this process. A program that calls Run must
// pass Child its arguments before it does anything else, and exit with status if isChild is true.
func Child(args []string) (status int, isChild bool) {
	if len(args) != 1 || args[0] != childFlag {
		return 0, false
	}
	return serve()
}

// refusal says why the sandbox could not be built, in a form that can pass between processes.
type refusal struct{ cause, hint string }

func (r refusal) Error() string { return r.cause }

func (r refusal) forUser() error {
	const otherwise = "`nacre check` says what a command would do without running it"
	return problem.WithHint(errors.New(r.cause), cmp.Or(r.hint, otherwise))
}
