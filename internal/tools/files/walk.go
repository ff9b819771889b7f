package files

import (
	"context"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"nacre/internal/base/lazy"
	"nacre/internal/base/plaintext"
	"nacre/internal/base/worker"
	"nacre/internal/secret"
)

// Reason is why a file is left out, in a word for the user.
type Reason string

// The reasons.
const (
	Ignored    Reason = "ignored"
	Binary     Reason = "binary"
	Sensitive  Reason = "sensitive"
	Irregular  Reason = "linked or special"
	Unreadable Reason = "unreadable"
)

// Walk yields the files under the folder root, which is absolute, in the order of their names. The paths
// start from root and have slashes. It opens no file but the ignore files, so binaries are among them.
//
// It leaves out what git would ignore, version control's own folders, files with sensitive names, and
// all that is not a regular file, symbolic links included. root itself is entered even if it is ignored.
// skipped, if it is not nil, hears of each; a folder's path ends in a slash.
func Walk(ctx context.Context, root string, skipped func(path string, why Reason)) iter.Seq[string] {
	if skipped == nil {
		skipped = func(string, Reason) {}
	}
	return func(yield func(string) bool) {
		w := walker{root: withSeparator(root), skipped: skipped, yield: yield}
		w.enter(ctx, "", new(Ignorer).in(filepath.Clean(root)).rules)
	}
}

type walker struct {
	root    string
	skipped func(string, Reason)
	yield   func(string) bool
}

// enter walks a folder, which is "" or ends in a slash, and reports whether to go on.
func (w walker) enter(ctx context.Context, folder string, inForce *rules) bool {
	absolute := w.root + filepath.FromSlash(folder)
	entries, err := os.ReadDir(absolute)
	if err != nil {
		w.skipped(folder, Unreadable)
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if folder != "" && has(gitFolder) {
		inForce = repositoryRules(absolute)
	}
	if folder != "" && has(ignoreFile) {
		inForce = inForce.with(absolute+ignoreFile, absolute)
	}
	for _, entry := range entries {
		name := entry.Name()
		path := folder + name
		if entry.IsDir() {
			path += "/"
		}
		goesOn := true
		switch {
		case name == gitFolder, name == ".hg", name == ".svn", name == ".jj":
		case inForce.ignores(absolute+name, entry.IsDir()):
			w.skipped(path, Ignored)
		case entry.IsDir():
			goesOn = ctx.Err() == nil && w.enter(ctx, path, inForce)
		case !entry.Type().IsRegular():
			w.skipped(path, Irregular)
		case secret.SensitivePath(absolute + name):
			w.skipped(path, Sensitive)
		default:
			goesOn = w.yield(path)
		}
		if !goesOn {
			return false
		}
	}
	return true
}

// Entry is a text file that a walk found.
type Entry struct {
	Path string // as Walk gives it
	Size int64
}

// TextFiles returns those of paths, which start from root, that hold text. It reads the start of each,
// and tells skipped of the binaries, the private keys and those that it cannot read.
func TextFiles(ctx context.Context, root string, paths []string, skipped func(string, Reason)) []Entry {
	entries := make([]Entry, len(paths))
	reasons := make([]Reason, len(paths))
	inParallel(ctx, len(paths), func(i int) {
		entries[i].Path = paths[i]
		entries[i].Size, reasons[i] = sniff(filepath.Join(root, paths[i]))
	})
	kept := entries[:0]
	for i, entry := range entries {
		if reasons[i] == "" {
			kept = append(kept, entry)
		} else if skipped != nil {
			skipped(entry.Path, reasons[i])
		}
	}
	return kept
}

// sniffed is how many bytes at the start of a file decide whether it is text.
const sniffed = 4 << 10

func sniff(path string) (size int64, _ Reason) {
	file, size, err := openRegular(path)
	if err != nil {
		return 0, Unreadable
	}
	defer func() { _ = file.Close() }()
	start := make([]byte, min(size, sniffed))
	if _, err := io.ReadFull(file, start); err != nil {
		return size, Unreadable
	}
	return size, judge(start)
}

var privateKeyFile = lazy.Regexp(`^\s*(-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File)`)

// judge returns why a file that begins with start is to be left out, or "".
func judge(start []byte) Reason {
	switch {
	case plaintext.IsBinary(start), strings.HasPrefix(string(start[:min(len(start), 8)]), "%PDF-"):
		return Binary
	case privateKeyFile().Match(start):
		return Sensitive
	}
	return ""
}

// inParallel calls work with each index below count, on every core, until ctx ends.
func inParallel(ctx context.Context, count int, work func(index int)) {
	var (
		next    atomic.Int64
		workers worker.Group
	)
	drain := func() {
		for i := next.Add(1) - 1; i < int64(count) && ctx.Err() == nil; i = next.Add(1) - 1 {
			work(int(i))
		}
	}
	for range min(count, cores()) - 1 {
		workers.Go(drain)
	}
	drain()
	workers.Wait()
}

// cores is bounded, since each worker holds a file or a block in memory.
func cores() int { return min(runtime.GOMAXPROCS(0), 8) }
