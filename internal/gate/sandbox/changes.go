//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/change"
)

const maxChanges = 200_000

// version is what a path was before the command, or is after it. Nil means that there is nothing.
type version struct {
	unix.Stat_t
	path     string
	location string  // where it can be read
	origin   *origin // of what the command has renamed
}

func (v *version) is(kind uint32) bool { return v != nil && v.Mode&unix.S_IFMT == kind }

// isWhiteout reports whether v is the overlay's record of a deletion.
func (v *version) isWhiteout() bool { return v.is(unix.S_IFCHR) && v.Rdev == 0 }

// isOpaque reports whether v is a folder that has replaced the old one, rather than adding to it.
func (v *version) isOpaque() bool {
	var value [1]byte
	n, _ := unix.Lgetxattr(v.location, "user.overlay.opaque", value[:])
	return n == 1 && value[0] == 'y'
}

// comparison gathers the changes. It carries on past what it cannot read.
type comparison struct {
	ctx     context.Context
	dir     string // the working folder
	origins map[uint64]*origin
	homes   map[string]string // the path that each origin has in the end, unless it is gone
	changes []Change
	// The litter is compared last, so that it is what the limits on changes and diffs leave out.
	postponed []func()
	litter    string // what is being compared, if that is litter
	diffed    int    // bytes of diffs so far
	err       error  // the first
	doubt     string
}

// listChanges compares each layer with the folder beneath it. doubt is a reason to distrust the list, or "".
func listChanges(
	ctx context.Context, dir string, layers []*layer, origins map[uint64]*origin,
) (changes []Change, doubt string) {
	c := &comparison{ctx: ctx, dir: dir, origins: origins, homes: map[string]string{}}
	for _, l := range layers {
		root := c.look(l.path, l.upper)
		if len(origins) > 0 {
			c.findHomes(root)
		}
		c.compare(l, l.path, c.look(l.path, l.lower+l.relative(l.path)), root, false)
	}
	sources := len(c.changes)
	for _, compare := range c.postponed {
		compare()
	}
	byPath := func(a, b Change) int { return strings.Compare(a.Path, b.Path) }
	slices.SortStableFunc(c.changes[:sources], byPath)
	slices.SortStableFunc(c.changes[sources:], byPath)
	if c.err != nil {
		return c.changes, "not all of the changes could be listed: " + c.err.Error()
	}
	return c.changes, c.doubt
}

// findHomes notes where the origins are among after and all beneath it. Of several hard links, the one that
// has the old name comes first.
func (c *comparison) findHomes(after *version) {
	if after == nil || c.ctx.Err() != nil {
		return
	}
	if from := c.origins[after.Ino]; from != nil && (c.homes[from.path] == "" || after.path == from.path) {
		c.homes[from.path] = after.path
	}
	for _, name := range c.list(after) {
		c.findHomes(c.lookIn(after, name))
	}
}

