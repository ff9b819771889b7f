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
	location string // where it can be read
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
	changes []Change
	diffed  int   // bytes of diffs so far
	err     error // the first
}

// listChanges compares each layer with the folder beneath it. With an error, the list is incomplete.
func listChanges(ctx context.Context, layers []*layer) ([]Change, error) {
	c := &comparison{ctx: ctx}
	for _, l := range layers {
		c.compare(l, l.path, c.look(l.path, l.lower+l.relative(l.path)), c.look(l.path, l.upper), false)
	}
	slices.SortFunc(c.changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return c.changes, c.err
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
	}
	if made := l.mirrored[path]; made != nil && before != nil {
		before.Stat_t = *made
	}
	replaced = replaced || !after.is(unix.S_IFDIR) || after.isOpaque()
	c.record(path, before, after, replaced)

	names := c.list(path, after)
	if replaced {
		names = append(names, c.list(path, before)...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		inner := filepath.Join(path, name)
		c.compare(l, inner, c.lookIn(inner, before), c.lookIn(inner, after), replaced)
	}
}

func (c *comparison) record(path string, before, after *version, replaced bool) {
	latest := cmp.Or(after, before)
	if latest == nil {
		return
	}
	found := Change{File: change.File{Path: path, Kind: change.Modified, Folder: latest.is(unix.S_IFDIR)}}
	if latest.is(unix.S_IFREG) {
		found.Size = latest.Size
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
		if details == nil && !newContent {
			return
		}
	}
	if newContent {
		var instead string
		found.Diff, instead = diff(path, before, after, c.diffed+change.MaxDiff <= maxDiffs)
		if instead != "" {
			details = append(details, instead)
		}
		c.diffed += len(found.Diff)
	}
	found.Detail = strings.Join(details, ", ")
	c.changes = append(c.changes, found)
}

func (c *comparison) lookIn(path string, parent *version) *version {
	if !parent.is(unix.S_IFDIR) {
		return nil
	}
	return c.look(path, parent.location+"/"+filepath.Base(path))
}

func (c *comparison) look(path, location string) *version {
	found := &version{location: location}
	err := unix.Lstat(location, &found.Stat_t)
	if err == nil {
		return found
	}
	if !errors.Is(err, unix.ENOENT) {
		c.note(path, err)
	}
	return nil
}

func (c *comparison) list(path string, folder *version) (names []string) {
	if !folder.is(unix.S_IFDIR) {
		return nil
	}
	entries, err := os.ReadDir(folder.location)
	c.note(path, err)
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
