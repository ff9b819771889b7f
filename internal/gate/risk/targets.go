package risk

import (
	"path"
	"slices"

	"nacre/internal/gate/change"
)

// protection is what undo needs to know beyond the paths.
type protection struct {
	// caller is the program whose effects are being recorded.
	caller string
	// mindsLinks is set if the command would behave otherwise if a file had one more name.
	mindsLinks bool
	// mayPrune is set if it may delete git's objects.
	mayPrune bool
	// inTameGit is set during a git command that deletes no object which anything needs.
	inTameGit bool
}

// calling notes the program that c calls, until leave is called.
func (w *walker) calling(c *call) (leave func()) {
	outer, outerTame := w.caller, w.inTameGit
	w.caller = c.name
	w.inTameGit = isTameGit(c.name)
	// Compressors refuse a file with other names.
	compresses := slices.Contains([]string{"gzip", "gunzip", "pigz", "bzip2", "bunzip2", "xz", "unxz", "lzma"}, c.name)
	counts := c.name == "stat" || slices.Contains(c.args, "-links")
	w.mindsLinks = w.mindsLinks || counts || (compresses && len(c.operands) > 0)
	return func() { w.caller, w.inTameGit = outer, outerTame }
}

// onlyUnlinks reports whether the program in hand does no more to a file that it deletes or moves.
func (w *walker) onlyUnlinks() bool {
	return slices.Contains([]string{"rm", "grm", "rmdir", "unlink", "mv", "gmv", "find", "gfind"}, w.caller)
}

// targets returns the known changes as undo wants them.
func (w *walker) targets() []change.Target {
	written, aboveWritten := map[string]bool{}, map[string]bool{}
	for _, e := range w.settled {
		if e.access == writes || e.access == alters {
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
	for _, e := range w.settled {
		target := change.Target{Path: e.path, Tree: e.tree}
		switch e.access {
		case removes:
			target.Fate = change.Removed
			target.Unlinked = !e.blind && !w.vague && !overlapsWrite(e.path)
		case movesAway: // what is moved can be written to under its new name
			target.Fate = change.MovedAway
			target.Unlinked = len(w.Watch) == 0 && len(written) == 0
		}
		target.Unlinked = target.Unlinked && e.onlyUnlinks && !w.mindsLinks
		at, repeated := index[e.path]
		if !repeated {
			index[e.path] = len(targets)
			targets = append(targets, target)
			continue
		}
		earlier := &targets[at]
		earlier.Tree = earlier.Tree || e.tree
		earlier.Fate = max(earlier.Fate, target.Fate)
		earlier.Unlinked = earlier.Unlinked && (target.Unlinked || e.access == makesFolder)
	}
	return targets
}

// onlyRenames reports whether the command does nothing but move each thing to a place of its own, where
// nothing is now.
func (w *walker) onlyRenames() bool {
	sources, places := map[string]bool{}, map[string]bool{}
	for _, e := range w.settled {
		switch {
		case e.access == movesAway && e.onlyUnlinks:
			sources[e.path] = true
		case e.access == receives && !w.world.stat(e.path).exists:
			places[e.path] = true
		default:
			return false
		}
	}
	isSure := w.Level != Unknown && !w.vague && !w.approximate && len(w.Watch) == 0
	return isSure && len(sources) > 0 && len(sources) == len(places)
}

// deletesAnywhere reports whether the command deletes a path of which not even the start is known.
func (w *walker) deletesAnywhere() bool {
	return slices.ContainsFunc(w.effects, func(e effect) bool { return e.access == removes && holeAt(e.path, anyText) == 0 })
}

// prepareUndo fills in what a checkpoint has to cover.
func (w *walker) prepareUndo() {
	w.Targets = w.targets()
	w.OnlyRenames = w.onlyRenames()
	w.Unbounded = w.deletesAnywhere()
	if w.mayPrune {
		w.Spared = nil
	}
}
