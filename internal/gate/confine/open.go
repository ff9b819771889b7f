//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/procfs"
)

// ownOpenFlags are added to every open that the supervisor makes for the command.
const ownOpenFlags = unix.O_CLOEXEC | unix.O_NOCTTY

func (r *request) open(o operand, flags int, mode uint32) error {
	access := flags & unix.O_ACCMODE
	// Landlock takes these for a read, or for nothing at all, and yet they can empty a file.
	if access == unix.O_ACCMODE || (access == unix.O_RDONLY && flags&unix.O_TRUNC != 0) {
		return unix.EINVAL
	}
	o.staysAtLink = flags&unix.O_NOFOLLOW != 0 || flags&(unix.O_CREAT|unix.O_EXCL) == unix.O_CREAT|unix.O_EXCL
	switch {
	case flags&unix.O_TMPFILE == unix.O_TMPFILE:
		return r.openNameless(o, flags, mode)
	case access == unix.O_RDONLY && flags&unix.O_CREAT == 0:
		return r.openToRead(o, flags)
	}
	t, err := r.entry(o)
	switch {
	case errors.Is(err, errNameless):
		return errProceed
	case err != nil:
		return err
	case t.path == "/dev/ptmx" || t.path == "/dev/pts/ptmx":
		return r.openNewTerminal(flags)
	case r.terminals[t.path] != 0:
		return r.reopen(r.terminals[t.path], flags)
	case t.zone == device || !t.isOurs():
		return errProceed
	case t.exists() && o.staysAtLink && flags&unix.O_EXCL != 0:
		return unix.EEXIST
	case !t.exists() && flags&unix.O_CREAT == 0:
		return unix.ENOENT
	case t.is(unix.S_IFLNK):
		return unix.ELOOP
	case t.is(unix.S_IFDIR) || strings.HasSuffix(t.name, "/"):
		return unix.EISDIR
	case t.exists() && access == unix.O_RDONLY:
		r.unlock()
		return r.openToRead(o, flags&^unix.O_CREAT)
	case t.is(unix.S_IFIFO) && r.made[t.identity()]:
		return r.openPipe(t, flags)
	}
	return r.openToWrite(t, flags, mode)
}

func (r *request) openToWrite(t *target, flags int, mode uint32) error {
	changes, err := r.vetContent(t, put, checkpoint.Open)
	if err != nil {
		return err
	}
	// A process that nacre forked meanwhile would have the file open too, and then nobody could execute it.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd := -1
	if t.isRedirected {
		flags |= unix.O_NONBLOCK // the command may have put a pipe there by now
	}
	open := func(mode uint32) (err error) {
		fd, err = unix.Openat(t.fd, t.name, flags|ownOpenFlags|unix.O_NOFOLLOW, mode)
		return err
	}
	err = r.record(t, func() error {
		if t.exists() {
			return open(mode & permissions)
		}
		return r.withUmask(mode&permissions, open, func(mode uint32) error { return unix.Fchmod(fd, mode) })
	}, changes...)
	if err != nil {
		return err
	}
	if !t.exists() && t.zone == journalled {
		r.latest.remember(fd)
	}
	r.unlock()
	return r.give(fd, flags&unix.O_CLOEXEC != 0)
}

// permissions leaves out the bits that would make a new file run as its owner.
const permissions = 0o1777

// withUmask has create make a file with the caller's umask. It calls mend if nacre's own has taken more away.
func (r *request) withUmask(mode uint32, create, mend func(mode uint32) error) error {
	if mode&0o077 == 0 { // nobody masks the owner's bits, and looking takes as long as making the file
		return create(mode)
	}
	theirs := uint32(r.umasks.Of(int(r.Thread))) & 0o777
	if theirs == r.umask { // the kernel then knows best, since a default ACL overrides it
		return create(mode)
	}
	mode &^= theirs
	if err := create(mode); err != nil {
		return err
	}
	if mode&r.umask != 0 {
		_ = mend(mode) // some file systems have no modes
	}
	return nil
}

// openNameless is for O_TMPFILE. The C library makes such files in /tmp, whatever TMPDIR says.
func (r *request) openNameless(o operand, flags int, mode uint32) error {
	t, err := r.file(o)
	if err != nil {
		return err
	}
	if t.zone != journalled {
		if t.fd, err = r.hold(openReal(r.caches.temp, unix.O_DIRECTORY)); err != nil {
			return err
		}
	}
	fd := -1
	open := func(mode uint32) (err error) {
		fd, err = unix.Openat(t.fd, ".", flags|ownOpenFlags, mode)
		return err
	}
	mend := func(mode uint32) error { return unix.Fchmod(fd, mode) }
	if err := r.withUmask(mode&permissions, open, mend); err != nil {
		return err
	}
	return r.give(fd, flags&unix.O_CLOEXEC != 0)
}

// reopen gives the caller the file that one of nacre's descriptors stands for.
func (r *request) reopen(held, flags int) error {
	const notAgain = unix.O_NOFOLLOW | unix.O_CREAT | unix.O_EXCL
	fd, err := unix.Open(through(held), flags&^notAgain|ownOpenFlags, 0)
	if err != nil {
		return err
	}
	return r.give(fd, flags&unix.O_CLOEXEC != 0)
}

// openNewTerminal lets the command open the other end too. Its number may later be somebody else's, but then
// the descriptor that is kept for it leads nowhere.
func (r *request) openNewTerminal(flags int) error {
	master, err := unix.Open("/dev/ptmx", flags&(unix.O_ACCMODE|unix.O_NONBLOCK)|ownOpenFlags, 0)
	if err != nil {
		return err
	}
	number, err := unix.IoctlGetUint32(master, unix.TIOCGPTN)
	path := "/dev/pts/" + strconv.Itoa(int(number))
	if other, openErr := openReal(path, 0); err == nil && openErr == nil {
		if earlier, isKnown := r.terminals[path]; isKnown {
			closeFD(earlier)
		}
		r.terminals[path] = other
	}
	return r.give(master, flags&unix.O_CLOEXEC != 0)
}

