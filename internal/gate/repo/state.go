package repo

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// State is what a repository's refs, HEADs and indexes mean, however they are stored. It maps a name
// such as "HEAD" or "refs/heads/main" to an ID in hexadecimal or to "ref: NAME", and the other names,
// such as "index", to a digest.
type State map[string]string

const (
	stashRef = "refs/stash"
	// stashLog holds every stash but the latest.
	stashLog = "logs/" + stashRef
	symbolic = "ref: "
)

// ReadState returns the state in a repository's common folder. Where instead has a file's name, its
// content is used in place of the file's, and nil stands for no file.
func ReadState(common string, instead map[string][]byte) State {
	read := func(name string) []byte {
		data, replaced := instead[name]
		if !replaced {
			data, _ = readFile(filepath.Join(common, name)) // what cannot be read holds nothing
		}
		return data
	}
	state, idSize := parsePacked(read(PackedRefs)), IDSize(common)
	var stacks []string
	for _, name := range slices.Concat(stateFiles(common), slices.Collect(maps.Keys(instead))) {
		role := RoleOf(name)
		// Beside tables, refs/heads is a file that keeps older versions of git away.
		isRef := role == Ref && name != PackedRefs && !IsTable(name) && !strings.HasSuffix(name, "refs/heads")
		digested := name == stashLog
		if prefix, isList := strings.CutSuffix(name, tableList); isList && IsTable(name) {
			stacks = append(stacks, prefix)
		}
		if !isRef && !digested && role != IndexFile {
			continue
		}
		switch data := read(name); {
		case data == nil:
		case isRef:
			state[name] = strings.TrimSpace(string(data))
		case digested:
			state[name] = fmt.Sprintf("%.16x", sha256.Sum256(data))
		default:
			index, err := parseIndex(string(data), idSize)
			if err != nil {
				index.shared = string(data)
			}
			if len(index.Entries) > 0 || index.shared != "" { // an empty one means the same as none
				state[name] = index.digest()
			}
		}
	}
	for _, prefix := range stacks { // last, since beside tables the file HEAD is only a stand-in
		state.readTables(prefix, read, idSize)
	}
	return state
}

// stateFiles returns the names of the files that may be part of the State.
func stateFiles(common string) []string {
	names := []string{"HEAD", "index", stashLog, tableList}
	for _, folder := range []string{"refs", "worktrees"} {
		_ = fs.WalkDir(os.DirFS(common), folder, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				names = append(names, name)
			}
			return nil
		})
	}
	return names
}

// Differing returns the names whose values are not the same in both states, the HEADs and branches first.
func (s State) Differing(other State) []string {
	both := maps.Clone(s)
	maps.Copy(both, other)
	maps.DeleteFunc(both, func(name, _ string) bool { return s[name] == other[name] })
	names := slices.Sorted(maps.Keys(both))
	slices.SortStableFunc(names, func(a, b string) int { return importance(a) - importance(b) })
	return names
}

func importance(name string) int {
	switch {
	case strings.HasPrefix(name, "refs/heads/"):
		return 0
	case path.Base(name) == "HEAD" && !IsFetched(name):
		return 1
	case RoleOf(name) == Ref:
		return 2
	}
	return 3
}

// IsFetched reports whether a ref is a copy of another repository's, which editors update unasked.
func IsFetched(name string) bool {
	return strings.HasPrefix(name, "refs/remotes/") || strings.HasPrefix(name, "refs/prefetch/")
}

// Tips returns the objects that the refs point to.
func (s State) Tips(idSize int) []ID {
	var tips []ID
	for _, value := range s {
		if id, ok := parseID(value, idSize); ok {
			tips = append(tips, id)
		}
	}
	return tips
}

// Commit returns the ID that a ref leads to in hexadecimal, or "".
func (s State) Commit(name string) string {
	value := s[name]
	if branch, isSymbolic := strings.CutPrefix(value, symbolic); isSymbolic {
		value = s[branch]
	}
	if RoleOf(name) != Ref || len(value) < 40 {
		return ""
	}
	return value
}
