package risk

import (
	"io/fs"
	"os"
	"os/user"
	"path"
	"regexp"
	"strings"

	"nacre/internal/gate/change"
)

// disk reads the file system, and remembers what it has read.
type disk struct {
	nodes    map[string]node
	listings map[string][]entry
	reals    map[string]string // of folders
	globs    map[globKey]*regexp.Regexp
	// blank is set for the disk of another machine, on which nothing can be seen.
	blank bool
}

// node is what is at a path. A symbolic link is not followed.
type node struct {
	exists bool
	mode   fs.FileMode // only the type
	link   string
}

func newDisk() disk {
	return disk{
		nodes: map[string]node{}, listings: map[string][]entry{}, reals: map[string]string{},
		globs: map[globKey]*regexp.Regexp{},
	}
}

func (d *disk) stat(file string) node {
	found, seen := d.nodes[file]
	if !seen && !d.blank {
		if above, seen := d.nodes[file[:max(strings.LastIndexByte(file, '/'), 0)]]; seen && !above.exists {
			return node{}
		}
		if info, err := os.Lstat(file); err == nil {
			found = node{exists: true, mode: info.Mode().Type()}
		}
		if found.mode&fs.ModeSymlink != 0 {
			found.link, _ = os.Readlink(file)
		}
		d.nodes[file] = found
	}
	return found
}

// list returns the entries of a folder, or none if it cannot be read.
func (d *disk) list(folder string) []entry {
	entries, seen := d.listings[folder]
	if seen || d.blank {
		return entries
	}
	found, _ := os.ReadDir(folder)
	for _, file := range found {
		if entries = append(entries, entry{file.Name(), file.Type()}); file.Type()&fs.ModeSymlink == 0 {
			d.nodes[under(folder, file.Name())] = node{exists: true, mode: file.Type()}
		}
	}
	d.listings[folder] = entries
	return entries
}

func (d *disk) isFolder(file string) bool { return d.stat(d.real(file)).mode.IsDir() }

// real returns an absolute path with every link in it followed.
func (d *disk) real(file string) string { return d.resolve(file, true) }

// resolve follows the links that are there now. The files of one folder share the work for it.
func (d *disk) resolve(file string, lastToo bool) string {
	linkAt := func(at string) string { return d.stat(at).link }
	folder, name := path.Split(file)
	if name == "" || name == "." || name == ".." {
		return resolve(file, lastToo, linkAt)
	}
	real, seen := d.reals[folder]
	if !seen {
		real = strings.TrimSuffix(resolve(folder, true, linkAt), "/") + "/"
		d.reals[folder] = real
	}
	if joined := real + name; !lastToo || linkAt(joined) == "" {
		return joined
	}
	return resolve(file, lastToo, linkAt)
}

// resolve follows the links in an absolute path as the kernel does, whether or not the path exists.
// It stops at what only the command's own process could follow.
func resolve(file string, lastToo bool, linkAt func(string) string) string {
	const mostLinks = 40
	resolved := "/"
	for links := 0; file != ""; {
		element, rest, more := strings.Cut(file, "/")
		file = rest
		switch element {
		case "", ".":
			continue
		case "..":
			resolved = path.Dir(resolved)
			continue
		}
		next := strings.TrimSuffix(resolved, "/") + "/" + element
		if (more || lastToo) && links < mostLinks && !change.Within(next, "/proc") && !isStream(next) {
			if link := linkAt(next); link != "" {
				if links, file = links+1, link+"/"+file; link[0] == '/' {
					resolved = "/"
				}
				continue
			}
		}
		resolved = next
	}
	return resolved
}

// under returns file as seen from folder. It is not cleaned, since ".." after a link is not lexical.
func under(folder, file string) string {
	if strings.HasPrefix(file, "/") || strings.HasPrefix(file, anyText) {
		return file
	}
	return strings.TrimSuffix(folder, "/") + "/" + file
}

func homeOf(name string) string {
	if account, err := user.Lookup(name); err == nil {
		return account.HomeDir
	}
	return "/" + somePath
}

// searchable reports whether cd would be let into folder.
func searchable(folder string) bool {
	_, err := os.Lstat(folder + "/.")
	return err == nil
}
