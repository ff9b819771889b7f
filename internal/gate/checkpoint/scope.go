package checkpoint

import (
	"path/filepath"
	"slices"

	"nacre/internal/gate/change"
)

// Scope is what a command can touch.
type Scope struct {
	// Targets are what the analysis knows. Changes to them are the command's own.
	Targets []change.Target
	// Watch lists folders to compare whole. A change found only there may be another program's.
	Watch []string
	// Shallow is Watch for only the entries of a folder, and for whatever is new among them.
	Shallow []string
	// Spared lists folders of git's objects from which the command is known to lose nothing.
	Spared []string
	// SparesUntracked says that it is git, and changes no file that git does not track.
	SparesUntracked bool
	// Hurried says that the user is waiting at their own prompt. With SparesUntracked, it leaves out large
	// untracked files, and folders such as node_modules.
	Hurried bool
	// Ignored holds untracked paths that the command leaves alone. They are neither saved nor entered.
	Ignored map[string]bool
	// Escapes says that it also acts on another machine, or leaves a process running.
	Escapes bool
	// OnlyRenames promises that all the command does is to move each target to a place of its own.
	OnlyRenames bool
	// Unbounded says that it deletes paths which could be anywhere.
	Unbounded bool
}

// reach is a Scope with its links resolved, made quick to ask about a path.
type reach struct {
	Scope
	targetsAt map[string][]change.Target
	// above holds every folder on the way to a target.
	above    map[string]bool
	excluded []string
	home     string
	// shared is nil except for a journal, where it holds the paths that another program changed too.
	shared map[string]bool
	// forecast is, for a journal, what its command was expected to change.
	forecast *reach
}

func (r *reach) isJournal() bool { return r.shared != nil }

// reachOf returns the reach of a record that is running.
func (s Store) reachOf(h *header) *reach {
	r := (&reach{Scope: h.scope()}).indexed(s)
	if h.Journalled {
		r.shared = map[string]bool{}
	}
	return r
}

func (s Store) reach(scope Scope) *reach {
	r := &reach{Scope: scope}
	r.Targets, r.Watch = nil, nil
	r.Shallow, r.Spared = nil, nil
	spelt := spelling{}
	resolved := map[string]string{}
	resolveFolder := func(path string) string {
		if resolved[path] == "" {
			resolved[path] = spelt.ofAll(resolve(path))
		}
		return resolved[path]
	}
	for _, target := range scope.Targets {
		parent, name := filepath.Split(filepath.Clean(target.Path))
		target.Path = filepath.Join(resolveFolder(parent), name)
		r.Targets = append(r.Targets, target)
		// Under another spelling the command reaches the file that is there, and may give it that one.
		if _, err := lstat(target.Path); err == nil && spelt.of(target.Path) != target.Path {
			target.Path = spelt.of(target.Path)
			r.Targets = append(r.Targets, target)
		}
	}
	for _, path := range scope.Watch {
		r.Watch = append(r.Watch, resolveFolder(path))
	}
	for _, path := range scope.Shallow {
		r.Shallow = append(r.Shallow, resolveFolder(path))
	}
	for _, path := range scope.Spared {
		r.Spared = append(r.Spared, resolveFolder(path))
	}
	return r.indexed(s)
}

// indexed completes a reach whose Scope is resolved already.
func (r *reach) indexed(s Store) *reach {
	r.targetsAt, r.above = map[string][]change.Target{}, map[string]bool{}
	for _, target := range r.Targets {
		r.targetsAt[target.Path] = append(r.targetsAt[target.Path], target)
		for path := filepath.Dir(target.Path); !r.above[path]; path = filepath.Dir(path) {
			r.above[path] = true
		}
	}
	for _, path := range append([]string{s.Folder}, s.Exclude...) {
		if path != "" {
			r.excluded = append(r.excluded, resolve(path))
		}
	}
	if s.Home != "" {
		r.home = resolve(s.Home)
	}
	return r
}

// resolve follows the links in as much of path as exists.
func resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

// targeted reports whether any target covers path. If so, it returns one that stands for them all: it
// has the gravest of their fates, and is Unlinked only if each of them is.
func (r *reach) targeted(path string) (all change.Target, covered bool) {
	all.Unlinked = true
	for at, below := path, ""; at != below && len(r.Targets) > 0; at, below = parentOf(at), at {
		for _, target := range r.targetsAt[at] {
			if target.Tree || at == path {
				covered = true
				all.Fate = max(all.Fate, target.Fate)
				all.Unlinked = all.Unlinked && target.Unlinked
			}
		}
	}
	all.Unlinked = all.Unlinked && covered
	return all, covered
}

// isErrand reports whether a hurried command names all that it changes.
func (r *reach) isErrand() bool { return r.Hurried && len(r.Watch)+len(r.Shallow) == 0 }

// mayFillDisk is false of an errand that only deletes.
func (r *reach) mayFillDisk() bool {
	isKept := func(target change.Target) bool { return target.Fate != change.Removed }
	return !r.isErrand() || slices.ContainsFunc(r.Targets, isKept)
}

func (r *reach) excludes(path string) bool { return change.Within(path, r.excluded...) }

// spares reports whether path is a folder of objects that need not be saved.
func (r *reach) spares(path string) bool {
	if !slices.Contains(r.Spared, path) {
		return false
	}
	_, covered := r.targeted(path)
	return !covered && !r.above[path]
}

// tooWide reports whether path is the home folder, one above it, or the root.
func (r *reach) tooWide(path string) bool {
	return change.Within(r.home, path) || filepath.Dir(path) == path
}

func (r *reach) roots() []string {
	roots := slices.Concat(r.Watch, r.Shallow)
	for _, target := range r.Targets {
		roots = append(roots, target.Path)
	}
	return roots
}
