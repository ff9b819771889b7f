package fix

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// world answers questions about where the command ran.
type world struct {
	Failure
	names      func() []string
	history    func() [][]string // the words of each line, from its program on
	familiar   func() []string
	repository func() repository
}

func newWorld(failure Failure) *world {
	const mostLines = 2000
	w := &world{
		Failure: failure,
		names:   sync.OnceValue(func() []string { return optional(failure.Names) }),
		history: sync.OnceValue(func() (runs [][]string) {
			lines := optional(failure.History)
			for _, line := range lines[max(len(lines)-mostLines, 0):] {
				if words := strings.Fields(strings.TrimPrefix(line, "sudo ")); len(words) > 0 {
					runs = append(runs, words)
				}
			}
			return runs
		}),
	}
	w.familiar = sync.OnceValue(func() []string { return familiar(w.history()) })
	w.repository = sync.OnceValue(func() (r repository) {
		if failure.Git != nil {
			r.refs, r.remotes = failure.Git(failure.Dir)
		}
		return r
	})
	return w
}

func optional(list func() []string) []string {
	if list == nil {
		return nil
	}
	return list()
}

// secondhand reports whether the failure was passed on as text. It may have happened on another machine,
// so a file that is absent here proves nothing.
func (w *world) secondhand() bool { return w.Status < 0 }

func (w *world) resolve(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(w.Home, path[1:])
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(w.Dir, path)
}

// stat returns nil if nothing can be seen at path.
func (w *world) stat(path string) os.FileInfo {
	info, _ := os.Stat(w.resolve(path))
	return info
}

// missing is true only if path is known not to exist, and so not behind a folder that is closed to us.
func (w *world) missing(path string) bool {
	_, err := os.Lstat(w.resolve(path))
	return os.IsNotExist(err)
}

func (w *world) isFolder(path string) bool {
	info := w.stat(path)
	return info != nil && info.IsDir()
}

func (w *world) executable(path string) bool {
	if runtime.GOOS == "windows" {
		return w.stat(path+".exe") != nil || w.stat(path) != nil
	}
	info := w.stat(path)
	return info != nil && !info.IsDir() && info.Mode()&0o111 != 0
}

// entries returns the names in a folder, or some of them if it is huge.
func (w *world) entries(folder string) (names []string) {
	for _, entry := range w.list(folder) {
		names = append(names, entry.Name())
	}
	return names
}

func (w *world) list(folder string) []os.DirEntry {
	const most = 10_000
	if !w.isFolder(folder) { // opening a named pipe would wait
		return nil
	}
	file, err := os.Open(w.resolve(folder))
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	entries, _ := file.ReadDir(most)
	return entries
}

// head returns the start of a regular file, or "".
func (w *world) head(path string, size int64) string {
	info := w.stat(path)
	if info == nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(w.resolve(path))
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	data := make([]byte, min(size, info.Size()))
	n, _ := io.ReadFull(file, data)
	return string(data[:n])
}

// which returns the file that the shell would run for a program, or "".
func (w *world) which(program string) string {
	if strings.Contains(program, "/") {
		return w.resolve(program)
	}
	for _, folder := range filepath.SplitList(w.Path) {
		if file := filepath.Join(folder, program); w.executable(file) {
			return file
		}
	}
	return ""
}

func (w *world) installed(name string) bool {
	return !strings.Contains(name, "/") && w.which(name) != ""
}

// runs reports whether the shell would find a command of that name.
func (w *world) runs(name string) bool {
	return among("builtins", name) || w.installed(name) || slices.Contains(w.names(), name)
}

// available reports whether a command of that name may be proposed.
func (w *world) available(name string) bool {
	return w.runs(name) || (w.secondhand() && among("everyday", name))
}
