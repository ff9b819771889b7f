package repo

import (
	"slices"
	"strings"
)

// Role is what a file in a repository's folder is for.
type Role uint8

// The roles.
const (
	// Setting is the config, a hook or the like, which stands by itself.
	Setting Role = iota
	// Object never changes once it is written, and anything written later may come to need it.
	Object
	// Cache is what git works out from the objects, or a file that it has yet to finish.
	Cache
	// Ref is a ref, a HEAD, or a file that holds many refs.
	Ref
	IndexFile
	Reflog
	// Trace is what a command leaves for the user's convenience, such as ORIG_HEAD.
	Trace
	// Operation is the rest of the state, such as that of a rebase in progress.
	Operation
)

var settings = []string{"config", "description", "hooks", "info", "branches", "modules", "rr-cache"}

// RoleOf returns the role of a path in a repository's common folder, which is written with slashes.
func RoleOf(name string) Role {
	if rest, linked := strings.CutPrefix(name, "worktrees/"); linked {
		_, name, _ = strings.Cut(rest, "/")
	}
	first, rest, _ := strings.Cut(name, "/")
	switch {
	case strings.HasSuffix(name, ".lock"), first == "gc.pid", first == "gc.log":
		return Cache
	case first == "objects":
		return objectRole(rest)
	case first == "lfs", first == "annex":
		if strings.HasPrefix(rest, "objects") {
			return Object
		}
		return Setting
	case slices.Contains([]string{"HEAD", "refs", PackedRefs, "reftable"}, first):
		return Ref
	case name == "index":
		return IndexFile
	case first == "logs":
		return Reflog
	case slices.Contains([]string{"ORIG_HEAD", "FETCH_HEAD", "COMMIT_EDITMSG", "AUTO_MERGE"}, name):
		return Trace
	case slices.Contains(settings, first):
		return Setting
	}
	return Operation
}

func objectRole(name string) Role {
	if name == "info/alternates" {
		return Setting
	}
	isIndexOfOthers := strings.HasPrefix(name, "info/") || strings.Contains(name, "multi-pack-index")
	if isIndexOfOthers || strings.Contains(name, "tmp_") {
		return Cache
	}
	return Object
}

// IsState reports whether files of this role make sense only together with the others that are.
func (r Role) IsState() bool { return r >= Ref }
