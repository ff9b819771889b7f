//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/procfs"
)

// mostLinks is how many the kernel follows in one path.
const mostLinks = 40

// operand is how a call names a file.
type operand struct {
	// folder is the caller's descriptor at which the path at address starts.
	folder  int
	address uint64
	// isDescriptor says that there is no path, and mayBeEmpty that an empty one means the same.
	isDescriptor, mayBeEmpty bool
	// staysAtLink says that a link at the end of the path is not followed.
	staysAtLink bool
}

// with applies the flags of a call that ends in "at".
func (o operand) with(flags int) operand {
	o.staysAtLink = flags&unix.AT_SYMLINK_NOFOLLOW != 0
	o.mayBeEmpty = flags&unix.AT_EMPTY_PATH != 0
	return o
}

func (o operand) orDescriptor() operand {
	o.isDescriptor = o.address == 0 && o.folder != unix.AT_FDCWD
	return o
}

// identity tells one file from another.
type identity struct{ device, inode uint64 }

// target is the file that an operand leads to, or the place where it would be.
type target struct {
	// path has no link before its last element. For a file with no name it is the caller's descriptor in /proc.
	path       string
	isNameless bool
	// isLatest says that it is the [latestFile]. It then has no path, and its descriptor is a copy of the caller's.
	isLatest bool
	zone     zone
	// isRedirected says that the kernel would not have come here, so the call cannot be left to it.
	isRedirected bool
	// isGoNote says that it stands in for a new entry among Go's downloads.
	isGoNote bool
	// fd is for the file itself, or for the folder that has it under name. Either way it stays right
	// whatever is done to the path.
	fd   int
	name string
	// stat is zero if nothing is there.
	stat unix.Stat_t
}

func (t *target) exists() bool        { return t.stat.Mode != 0 }
func (t *target) is(kind uint32) bool { return t.stat.Mode&unix.S_IFMT == kind }
func (t *target) identity() identity  { return identity{t.stat.Dev, t.stat.Ino} }

// isOurs reports whether only the supervisor can make a change there that is allowed.
func (t *target) isOurs() bool { return t.zone != scratch || t.isRedirected }

// through returns a path that leads to just what one of nacre's descriptors does.
func through(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }

// errNameless goes with the path in /proc of a pipe, or of a file that has been deleted.
var errNameless = errors.New("the file has no name")

// absolute returns an operand's path from the root, as it is written.
func (r *request) absolute(o operand) (path string, err error) {
	if !o.isDescriptor {
		if path, err = r.ReadPath(o.address); err != nil {
			return "", err
		}
		if path == "" && !o.mayBeEmpty {
			return "", unix.ENOENT
		}
	}
	return r.startingAt(o.folder, path)
}

func (r *request) startingAt(folder int, path string) (string, error) {
	if strings.HasPrefix(path, "/") {
		return path, nil
	}
	link := r.ProcPath("cwd")
	if folder != unix.AT_FDCWD {
		link = r.ProcPath("fd/" + strconv.Itoa(folder))
	}
	start, err := readProcLink(link)
	switch {
	case errors.Is(err, errNameless) && path == "":
		return link, err
	case errors.Is(err, errNameless):
		return "", unix.ENOENT
	case err != nil:
		return "", unix.EBADF
	case path == "":
		return start, nil
	}
	return strings.TrimSuffix(start, "/") + "/" + strings.TrimPrefix(path, "./"), nil
}

func readLink(path string) (string, error) {
	var text [unix.PathMax]byte
	length, err := unix.Readlink(path, text[:])
	if err != nil {
		return "", err
	}
	return string(text[:length]), nil
}

// readProcLink returns where one of a process's links leads, or errNameless.
func readProcLink(link string) (string, error) {
	path, err := readLink(link)
	if err != nil {
		return "", err
	}
	isDeleted := strings.HasSuffix(path, " (deleted)") && unix.Access(path, unix.F_OK) != nil
	if !strings.HasPrefix(path, "/") || isDeleted {
		return "", errNameless
	}
	return path, nil
}

// isPlain reports whether a path is clean, so that it is real unless it has a link in it.
func isPlain(path string) bool {
	hasDots := strings.Contains(path, "/./") || strings.Contains(path, "/../") || endsInDots(path)
	return !hasDots && !strings.Contains(path, "//") && !strings.HasSuffix(path, "/")
}

func endsInDots(path string) bool {
	return strings.HasSuffix(path, "/.") || strings.HasSuffix(path, "/..")
}

// realPath follows the links in a path as the kernel would for the caller. Its last element need not exist.
func (r *request) realPath(path string, staysAtLink bool) (real string, err error) {
	for links := 0; ; {
		var name string
		name, path, _ = strings.Cut(strings.TrimLeft(path, "/"), "/")
		next, isLast := real+"/"+name, strings.Trim(path, "/") == ""
		switch {
		case name == "":
			return "/" + strings.TrimPrefix(real, "/"), nil
		case name == ".":
			continue
		case name == "..":
			real = real[:max(strings.LastIndexByte(real, '/'), 0)]
			continue
		case isLast && staysAtLink:
			return next, nil
		case next == "/proc/self" || next == "/proc/thread-self":
			real = strings.TrimSuffix(r.ProcPath(""), "/")
			continue
		}
		var stat unix.Stat_t
		err := unix.Lstat(next, &stat)
		switch kind := stat.Mode & unix.S_IFMT; {
		case errors.Is(err, unix.ENOENT) && isLast:
			return next, nil
		case err != nil:
			return "", err
		case kind == unix.S_IFDIR || (isLast && kind != unix.S_IFLNK):
			real = next
			continue
		case kind != unix.S_IFLNK:
			return "", unix.ENOTDIR
		case links == mostLinks:
			return "", unix.ELOOP
		}
		links++
		leadsTo, err := r.readAnyLink(next)
		if errors.Is(err, errNameless) && !isLast {
			return "", unix.ENOENT
		} else if err != nil {
			return next, err
		}
		if strings.HasPrefix(leadsTo, "/") {
			real = ""
		}
		path = leadsTo + "/" + path
	}
}