// openPipe waits for a reader in a way that the end of the run can interrupt.
func (r *request) openPipe(t *target, flags int) error {
	r.unlock()
	r.slow()
	for ; !r.hasEnded.Load() && procfs.Parent(int(r.Thread)) >= 0; time.Sleep(time.Millisecond) {
		const notAgain = unix.O_CREAT | unix.O_TRUNC
		fd, err := unix.Openat(t.fd, t.name, flags&^notAgain|ownOpenFlags|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
		if errors.Is(err, unix.ENXIO) && flags&unix.O_NONBLOCK == 0 {
			continue
		} else if err != nil {
			return err
		}
		var opened target
		isSame := unix.Fstat(fd, &opened.stat) == nil && opened.identity() == t.identity()
		if !isSame || !opened.is(unix.S_IFIFO) || unix.SetNonblock(fd, flags&unix.O_NONBLOCK != 0) != nil {
			closeFD(fd)
			return unix.ENXIO
		}
		return r.give(fd, flags&unix.O_CLOEXEC != 0)
	}
	return unix.ENXIO
}

// listable are folders whose names say nothing of the user, although not all that is in them may be read.
var listable = []string{"/", "/dev", "/dev/pts", "/home", "/run", "/var", "/var/lib", "/var/cache"}

// openToRead leaves the decision to Landlock. It looks only in order to report a refusal, or to help.
func (r *request) openToRead(o operand, flags int) error {
	path, err := r.absolute(o)
	if err != nil {
		return errProceed
	}
	// Most opens are of the system's files. If a link among those leads elsewhere, only the report is missed.
	clean := filepath.Clean(path)
	isSystems := strings.HasPrefix(clean, "/lib/") || (r.layout.zoneOf(clean) == readable && !isInProc(clean))
	if isSystems {
		return errProceed
	}
	if name, isCached := strings.CutPrefix(path, r.caches.folder+"/"); isCached && isPlain(path) {
		if strings.HasPrefix(name, "go-build/") {
			r.goTools.note(r.Address)
		}
		if unix.Access(path, unix.F_OK) != nil {
			r.caches.warm(name, r.slow)
		}
		return errProceed
	}
	if r.isPlainlyReadable(path) {
		return errProceed
	}
	t, err := r.fileAt(path, o.staysAtLink)
	if err != nil || t.isNameless || t.is(unix.S_IFLNK) {
		return errProceed
	}
	isOrdinary := t.is(unix.S_IFREG) || t.is(unix.S_IFDIR)
	switch {
	case isOrdinary && (t.isRedirected || slices.Contains(listable, t.path) || r.lacksRule(t)):
		return r.reopen(t.fd, flags)
	case t.zone != hidden:
		r.noteSpying(t.path)
		return errProceed
	case t.is(unix.S_IFREG) && r.settings.files()[t.path]:
		return r.openSettings(t.path, flags)
	case strings.HasPrefix(t.path, "/dev/pts/") && r.lock() == nil && r.terminals[t.path] != 0:
		return r.reopen(r.terminals[t.path], flags)
	}
	r.noteUnreadable(t.path)
	return errProceed
}

// isPlainlyReadable is the quick test for a file of the project's, or the command's own, with no link on the way.
func (r *request) isPlainlyReadable(path string) bool {
	if t := (target{path: path, zone: r.layout.zoneOf(path)}); !isPlain(path) || t.zone < scratch || r.lacksRule(&t) {
		return false
	}
	_, err := r.hold(openReal(path, 0))
	return !errors.Is(err, unix.ELOOP)
}

func isInProc(path string) bool { return strings.HasPrefix(path, "/proc/") }

// lacksRule reports whether t may be read, but may be new in a folder that Landlock was given entry by entry.
func (r *request) lacksRule(t *target) bool {
	for path := t.path; t.zone == journalled && len(r.carved) > 0 && path != "/"; path = filepath.Dir(path) {
		if r.carved[path] {
			return true
		}
	}
	return false
}

func (r *request) noteUnreadable(path string) {
	// What the user could not read either is not a refusal.
	if !r.tools.isHousekeeping(path) && !r.isLookingUpwards(path) && unix.Access(path, unix.R_OK) == nil {
		r.refusals.Add(Refusal{Want: Read, Path: path})
	}
}

func (r *request) openSettings(path string, flags int) error {
	text, err := r.settings.read(path)
	if err != nil {
		return err
	}
	fd, err := r.hold(unix.MemfdCreate(filepath.Base(path), unix.MFD_CLOEXEC))
	if err != nil {
		return err
	}
	if _, err := unix.Write(fd, text); err != nil {
		return err
	}
	return r.reopen(fd, flags)
}

// execute leaves the decision to the kernel, and looks only in order to report a refusal.
func (r *request) execute(o operand) error {
	r.observe()
	path, err := r.absolute(o)
	if err != nil {
		return errProceed
	}
	t, err := r.fileAt(path, false)
	worksWithout := []string{"mount", "ping", "ping6"}
	switch {
	case err != nil || t.isNameless:
	case t.zone == hidden:
		r.noteUnreadable(t.path)
	case t.stat.Mode&unix.S_ISUID != 0 && !slices.Contains(worksWithout, filepath.Base(t.path)):
		r.refusals.Add(Refusal{Want: Privileges, Detail: filepath.Base(t.path)})
	}
	return errProceed
}
