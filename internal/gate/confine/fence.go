//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/confine/keeper"
	"nacre/internal/gate/repo"
)

// fence does with mounts what a supervisor would. Everything is read-only but the writable folders, and in
// those the guarded files. One that does not exist yet has nothing to mount on, so it is set aside afterwards.
type fence struct {
	rules Rules
	guard *guard
	// found holds the guarded files that were there before the command.
	found map[identity]bool
	// settings holds the copies that stand in for the user's files of settings.
	settings []string
}

// mostMounts keeps a start quick, and its arguments within the kernel's limit.
const mostMounts = 2000

func newFence(run *Run) (*fence, error) {
	f := &fence{rules: run.rules, guard: newGuard(run.rules, run.tools), found: map[identity]bool{}}
	var mounts []keeper.Mount
	for _, folder := range append([]string{run.caches.temp, run.caches.folder}, run.rules.Writable...) {
		mounts = append(mounts, keeper.Mount{From: folder, To: folder, IsWritable: true})
	}
	for _, folder := range f.guard.gitFolders { // what is mounted cannot be renamed
		if info, err := os.Lstat(folder); err == nil && info.IsDir() && f.isWritable(folder) {
			mounts = append(mounts, keeper.Mount{From: folder, To: folder, IsWritable: true})
		}
	}
	f.eachGuarded(func(t *target) {
		f.found[t.identity()] = true
		mounts = append(mounts, keeper.Mount{From: t.path, To: t.path})
	})
	linked := findAliases(run.rules.Writable, f.writable())
	for file, isOutside := range linked.isOutside {
		for _, name := range linked.names[file] {
			if isOutside {
				mounts = append(mounts, keeper.Mount{From: name, To: name})
			}
		}
	}
	if len(mounts) > mostMounts {
		return nil, errors.New("the project has too many hard links to files outside it")
	}
	copies, err := f.copySettings(run)
	run.plan.Mounts = slices.Concat(mounts, copies)
	return f, err
}

func (f *fence) writable() layout {
	places := layout{}
	for _, folder := range f.rules.Writable {
		places[folder] = journalled
	}
	return places
}

func (f *fence) isWritable(path string) bool { return f.writable().zoneOf(path) == journalled }

// copySettings returns mounts for the files that have a secret. The rest can be read as they are.
func (f *fence) copySettings(run *Run) (mounts []keeper.Mount, err error) {
	files := newSettings(run.tools, run.rules.HoldsSecret)
	for path := range files.files() {
		whole, _ := os.ReadFile(path) // the next read fails too
		kept, err := files.read(path)
		switch {
		case err != nil || f.isWritable(path):
		case bytes.Equal(kept, whole):
			f.settings = append(f.settings, path)
		default:
			standIn := filepath.Join(run.caches.temp, ".settings-"+strconv.Itoa(len(mounts)))
			if err := os.WriteFile(standIn, kept, 0o600); err != nil {
				return nil, err
			}
			f.settings = append(f.settings, standIn)
			mounts = append(mounts, keeper.Mount{From: standIn, To: path})
		}
	}
	return mounts, nil
}

func (f *fence) addTo(places layout) {
	for _, path := range f.settings {
		places[path] = readable
	}
}

// eachGuarded visits the guarded files and folders, but not what is in those.
func (f *fence) eachGuarded(visit func(*target)) {
	for _, folder := range f.rules.Writable {
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // it returns no error
			if err != nil {
				return nil
			}
			does := put
			if entry.IsDir() {
				does = makeFolder
			}
			t := &target{path: path}
			if f.guard.allows(path, does) || unix.Lstat(path, &t.stat) != nil {
				return nil
			}
			visit(t)
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		})
	}
}

// check renames each guarded file that has appeared. It may be another program's, so it is not deleted.
func (f *fence) check(refusals *Refusals) {
	f.eachGuarded(func(t *target) {
		if f.found[t.identity()] || isHarmlessInGit(t) {
			return
		}
		aside := t.path + ".refused"
		for n := 2; errors.Is(unix.Renameat2(unix.AT_FDCWD, t.path, unix.AT_FDCWD, aside, unix.RENAME_NOREPLACE),
			unix.EEXIST); n++ {
			aside = t.path + ".refused" + strconv.Itoa(n)
		}
		refusals.Add(Refusal{Want: Write, Path: t.path, Detail: runsLater + ", so it is now " + filepath.Base(aside)})
	})
}

// isHarmlessInGit reports whether t is no more than `git init` makes.
func isHarmlessInGit(t *target) bool {
	if filepath.Base(t.path) == "hooks" && t.is(unix.S_IFDIR) {
		hooks, err := os.ReadDir(t.path)
		isLive := func(hook fs.DirEntry) bool { return filepath.Ext(hook.Name()) != ".sample" }
		return err == nil && !slices.ContainsFunc(hooks, isLive)
	}
	text, isRead := readSmall(t)
	return filepath.Base(t.path) == "config" && isRead && repo.IsInert(string(text))
}
