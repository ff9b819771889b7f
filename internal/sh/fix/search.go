package fix

import (
	"path"
	"path/filepath"
	"strings"
)

// withExtension returns the only file that is typed with an extension added, or "".
func (w *world) withExtension(typed string) string {
	folder, leaf := path.Split(typed)
	name := only(w.entries(folder), func(name string) bool { return strings.HasPrefix(name, leaf+".") })
	hasOwn := path.Ext(leaf) != "" && path.Ext(leaf) != ".tar" // app.log.1 is another file than app.log
	if name == "" || leaf == "" || hasOwn || w.isFolder(folder+name) || among("leftovers", path.Ext(name)) {
		return ""
	}
	return folder + name
}

// elsewhere returns the only place nearby that has a file of the name, or "": a few folders down from where it was
// expected, or further up in the repository. It gives up in a tree too large to be sure of.
func (w *world) elsewhere(typed string, wantFolder bool) string {
	const deepest, mostFolders = 3, 200
	typed = path.Clean(typed)
	start, rest := path.Split(typed)
	if !w.isFolder(start) {
		start, rest = "", typed
	}
	if !filepath.IsLocal(typed) || w.Dir == w.Home || w.Dir == filepath.Dir(w.Dir) {
		return ""
	}
	var places []string
	folders := []string{start}
	for i := 0; i < len(folders); i++ {
		if i == mostFolders {
			return ""
		}
		places = append(places, folders[i]+rest)
		if strings.Count(folders[i][len(start):], "/") < deepest {
			folders = append(folders, w.subfolders(folders[i])...)
		}
	}
	for up := ""; len(up) < deepest*len("../") && w.missing(up+".git") && w.repository().exists(); {
		up += "../"
		places = append(places, up+typed)
	}
	found := only(places, func(place string) bool { return w.stat(place) != nil && (!wantFolder || w.isFolder(place)) })
	if strings.HasPrefix(found, "-") {
		return ""
	}
	return found
}

// subfolders returns the folders in folder, each ending in a slash, but for hidden and generated ones.
func (w *world) subfolders(folder string) (found []string) {
	for _, entry := range w.list(folder) {
		if name := entry.Name(); entry.IsDir() && name[0] != '.' && !among("generated", name) {
			found = append(found, folder+name+"/")
		}
	}
	return found
}
