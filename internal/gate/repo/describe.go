package repo

import (
	"path"
	"strings"

	"nacre/internal/base/amount"
)

// Change is a difference between two states, in words that the user knows from git.
type Change struct {
	Name string `json:"name"`
	// From and To are a short ID or a branch, or "" where the ref did not exist. Both are "" for a
	// change to something that is not a ref.
	From string `json:"from,omitzero"`
	To   string `json:"to,omitzero"`
	// Files counts those that differ between the two commits.
	Files int `json:"files,omitzero"`
	// Fetched marks a copy of another repository's ref.
	Fetched bool `json:"fetched,omitzero"`
}

// ChangeOf describes the difference at one name.
func ChangeOf(name string, from, to State) Change {
	described := Change{Name: ShortName(name), Fetched: IsFetched(name)}
	if RoleOf(name) == Ref {
		described.From = shortValue(from[name])
		described.To = shortValue(to[name])
	}
	return described
}

// ShortName returns a name from a State as the user would say it.
func ShortName(name string) string {
	if rest, linked := strings.CutPrefix(name, "worktrees/"); linked {
		tree, inner, _ := strings.Cut(rest, "/")
		return ShortName(inner) + " of the work tree " + tree
	}
	switch {
	case name == stashLog, name == stashRef:
		return "stash"
	case path.Dir(name) == "refs/tags":
		return "tag " + path.Base(name)
	}
	for _, prefix := range []string{"refs/heads/", "refs/remotes/"} {
		if short, found := strings.CutPrefix(name, prefix); found {
			return short
		}
	}
	return name
}

func shortValue(value string) string {
	const shortID = 7
	if branch, isSymbolic := strings.CutPrefix(value, symbolic); isSymbolic {
		return ShortName(branch)
	}
	return value[:min(len(value), shortID)]
}

// Reversed returns the change that takes c back.
func (c Change) Reversed() Change {
	c.From, c.To = c.To, c.From
	return c
}

// String is, for example, "main: 31b16e2 → 2da623a, 3 files".
func (c Change) String() string {
	switch {
	case c.From == "" && c.To == "":
		return c.Name + ": changed"
	case c.From == "":
		return c.Name + ": new, at " + c.To
	case c.To == "":
		return c.Name + ": deleted, was " + c.From
	case c.Files == 0:
		return c.Name + ": " + c.From + " → " + c.To
	}
	return c.Name + ": " + c.From + " → " + c.To + ", " + amount.Of(c.Files, "file")
}
