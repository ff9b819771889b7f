package checkpoint

import (
	"cmp"
	"path/filepath"
	"slices"

	"nacre/internal/gate/repo"
)

// gitLayout tells which of some differences are in the folder that git keeps a repository in.
type gitLayout struct {
	differences differences
	// folders holds, for each folder that has been asked about, the repository's folder that it is in, or "".
	folders map[string]string
}

func newGitLayout(all differences) gitLayout { return gitLayout{all, map[string]string{}} }

// locate returns the repository's folder that is or holds path, or "", and the name of path in there.
func (g gitLayout) locate(path string) (folder, name string) {
	folder = g.folderAt(parentOf(path))
	if d := g.differences.at(path); d != nil && !d.concernsFile() {
		folder = g.folderAt(path)
	}
	if folder == "" || folder == path {
		return folder, ""
	}
	return folder, filepath.ToSlash(path[len(folder)+1:])
}

// folderAt returns the nearest repository's folder at or above a folder, or "".
func (g gitLayout) folderAt(path string) string {
	found, known := g.folders[path]
	if known {
		return found
	}
	lacks := func(name string) bool { return !g.differences.has(join(path, name)) && !isThere(join(path, name)) }
	if !slices.ContainsFunc([]string{"HEAD", "objects", "refs"}, lacks) {
		found = path
	} else if parent := parentOf(path); parent != path {
		found = g.folderAt(parent)
	}
	g.folders[path] = found
	return found
}

// comesOrGoes reports whether the differences make, delete or move the whole of the repository in folder.
// It then is simply files, objects and all.
func (g gitLayout) comesOrGoes(folder string) bool {
	d := g.differences.at(folder)
	return d != nil && !d.staysFolder()
}

// stateOf returns the folder of the repository whose state is at any of paths.
func (g gitLayout) stateOf(paths ...string) (folder string, isState bool) {
	for _, path := range paths {
		if path == "" {
			continue
		}
		folder, name := g.locate(path)
		if folder != "" && (g.comesOrGoes(folder) || (name != "" && repo.RoleOf(name).IsState())) {
			return folder, true
		}
	}
	return "", false
}

func (all differences) withoutWhatIsLeftToGit() differences {
	return slices.DeleteFunc(slices.Clone(all), newGitLayout(all).isLeftToGit)
}

// isLeftToGit reports whether a difference is one that no undo takes back. An object is never removed,
// since later work may have come to need it, and git makes its caches again by itself.
func (g gitLayout) isLeftToGit(d *difference) bool {
	dir, name := g.locate(d.path)
	if name == "" || g.comesOrGoes(dir) {
		return false
	}
	switch repo.RoleOf(name) {
	case repo.Object:
		// Git moves an object's time whenever it would have written the same again.
		sameSize := d.before.kind == folder || d.before.size == d.after.size
		onlyTouched := d.before.kind == d.after.kind && sameSize && sameRights(d.before, d.after)
		return d.before.kind == absent || onlyTouched
	case repo.Cache:
		return true
	case repo.Setting: // deleting a branch writes the config again, even if it never named the branch
		isRewritten := name == "config" && d.before.storage == packed && d.replaced() && sameRights(d.before, d.after)
		return isRewritten && d.before.digest == cmp.Or(d.after.digest, digestFrom(openFile(d.path)))
	}
	return false
}

// isObject reports whether path is an object of a repository that stays, or a folder of them.
func (g gitLayout) isObject(path string) bool {
	folder, name := g.locate(path)
	return name != "" && !g.comesOrGoes(folder) && repo.RoleOf(name) == repo.Object
}

// isInternal reports whether path is git's own business, in a repository that stays.
func (g gitLayout) isInternal(path string) bool {
	folder, name := g.locate(path)
	return name != "" && !g.comesOrGoes(folder) && repo.RoleOf(name) != repo.Setting
}

// byRepository returns the differences in each repository's state, under the names that git has for them.
func (g gitLayout) byRepository() map[string]map[string]*difference {
	found := map[string]map[string]*difference{}
	for _, d := range g.differences {
		folder, isState := g.stateOf(d.path)
		if !isState {
			continue
		}
		if found[folder] == nil {
			found[folder] = map[string]*difference{}
		}
		if _, name := g.locate(d.path); d.concernsFile() && repo.RoleOf(name).IsState() {
			found[folder][name] = d
		}
	}
	return found
}
