package report

import (
	"path"
	"slices"

	"nacre/internal/gate/change"
	"nacre/internal/gate/repo"
	"nacre/internal/gate/risk/hole"
)

// protection is what undo needs to know beyond the paths.
type protection struct {
	// Caller is the program whose effects are being recorded.
	caller Caller
	// mayPrune is set if it may delete git's objects.
	mayPrune bool
	// touchesUntracked is set if some git command in it changes files that git does not track.
	touchesUntracked, touchesIgnored bool
	// losesInRepository is set if some git command in it may discard work.
	losesInRepository bool
}

// Caller is what undo needs to know of a program.
type Caller struct {
	// OnlyUnlinks is set if it never opens a file that it deletes or moves.
	OnlyUnlinks bool
	// SparesObjects is set for a git command that deletes no object which anything needs.
	SparesObjects bool
	// TouchesUntracked is set for a git command that may change files which git does not track.
	TouchesUntracked bool
	// TouchesIgnored is set if those may include the files that git ignores.
	TouchesIgnored bool
	// MayDiscard is set for a git command that may replace what is in the work tree or the index.
	MayDiscard bool
	// NamesFolders is set if its handler says in which folders it loses files.
	NamesFolders bool
	// Wipes is set if its purpose is that nothing can bring the files back.
	Wipes bool
	// Appends is set if it only adds to the files that it writes.
	Appends bool

	isRedirection bool
}

// Calling attributes effects to program, until leave is called.
func (r *Report) Calling(program Caller) (leave func()) {
	outer := r.caller
	r.caller = program
	r.touchesUntracked = r.touchesUntracked || program.TouchesUntracked
	r.touchesIgnored = r.touchesIgnored || program.TouchesIgnored
	return func() { r.caller = outer }
}

// WatchRepository has undo compare the whole of a repository, which may begin above the working folder.
func (r *Report) WatchRepository(found repo.Repository) {
	mayPrune := r.mayPrune
	r.watch(found.WorkTree)
	if !change.Within(found.Common, found.WorkTree) { // in a linked work tree or a submodule
		r.watch(found.Common)
	}
	r.found.Spared = append(r.found.Spared, found.Objects())
	r.mayPrune = mayPrune
	if r.losesInRepository {
		r.losesIn(found.WorkTree, slices.ContainsFunc(r.found.Loss.Emptied, func(folder string) bool {
			return change.Within(folder, found.WorkTree)
		}))
		if !change.Within(found.Common, found.WorkTree) {
			r.losesIn(found.Common, false)
		}
	}
}

// targets returns the known changes as undo wants them.
func (r *Report) targets() []change.Target {
	written := map[string]bool{}
	aboveWritten := map[string]bool{}
	for _, e := range r.settled {
		mayWipe := e.Access == Removing && !e.onlyUnlinks
		if e.Access == Writing || e.Access == Altering || mayWipe {
			written[e.path] = true
			for folder := e.path; len(folder) > 1; folder = path.Dir(folder) {
				aboveWritten[folder] = true
			}
		}
	}
	overlapsWrite := func(file string) bool {
		for folder := file; len(folder) > 1; folder = path.Dir(folder) {
			if written[folder] {
				return true
			}
		}
		return aboveWritten[file]
	}

	var targets []change.Target
	index := map[string]int{}
	for _, e := range r.settled {
		target := change.Target{Path: e.path, Tree: e.tree}
		switch e.Access {
		case Removing:
			target.Fate = change.Removed
			target.Unlinked = !e.blind && !r.vague && !overlapsWrite(e.path)
		case MovingAway: // what is moved can be written to under its new name
			target.Fate = change.MovedAway
			if !e.onlyUnlinks && !e.tree { // a compressor deletes the file, having written another
				target.Fate = change.Removed
			}
			target.Unlinked = len(r.found.Watch) == 0 && len(written) == 0
		}
		target.Unlinked = target.Unlinked && e.onlyUnlinks && !r.MindsLinks
		at, repeated := index[e.path]
		if !repeated {
			index[e.path] = len(targets)
			targets = append(targets, target)
			continue
		}
		earlier := &targets[at]
		earlier.Tree = earlier.Tree || e.tree
		earlier.Fate = max(earlier.Fate, target.Fate)
		earlier.Unlinked = earlier.Unlinked && (target.Unlinked || e.Access == MakingFolder)
	}
	return targets
}

// onlyRenames reports whether the command does nothing but move each thing to a place of its own, where
// nothing is now.
func (r *Report) onlyRenames() bool {
	sources := map[string]bool{}
	places := map[string]bool{}
	for _, e := range r.settled {
		switch {
		case e.Access == MovingAway && e.onlyUnlinks:
			sources[e.path] = true
		case e.Access == Receiving && !r.World.Stat(e.path).Exists:
			places[e.path] = true
		default:
			return false
		}
	}
	isSure := r.found.Level != Unknown && !r.vague && !r.Approximate && len(r.found.Watch) == 0
	return isSure && len(sources) > 0 && len(sources) == len(places)
}

// deletesAnywhere reports whether the effect is to delete a path of which not even the start is known.
func (e effect) deletesAnywhere() bool {
	return e.Access == Removing && hole.Index(e.path, hole.AnyText) == 0
}

// prepareUndo fills in what a checkpoint has to cover.
func (r *Report) prepareUndo() {
	r.found.Targets = r.targets()
	r.found.OnlyRenames = r.onlyRenames()
	r.found.Unbounded = slices.ContainsFunc(r.effects, effect.deletesAnywhere)
	r.found.Loss.AnyTree = slices.ContainsFunc(r.effects, func(e effect) bool { return e.tree && e.deletesAnywhere() })
	r.found.Loss.Appended = r.onlyAppended()
	r.found.Spared = slices.DeleteFunc(r.found.Spared, r.mayLoseObjects)
	r.found.SparesUntracked = len(r.found.Spared) > 0 && !r.touchesUntracked
	r.found.Loss.SparesIgnored = len(r.found.Spared) > 0 && !r.touchesIgnored
}

// mayLoseObjects reports whether the command may delete or change what is in a folder of git's objects.
func (r *Report) mayLoseObjects(folder string) bool {
	return r.mayPrune || slices.ContainsFunc(r.settled, func(e effect) bool {
		return change.Within(e.path, folder) || (e.tree && change.Within(folder, e.path))
	})
}