// compare records how path and all beneath it differ. If replaced is set, a folder above was made
// anew, so that what is not in the upper folder is gone.
func (c *comparison) compare(l *layer, path string, before, after *version, replaced bool) {
	switch {
	case c.ctx.Err() != nil:
		c.err = cmp.Or(c.err, errors.New("it took too long"))
		return
	case len(c.changes) >= maxChanges:
		c.err = cmp.Or(c.err, fmt.Errorf("there are more than %d", maxChanges))
		return
	case after.isWhiteout():
		after = nil
	case after != nil:
		after.origin = c.origins[after.Ino]
	}
	if made := l.mirrored[path]; made != nil && before != nil {
		before.Stat_t = *made
	}
	isOrigin := after != nil && after.origin != nil && c.homes[after.origin.path] == path
	isRenamed := isOrigin && (before == nil || before.path != after.origin.path)
	hasLeft := before != nil && c.homes[before.path] != "" && c.homes[before.path] != path
	switch {
	case isRenamed:
		c.compare(l, path, before, nil, true) // what it has replaced
		before = c.look(after.origin.path, after.origin.location)
	case hasLeft && after == nil:
		return
	}
	replaced = replaced || !after.is(unix.S_IFDIR) || after.isOpaque() || isOrigin
	c.record(before, after, replaced && !isOrigin, isRenamed && before != nil)
	if hasLeft && !isRenamed {
		before = nil // what was in it is compared where it has gone
	}

	names := c.list(after)
	if replaced {
		names = append(names, c.list(before)...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		inner := filepath.Join(path, name)
		was, is := c.lookIn(before, name), c.lookIn(after, name)
		if !is.is(unix.S_IFDIR) && c.isProtected(was, before) {
			c.doubt = "the command removes or replaces another user's " + inner + ", which only the preview allows"
		}
		if c.litter != "" || !c.isLitter(inner, was.is(unix.S_IFDIR) || is.is(unix.S_IFDIR)) {
			c.compare(l, inner, was, is, replaced)
			continue
		}
		c.postponed = append(c.postponed, func() {
			c.litter = inner
			c.compare(l, inner, was, is, replaced)
		})
	}
}

// isProtected reports whether the sticky bit keeps the user from removing a file, as it does in /tmp. In the
// overlay the folder is the user's own.
func (c *comparison) isProtected(file, folder *version) bool {
	if file == nil || folder.Mode&unix.S_ISVTX == 0 {
		return false
	}
	user := uint32(os.Geteuid())
	real := c.look(folder.path, folder.location)
	return user != 0 && file.Uid != user && real != nil && real.Uid != user
}

func (c *comparison) isLitter(path string, isFolder bool) bool {
	if isFolder {
		endsIn := func(ending string) bool { return strings.HasSuffix(path, ending) }
		isToolsOwn := slices.ContainsFunc([]string{"/.git/objects", "/.npm", "/.cargo", "/go/telemetry"}, endsIn)
		isDerived := isToolsOwn || change.IsDerived(filepath.Base(path))
		return isDerived && !change.Within(c.dir, path)
	}
	return slices.Contains([]string{".o", ".d", ".a", ".so", ".class", ".pyc", ".tsbuildinfo"}, filepath.Ext(path))
}

func (c *comparison) record(before, after *version, replaced, isRenamed bool) {
	latest := cmp.Or(after, before)
	if latest == nil {
		return
	}
	path := latest.path
	found := Change{
		File: change.File{Path: path, Kind: change.Modified, Folder: latest.is(unix.S_IFDIR)}, Litter: c.litter,
	}
	if latest.is(unix.S_IFREG) {
		found.Size = latest.Size
	}
	if isRenamed {
		found.Kind, found.From = change.Renamed, before.path
	}
	var details []string
	newContent := true
	switch {
	case before == nil:
		found.Kind = change.Created
		details = nature(after)
	case after == nil:
		found.Kind = change.Deleted
		details = nature(before)
	default:
		var err error
		newContent, err = contentDiffers(c.ctx, before, after)
		c.note(path, err)
		details = differences(before, after, newContent, replaced)
		if details == nil && !newContent && !isRenamed {
			return
		}
		if newContent && isRenamed {
			details = append(details, "and modified")
		}
	}
	if newContent {
		var instead string
		name := change.Places{Dir: c.dir}.Relative(path)
		found.Diff, instead = diff(name, before, after, c.diffed+change.MaxDiff <= maxDiffs)
		if instead != "" {
			details = append(details, instead)
		}
		c.diffed += len(found.Diff)
	}
	found.Detail = strings.Join(details, ", ")
	c.changes = append(c.changes, found)
}

func (c *comparison) lookIn(parent *version, name string) *version {
	if !parent.is(unix.S_IFDIR) {
		return nil
	}
	return c.look(filepath.Join(parent.path, name), parent.location+"/"+name)
}

func (c *comparison) look(path, location string) *version {
	found := &version{path: path, location: location}
	err := unix.Lstat(location, &found.Stat_t)
	if err == nil {
		return found
	}
	if !errors.Is(err, unix.ENOENT) {
		c.note(path, err)
	}
	return nil
}

func (c *comparison) list(folder *version) (names []string) {
	if !folder.is(unix.S_IFDIR) {
		return nil
	}
	entries, err := os.ReadDir(folder.location)
	c.note(folder.path, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (c *comparison) note(path string, err error) {
	if cause, ok := errors.AsType[unix.Errno](err); ok {
		err = cause // without the location, which means nothing outside
	}
	if err != nil && c.err == nil {
		c.err = fmt.Errorf("%.200s: %w", path, err)
	}
}
