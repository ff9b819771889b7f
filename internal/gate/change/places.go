package change

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/base/amount"
)

// Within reports whether the clean path file is one of folders, or is beneath one.
func Within(file string, folders ...string) bool {
	for _, folder := range folders {
		rest, found := strings.CutPrefix(file, folder)
		if !found || folder == "" {
			continue
		}
		if rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1]) {
			return true
		}
	}
	return false
}

// NearestFolder returns dir if it exists, or else the nearest folder above it that does.
func NearestFolder(dir string) string {
	for {
		parent := filepath.Dir(dir)
		if _, err := os.Stat(dir); err == nil || parent == dir {
			return dir
		}
		dir = parent
	}
}

// Places is where the user is, by which paths are named. Its folders have their links followed.
type Places struct{ Dir, Home string }

// PlacesAt returns the Places for a working folder and a home folder, which may be "".
func PlacesAt(dir, home string) Places {
	real := func(folder string) string {
		if followed, err := filepath.EvalSymlinks(folder); err == nil && folder != "" {
			return followed
		}
		return folder
	}
	return Places{real(dir), real(home)}
}

// Relative returns an absolute path as seen from the working folder, if it is in there.
func (p Places) Relative(file string) string {
	if relative, err := filepath.Rel(p.Dir, file); err == nil && Within(file, p.Dir) && filepath.Dir(p.Dir) != p.Dir {
		return relative
	}
	return file
}

// Name returns an absolute path as the user would say it.
func (p Places) Name(file string) string {
	switch relative := p.Relative(file); {
	case file == p.Dir:
		return "this folder"
	case relative == file && Within(file, p.Home) && filepath.Dir(p.Home) != p.Home:
		return "~" + file[len(p.Home):]
	default:
		return relative
	}
}

// NameFolders lists those of folders that are not beneath another of them.
func (p Places) NameFolders(folders []string) string {
	var names []string
	for _, folder := range folders {
		encloses := func(other string) bool { return other != folder && Within(folder, other) }
		if !slices.ContainsFunc(folders, encloses) {
			names = append(names, p.Name(folder))
		}
	}
	return amount.List(names, 3)
}
