package world

import (
	"io"
	"io/fs"
	"os"
	"os/user"
	"path"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"nacre/internal/gate/change"
	"nacre/internal/gate/repo"
	"nacre/internal/gate/risk/hole"
)

// disk reads the file system, and remembers what it has read.
type disk struct {
	nodes    map[string]Node
	listings map[string][]Entry
	reals    map[string]string // of folders
	globs    map[globKey]*regexp.Regexp
	gitRuns  map[string]bool // by folder
	// Blank is set for the disk of another machine, on which nothing can be seen.
	Blank bool
}

// Node is what is at a path. A symbolic link is not followed.
type Node struct {
	Exists bool
	Mode   fs.FileMode // only the type
	Link   string
}

func newDisk() disk {
	return disk{
		nodes: map[string]Node{}, listings: map[string][]Entry{}, reals: map[string]string{},
		globs: map[globKey]*regexp.Regexp{}, gitRuns: map[string]bool{},
	}
}

func (d *disk) Stat(file string) Node {
	found, seen := d.nodes[file]
	if !seen && !d.Blank {
		if above, seen := d.nodes[file[:max(strings.LastIndexByte(file, '/'), 0)]]; seen && !above.Exists {
			return Node{}
		}
		if info, err := os.Lstat(file); err == nil {
			found = Node{Exists: true, Mode: info.Mode().Type()}
		}
		if found.Mode&fs.ModeSymlink != 0 {
			found.Link, _ = os.Readlink(file)
		}
		d.nodes[file] = found
	}
	return found
}

// GitMayRunPrograms reports whether the repository at folder names programs that even `git status` would run.
func (d *disk) GitMayRunPrograms(folder string) bool {
	may, seen := d.gitRuns[folder]
	if !seen && !d.Blank {
		may = repo.MayRunPrograms(folder)
		d.gitRuns[folder] = may
	}
	return may
}

// List returns the entries of a folder, or none if it cannot be read.
func (d *disk) List(folder string) []Entry {
	entries, seen := d.listings[folder]
	if seen || d.Blank {
		return entries
	}
	found, _ := os.ReadDir(folder)
	for _, file := range found {
		entries = append(entries, Entry{file.Name(), file.Type()})
		if file.Type()&fs.ModeSymlink == 0 {
			d.nodes[Under(folder, file.Name())] = Node{Exists: true, Mode: file.Type()}
		}
	}
	d.listings[folder] = entries
	return entries
}

func (d *disk) IsFolder(file string) bool { return d.Stat(d.Real(file)).Mode.IsDir() }

// Real returns an absolute path with every link in it followed.
func (d *disk) Real(file string) string { return d.Resolve(file, true) }

// Resolve follows the links that are there now. The files of one folder share the work for it.
func (d *disk) Resolve(file string, lastToo bool) string {
	linkAt := func(at string) string { return d.Stat(at).Link }
	folder, name := path.Split(file)
	if name == "" || name == "." || name == ".." {
		return Resolve(file, lastToo, linkAt)
	}
	real, seen := d.reals[folder]
	if !seen {
		real = strings.TrimSuffix(Resolve(folder, true, linkAt), "/") + "/"
		d.reals[folder] = real
	}
	if joined := real + name; !lastToo || linkAt(joined) == "" {
		return joined
	}
	return Resolve(file, lastToo, linkAt)
}

// Resolve follows the links in an absolute path as the kernel does, whether or not the path exists.
// It stops at what only the command's own process could follow.
func Resolve(file string, lastToo bool, linkAt func(string) string) string {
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
		if (more || lastToo) && links < mostLinks && !change.Within(next, "/proc") && !IsStream(next) {
			if link := linkAt(next); link != "" {
				links, file = links+1, link+"/"+file
				if link[0] == '/' {
					resolved = "/"
				}
				continue
			}
		}
		resolved = next
	}
	return resolved
}

// Under returns file as seen from folder. It is not cleaned, since ".." after a link is not lexical.
func Under(folder, file string) string {
	if strings.HasPrefix(file, "/") || strings.HasPrefix(file, hole.AnyText) {
		return file
	}
	return strings.TrimSuffix(folder, "/") + "/" + file
}

// HomeOf returns a user's home folder, which is a hole if there is no such user.
func HomeOf(name string) string {
	if account, err := user.Lookup(name); err == nil {
		return account.HomeDir
	}
	return "/" + hole.SomePath
}

// Searchable reports whether cd would be let into folder.
func Searchable(folder string) bool {
	_, err := os.Lstat(folder + "/.")
	return err == nil
}

type globKey struct {
	glob string
	mode pattern.Mode
}

// Match reports whether text matches a shell pattern, in which a star may stand for slashes too. A
// pattern that cannot be read matches everything.
func (d *disk) Match(glob, text string, mode pattern.Mode) bool {
	if !strings.Contains(glob, "[") && !strings.Contains(text, "/") {
		if mode == pattern.NoGlobCase {
			glob = strings.ToLower(glob)
			text = strings.ToLower(text)
		}
		matched, err := path.Match(glob, text)
		return matched || err != nil
	}
	key := globKey{glob, mode}
	compiled, seen := d.globs[key]
	if !seen {
		if expression, err := pattern.Regexp(glob, mode|pattern.EntireString); err == nil {
			compiled, _ = regexp.Compile(expression)
		}
		d.globs[key] = compiled
	}
	return compiled == nil || compiled.MatchString(text)
}

// Text returns the start of a regular file, or "".
func (d *disk) Text(file string) string {
	const most = 1 << 20
	if found := d.Stat(d.Real(file)); !found.Exists || !found.Mode.IsRegular() {
		return ""
	}
	opened, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer func() { _ = opened.Close() }()
	data, _ := io.ReadAll(io.LimitReader(opened, most)) // what was read is all that the program could read too
	return string(data)
}

// Entry is a name in a folder.
type Entry struct {
	Name string
	Kind fs.FileMode
}
