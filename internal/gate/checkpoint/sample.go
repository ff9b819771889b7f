package checkpoint

import (
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/gate/change"
)

// Sample is a count of paths, with the first few. A folder that came or went counts as one, with all in it.
type Sample struct {
	Paths []string
	Count int
}

func (s *Sample) add(path string) {
	const mostListed = 5
	s.Count++
	if len(s.Paths) < mostListed {
		s.Paths = append(s.Paths, path)
	}
}

// Describe is, for example, "a, b and 12 more", or "" if there are none.
func (s Sample) Describe(places change.Places) string {
	var names []string
	for _, path := range s.Paths {
		names = append(names, places.Name(path))
	}
	if more := s.Count - len(names); more > 0 {
		names = append(names, amount.Number(more)+" more")
	}
	return amount.List(names, len(names))
}

// Samples is what a command changed, apart from git's own files. Renamed has the old names.
type Samples struct{ Modified, Created, Deleted, Renamed Sample }

// Describe is, for example, "modified a.go; created b.go and build", or "" if nothing changed.
func (s Samples) Describe(places change.Places) string {
	var parts []string
	describe := func(verb string, sample Sample) {
		if sample.Count > 0 {
			parts = append(parts, verb+" "+sample.Describe(places))
		}
	}
	describe("modified", s.Modified)
	describe("created", s.Created)
	describe("deleted", s.Deleted)
	describe("renamed", s.Renamed)
	return strings.Join(parts, "; ")
}

func (all differences) samples() (found Samples) {
	arrived, git := all.arrivals(), newGitLayout(all)
	for _, d := range all {
		parent := all.at(parentOf(d.path))
		goesWithParent := parent != nil && !parent.staysFolder()
		switch {
		case !d.isChange() || goesWithParent || git.isInternal(d.path):
		case d.movedTo != "":
			found.Renamed.add(d.path)
		case d.after.kind == absent:
			found.Deleted.add(d.path)
		case d.before.kind != absent:
			found.Modified.add(d.path)
		case arrived[d.path] == nil:
			found.Created.add(d.path)
		}
	}
	return found
}
