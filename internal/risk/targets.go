package risk

import (
	"path"

	"nacre/internal/change"
)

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
		// What is moved can be written to under its new name.
		unlinked := e.access == removes && !e.blind && !w.vague && !overlapsWrite(e.path) ||
			e.access == movesAway && len(w.Watch) == 0 && len(written) == 0
		if at, repeated := index[e.path]; repeated {
			targets[at].Tree, targets[at].Unlinked = targets[at].Tree || e.tree, targets[at].Unlinked && (unlinked || e.access == makesFolder)
			continue
		}
		index[e.path], targets = len(targets), append(targets, change.Target{Path: e.path, Tree: e.tree, Unlinked: unlinked})
	}
	return targets
}
