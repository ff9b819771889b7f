//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/procfs"
)

const runsLater = "it could run later, unconfined"

// vet returns an error unless the command may do that at t.
func (r *request) vet(t *target, does act) error {
	isTop := func() bool { return r.layout.zoneOf(filepath.Dir(t.path)) != t.zone }
	switch {
	case t.zone < scratch || (does == remove && isTop()):
		return r.refuseWrite(t.path)
	case t.zone == journalled && !r.guard.allows(t.path, does):
		return r.refuse(unix.EACCES, Refusal{Want: Write, Path: t.path, Detail: runsLater})
	case t.zone == journalled && does == put && isBareHead(t.path) && !change.Within(t.path, r.guard.gitFolders...):
		return r.vetBareRepository(t)
	}
	return nil
}

// refuseWrite is for a path outside the writable folders.
func (r *request) refuseWrite(path string) error {
	pid, _, isOfProcess := processIn(path)
	switch {
	case r.tools.isHousekeeping(path), isOfProcess && procfs.Descends(pid, r.keeperID):
	case r.tools.isDownloads(path):
		r.download.CompareAndSwap(nil, &path)
	case strings.HasPrefix(path, "/dev/pts/"):
		r.refusals.Add(Refusal{Want: Terminal, Path: path})
	case filepath.Dir(path) == "/tmp":
		r.refusals.Add(Refusal{Want: Write, Path: path, Detail: "its own temporary folder is $TMPDIR"})
	default:
		r.refusals.Add(Refusal{Want: Write, Path: path})
	}
	return unix.EACCES
}

// vetContent is vet for a change to a file itself, which shows under each of its names. It returns the changes.
func (r *request) vetContent(t *target, does act, intent checkpoint.Intent) ([]checkpoint.Change, error) {
	if err := r.vet(t, does); err != nil {
		return nil, err
	}
	changes := []checkpoint.Change{{Path: t.path, Intent: intent, IsVacant: !t.exists()}}
	switch {
	case t.zone != journalled || !t.exists() || t.is(unix.S_IFDIR):
		return changes, nil
	case does == put && !t.is(unix.S_IFREG):
		return nil, r.refuse(unix.EACCES, Refusal{Want: Socket, Path: t.path})
	case t.stat.Nlink == 1:
		return changes, nil
	}
	names := r.namesOf(t)
	if len(names) < int(t.stat.Nlink) {
		if intent == checkpoint.Retime && strings.Contains(t.path, "/.git/objects/") {
			return nil, unix.EACCES // git then writes the object again
		}
		const detail = "it is a hard link to a file outside the project"
		return nil, r.refuse(unix.EACCES, Refusal{Want: Write, Path: t.path, Detail: detail})
	}
	for _, name := range names[1:] {
		if err := r.vet(&target{path: name, zone: journalled}, does); err != nil {
			return nil, err
		}
		changes = append(changes, checkpoint.Change{Path: name, Intent: intent})
	}
	return changes, nil
}

// namesOf returns the names that a file with several has in the writable folders, with t's own first.
func (r *request) namesOf(t *target) []string {
	names := r.aliases.of(t)
	if len(names) < int(t.stat.Nlink) && !r.aliases.isOutside[t.identity()] {
		r.slow()
		r.aliases = findAliases(r.rules.Writable, r.layout)
		names = r.aliases.of(t)
	}
	return names
}

// noteOtherNames is for before a file loses a name, so that an undo can make it a hard link again.
func (r *request) noteOtherNames(t *target) error {
	if t.zone != journalled || !t.is(unix.S_IFREG) || t.stat.Nlink == 1 {
		return nil
	}
	var changes []checkpoint.Change
	for _, name := range r.namesOf(t) {
		changes = append(changes, checkpoint.Change{Path: name, Intent: checkpoint.Restyle})
	}
	return r.record(t, func() error { return nil }, changes...)
}

// aliases remembers the names of files that have several. Any of them may be out of date.
type aliases struct {
	names map[identity][]string
	// isOutside holds the files that had more names than a search of the writable folders found.
	isOutside map[identity]bool
}

func findAliases(folders []string, places layout) aliases {
	found := aliases{isOutside: map[identity]bool{}}
	for _, folder := range folders {
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // it returns no error
			var file target
			isFile := err == nil && !entry.IsDir() && unix.Lstat(path, &file.stat) == nil
			if isFile && file.stat.Nlink > 1 && places.zoneOf(path) == journalled {
				found.add(file.identity(), path)
				found.isOutside[file.identity()] = len(found.names[file.identity()]) < int(file.stat.Nlink)
			}
			return nil
		})
	}
	return found
}

func (a *aliases) add(file identity, names ...string) {
	if a.names == nil {
		a.names = map[identity][]string{}
	}
	for _, name := range names {
		if !slices.Contains(a.names[file], name) {
			a.names[file] = append(a.names[file], name)
		}
	}
}

// of returns the names that t still has, with its own first.
func (a *aliases) of(t *target) []string {
	names := []string{t.path}
	for _, name := range a.names[t.identity()] {
		fd, err := openReal(name, unix.O_NOFOLLOW)
		if err != nil {
			continue
		}
		var other target
		if name != t.path && unix.Fstat(fd, &other.stat) == nil && other.identity() == t.identity() {
			names = append(names, name)
		}
		closeFD(fd)
	}
	return names
}
