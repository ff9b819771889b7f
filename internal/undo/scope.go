package undo

import (
	"path/filepath"
	"slices"

	"nacre/internal/change"
)

// Scope is what a command can touch.
type Scope struct {
	// Targets are what the analysis knows. Changes to them are the command's own.
	Targets []change.Target
	// Watch lists folders to compare whole. A change found only there may be another program's.
	Watch []string
	// Shallow is Watch for only the entries of a folder, and for whatever is new among them.
	Shallow []string
}

// reach is a Scope with its links resolved, made quick to ask about a path.
type reach struct {
	Scope
	targetsAt map[string][]change.Target
	// above holds every folder on the way to a target.
	above    map[string]bool
	excluded []string
	home     string
}

func (s Store) reach(scope Scope) *reach {
	r := &reach{}
	resolved := map[string]string{}
	for _, target := range scope.Targets {
		parent, name := filepath.Split(filepath.Clean(target.Path))
		if resolved[parent] == "" {
			resolved[parent] = resolve(parent)
		}
		target.Path = filepath.Join(resolved[parent], name)
		r.Targets = append(r.Targets, target)
	}
	for _, path := range scope.Watch {
		r.Watch = append(r.Watch, resolve(path))
	}
	for _, path := range scope.Shallow {
		r.Shallow = append(r.Shallow, resolve(path))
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

// targeted reports whether any target covers path, and whether all that do promise not to write.
func (r *reach) targeted(path string) (covered, unlinked bool) {
	unlinked = true
	for at, below := path, ""; at != below && len(r.Targets) > 0; at, below = filepath.Dir(at), at {
		for _, target := range r.targetsAt[at] {
			if target.Tree || at == path {
				covered, unlinked = true, unlinked && target.Unlinked
			}
		}
	}
	return covered, covered && unlinked
}

func (r *reach) excludes(path string) bool {
	return slices.ContainsFunc(r.excluded, func(root string) bool { return change.Within(path, root) })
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