// readAnyLink gives the command no way through another process's links, which nacre may follow and it may not.
func (r *request) readAnyLink(path string) (string, error) {
	pid, _, isOfProcess := processIn(path)
	switch {
	case !isOfProcess:
		return readLink(path)
	case pid != int(r.Thread) && !procfs.Descends(pid, r.keeperID):
		return "", unix.EACCES
	}
	return readProcLink(path)
}

// processIn splits a path such as /proc/12/fd/3.
func processIn(path string) (pid int, entry string, ok bool) {
	inProc, ok := strings.CutPrefix(path, "/proc/")
	number, entry, _ := strings.Cut(inProc, "/")
	pid, err := strconv.Atoi(number)
	return pid, entry, ok && err == nil
}

// openReal returns a descriptor that stands for a path and cannot be read. It fails if the path goes through a link.
func openReal(path string, flags uint64) (int, error) {
	how := unix.OpenHow{Flags: flags | unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS}
	return unix.Openat2(unix.AT_FDCWD, path, &how)
}

// sharedMemory is where the C library keeps semaphores. The command gets a folder of its own instead.
const sharedMemory = "/dev/shm/"

func (r *request) targetAt(real string) *target {
	if name, isShared := strings.CutPrefix(real, sharedMemory); isShared && r.layout.zoneOf(real) == hidden {
		return &target{path: r.caches.temp + "/.shm-" + name, zone: scratch, isRedirected: true}
	}
	if r.isGoNote(real) {
		name := fmt.Sprintf("%s/.go-%x", r.caches.temp, sha256.Sum256([]byte(real)))
		return &target{path: name, zone: scratch, isRedirected: true, isGoNote: true}
	}
	return &target{path: real, zone: r.layout.zoneOf(real)}
}

// entry finds the place in a folder that an operand names, and keeps the project as it is from then on.
func (r *request) entry(o operand) (*target, error) {
	path, err := r.absolute(o)
	if err != nil {
		return nil, err
	}
	return r.entryAt(path, o.staysAtLink)
}

func (r *request) entryAt(path string, staysAtLink bool) (*target, error) {
	if err := r.lock(); err != nil {
		return nil, err
	}
	if isPlain(path) {
		t, err := r.openEntry(path)
		if !errors.Is(err, unix.ELOOP) && (err != nil || staysAtLink || !t.is(unix.S_IFLNK)) {
			return t, err
		}
	}
	real, err := r.realPath(path, staysAtLink)
	if err != nil {
		return nil, err
	}
	t, err := r.openEntry(real)
	switch {
	case err != nil:
		return nil, err
	case endsInDots(strings.TrimRight(path, "/")) || real == "/":
		t.name = "." // the kernel refuses to make, remove or rename that
	case strings.HasSuffix(path, "/") && t.exists() && !t.is(unix.S_IFDIR):
		return nil, unix.ENOTDIR
	case strings.HasSuffix(path, "/"):
		t.name += "/"
	}
	return t, nil
}

func (r *request) openEntry(real string) (t *target, err error) {
	t = r.targetAt(real)
	slash := strings.LastIndexByte(t.path, '/')
	t.name = t.path[slash+1:]
	if t.fd, err = r.hold(openReal(t.path[:max(slash, 1)], unix.O_DIRECTORY)); err != nil {
		return nil, err
	}
	err = unix.Fstatat(t.fd, t.name, &t.stat, unix.AT_SYMLINK_NOFOLLOW|unix.AT_EMPTY_PATH)
	if errors.Is(err, unix.ENOENT) {
		return t, nil
	}
	return t, err
}

// file finds the file that an operand leads to, and keeps the project as it is from then on.
func (r *request) file(o operand) (*target, error) {
	if err := r.lock(); err != nil {
		return nil, err
	}
	if o.isDescriptor {
		if t := r.asLatest(o.folder); t != nil {
			return t, nil
		}
	}
	path, err := r.absolute(o)
	if err != nil && !errors.Is(err, errNameless) {
		return nil, err
	}
	return r.fileAt(path, o.staysAtLink && err == nil)
}

func (r *request) fileAt(path string, staysAtLink bool) (*target, error) {
	if isPlain(path) {
		t, err := r.openFile(path)
		if !errors.Is(err, unix.ELOOP) && (err != nil || staysAtLink || !t.is(unix.S_IFLNK)) {
			return t, err
		}
	}
	wantsFolder := strings.HasSuffix(path, "/")
	real, err := r.realPath(path, staysAtLink && !wantsFolder)
	if errors.Is(err, errNameless) {
		t := &target{path: real, isNameless: true}
		if t.fd, err = r.hold(unix.Open(real, unix.O_PATH|unix.O_CLOEXEC, 0)); err != nil {
			return nil, err
		}
		return t, unix.Fstat(t.fd, &t.stat)
	}
	if err != nil {
		return nil, err
	}
	t, err := r.openFile(real)
	if err == nil && wantsFolder && !t.is(unix.S_IFDIR) {
		return nil, unix.ENOTDIR
	}
	return t, err
}

func (r *request) openFile(real string) (t *target, err error) {
	t = r.targetAt(real)
	if t.fd, err = r.hold(openReal(t.path, unix.O_NOFOLLOW)); err != nil {
		return nil, err
	}
	return t, unix.Fstat(t.fd, &t.stat)
}
