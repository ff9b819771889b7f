package report

import (
	"slices"
	"strings"

	"nacre/internal/gate/risk/hole"
)

// Loss narrows an Assessment to what the command is known to delete, overwrite or discard, beyond its
// Targets. What an unknown program merely might do is left out.
type Loss struct {
	// Folders and Shallow are the parts of Watch and Shallow in which it loses files that it does not name.
	Folders, Shallow []string
	// Emptied holds those of the folders in which it surely deletes files or discards work.
	Emptied []string
	// AnyTree is set if it deletes, with all beneath it, a path that could be anywhere.
	AnyTree bool
	// SparesIgnored is set if it is only git, and changes no file that git ignores.
	SparesIgnored bool
	// Wiped holds the paths whose content it makes unrecoverable on purpose, or the folders that they are in.
	Wiped []string
	// Appended holds the targets that it only adds to.
	Appended []string
}

func addOnce(list *[]string, path string) {
	if !slices.Contains(*list, path) {
		*list = append(*list, path)
	}
}

// Redirect records a redirection of output to file.
func (r *Report) Redirect(file string, appends bool) {
	defer r.Calling(Caller{isRedirection: true, Appends: appends})()
	r.Change(Writing, file)
}

// LosesIn records that the command overwrites files in folder that it does not name, or with deletes
// that it surely deletes some.
func (r *Report) LosesIn(folder string, deletes bool) {
	for _, place := range r.Locate(folder) {
		if hole.Known(place) {
			r.losesIn(r.World.Real(place), deletes)
		} else {
			r.losesIn(r.World.Dir, deletes)
		}
	}
}

func (r *Report) losesIn(folder string, deletes bool) {
	addOnce(&r.found.Loss.Folders, folder)
	if deletes {
		addOnce(&r.found.Loss.Emptied, folder)
	}
}

// noteLoss takes what a verdict on the command in hand says of loss.
func (r *Report) noteLoss(verdict string) {
	switch {
	case r.caller.NamesFolders:
	case verdict == "destroys" && !r.caller.Wipes: // seen in text that could not be followed
		r.noteWiped(r.Here("."))
	case verdict == "discards", verdict == "repository" && r.caller.MayDiscard:
		r.LosesIn(".", verdict == "discards")
		r.losesInRepository = true
	case verdict == "deletes", verdict == "overwrites", verdict == "edits":
		r.LosesIn(".", false) // some of these are guesses from a word alone
	}
}

func (r *Report) noteWiped(file string) {
	if at := hole.Index(file, hole.All); at >= 0 {
		file = file[:max(strings.LastIndexByte(file[:at], '/'), 0)] + "/"
	}
	addOnce(&r.found.Loss.Wiped, r.World.Real(file))
}

// mayLose reports whether an effect on a path that is not known counts as a loss. A redirection to one
// is nearly always to a new file, named after the date say.
func (e effect) mayLose() bool {
	return !e.isRedirection && !e.appends && e.Access != Altering && e.Access != MakingFolder
}

func (r *Report) onlyAppended() (paths []string) {
	changedOtherwise := map[string]bool{}
	for _, e := range r.settled {
		changedOtherwise[e.path] = changedOtherwise[e.path] || !e.appends
	}
	for _, e := range r.settled {
		if !changedOtherwise[e.path] {
			addOnce(&paths, e.path)
		}
	}
	return paths
}
