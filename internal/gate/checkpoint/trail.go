package checkpoint

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// lookDirect is look that follows no link at all. If something above path is not a real folder, path
// is absent and obstacle names the topmost such thing.
func lookDirect(path string) (n node, obstacle string, err error) { return (&trail{}).look(path) }

// trail is lookDirect for many paths, while no folder is being moved or replaced.
type trail struct {
	// direct holds the folders that are known to be reached by no link.
	direct map[string]bool
	// spelling, if it is set, makes a path absent unless it is spelt as the disk spells it.
	spelling spelling
}

// readingTrail returns one for a pass that writes nothing, which can therefore mind the spelling.
func readingTrail() *trail { return &trail{spelling: spelling{}} }

func (t *trail) look(path string) (n node, obstacle string, err error) {
	obstacle, err = t.obstacleAbove(path)
	if err != nil || obstacle != "" {
		return node{path: path}, obstacle, err
	}
	n, err = t.spelling.look(path)
	return n, "", err
}

func (t *trail) obstacleAbove(path string) (string, error) {
	parent := parentOf(path)
	if parent == path || t.direct[parent] {
		return "", nil
	}
	if obstacle, err := t.obstacleAbove(parent); err != nil || obstacle != "" {
		return obstacle, err
	}
	above, err := lstat(parent)
	if err != nil && !isMissing(err) {
		return "", err
	}
	if above.kind != folder || t.spelling.of(parent) != parent {
		return parent, nil
	}
	if t.direct == nil {
		t.direct = map[string]bool{}
	}
	t.direct[parent] = true
	return "", nil
}

// spelling finds the names that files really have on a disk that ignores case, where img.jpg also
// opens IMG.JPG. It holds the names in each folder that it has had to list, and nil for a folder that
// minds case. A nil spelling takes every name as it is.
type spelling map[string]map[string]string

// look is the package's look, but finds nothing at a path that is spelt otherwise on the disk.
func (s spelling) look(path string) (node, error) {
	n, err := look(path)
	if n.kind != absent && s.of(path) != path {
		return node{path: path}, nil
	}
	return n, err
}

// of returns path, which exists, with its last element as the disk spells it.
func (s spelling) of(path string) string {
	if s == nil {
		return path
	}
	parent, name := parentOf(path), filepath.Base(path)
	names, seen := s[parent]
	if !seen {
		other := strings.Map(otherCase, name)
		if other == name {
			return path
		}
		if _, err := lstat(join(parent, other)); err == nil {
			names = namesIn(parent)
		}
		s[parent] = names
	}
	if real := names[strings.ToLower(name)]; real != "" && names[name] != name {
		return join(parent, real)
	}
	return path
}

// ofAll is of for every element of path that exists.
func (s spelling) ofAll(path string) string {
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	path = join(s.ofAll(parent), filepath.Base(path))
	if _, err := lstat(path); err != nil {
		return path
	}
	return s.of(path)
}

// isPhantom reports whether n is not in its folder under any spelling. On a disk that ignores case, the
// kernel may remember for a moment a name that was removed under another.
func isPhantom(n *node) bool {
	parent := parentOf(n.path)
	entries, err := os.ReadDir(parent)
	return err == nil && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		path := join(parent, entry.Name())
		// The same letters can be encoded in several ways, which such a disk may take as one too.
		return strings.EqualFold(norm.NFC.String(path), norm.NFC.String(n.path))
	})
}

func otherCase(r rune) rune {
	if unicode.IsUpper(r) {
		return unicode.ToLower(r)
	}
	return unicode.ToUpper(r)
}

// namesIn maps each name in a folder to itself, and so does its lower case unless that is a name too.
func namesIn(folder string) map[string]string {
	entries, _ := os.ReadDir(folder) // where it cannot be listed, names are taken as they are
	names := make(map[string]string, 2*len(entries))
	for _, entry := range entries {
		names[strings.ToLower(entry.Name())] = entry.Name()
	}
	for _, entry := range entries {
		names[entry.Name()] = entry.Name()
	}
	return names
}
