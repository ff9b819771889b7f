//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"errors"
	"strings"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/checkpoint"
)

// vacancy finds the place for something new. It returns errProceed for one that is the kernel's to fill.
func (r *request) vacancy(o operand, does act) (*target, error) {
	o.staysAtLink = true
	t, err := r.entry(o)
	switch {
	case err != nil:
		return nil, err
	case t.exists():
		return nil, unix.EEXIST
	case !t.isOurs():
		return t, errProceed
	}
	return t, r.vet(t, does)
}

func (r *request) create(t *target, do func() error) error {
	return r.record(t, do, checkpoint.Change{Path: t.path, Intent: checkpoint.Create, IsVacant: true})
}

// createWithMode is create for what takes its mode from the caller's umask.
func (r *request) createWithMode(t *target, mode uint32, do func(mode uint32) error) error {
	mend := func(mode uint32) error {
		made, err := r.openFile(t.path)
		if err != nil {
			return err
		}
		return unix.Chmod(through(made.fd), mode|made.stat.Mode&unix.S_ISGID) // which a folder inherits
	}
	return r.create(t, func() error { return r.withUmask(mode&permissions, do, mend) })
}

func (r *request) makeFolder(o operand, mode uint32) error {
	t, err := r.vacancy(o, makeFolder)
	if err != nil || t.isGoNote { // notes need no folders, and Go would be puzzled by one that it cannot see
		return err
	}
	err = r.createWithMode(t, mode, func(mode uint32) error { return unix.Mkdirat(t.fd, t.name, mode) })
	if err == nil && strings.HasSuffix(t.path, "/.git") {
		r.guard.made[t.path] = true
	}
	return err
}

func (r *request) makeNode(o operand, mode uint32) error {
	kind := mode & unix.S_IFMT
	if kind == unix.S_IFCHR || kind == unix.S_IFBLK {
		return r.refuse(unix.EPERM, Refusal{Want: Privileges, Detail: "to make a device"})
	}
	t, err := r.vacancy(o, put)
	if err != nil {
		return err
	}
	return r.createEndpoint(t, mode, func(mode uint32) error { return unix.Mknodat(t.fd, t.name, kind|mode, 0) })
}

// createEndpoint is createWithMode for a pipe or a socket, which the command may then talk through.
func (r *request) createEndpoint(t *target, mode uint32, do func(mode uint32) error) error {
	err := r.createWithMode(t, mode, do)
	if err == nil && unix.Fstatat(t.fd, t.name, &t.stat, unix.AT_SYMLINK_NOFOLLOW) == nil {
		r.made[t.identity()] = true
	}
	return err
}

func (r *request) makeSymlink(textAddress uint64, o operand) error {
	text, err := r.ReadPath(textAddress)
	if err != nil {
		return err
	}
	t, err := r.vacancy(o, put)
	if err != nil {
		return err
	}
	return r.create(t, func() error { return unix.Symlinkat(text, t.fd, t.name) })
}

func (r *request) remove(o operand, flags int) error {
	o.staysAtLink = true
	t, err := r.entry(o)
	wantsFolder := flags&unix.AT_REMOVEDIR != 0
	switch {
	case err != nil:
		return err
	case !t.exists():
		return unix.ENOENT
	case !t.isOurs() || t.name == ".":
		return errProceed
	case t.is(unix.S_IFDIR) && !wantsFolder:
		return unix.EISDIR
	case !t.is(unix.S_IFDIR) && wantsFolder:
		return unix.ENOTDIR
	case wantsFolder && hasEntries(t): // programs try each parent in turn, and that is no refusal
		return unix.ENOTEMPTY
	}
	if err := r.vet(t, remove); err != nil {
		return err
	}
	if err := r.noteOtherNames(t); err != nil {
		return err
	}
	delete(r.made, t.identity()) // the number may be used again
	unlink := func() error { return unix.Unlinkat(t.fd, t.name, flags) }
	return r.record(t, unlink, checkpoint.Change{Path: t.path, Intent: checkpoint.Delete})
}

func hasEntries(folder *target) bool {
	fd, err := unix.Openat(folder.fd, folder.name, unix.O_DIRECTORY|unix.O_NOFOLLOW|ownOpenFlags, 0)
	if err != nil {
		return false
	}
	defer closeFD(fd)
	var listing [1024]byte
	length, _ := unix.ReadDirent(fd, listing[:]) // if that fails, the kernel will decide
	_, count, _ := unix.ParseDirent(listing[:max(length, 0)], 1, nil)
	return count > 0
}

// link is never left to the kernel, so that no file in the project gets a name that Landlock would let the
// command write to. Between zones it fails as between file systems, and programs then copy.
func (r *request) link(source, destination operand) error {
	from, err := r.file(source)
	if err != nil {
		return err
	}
	to, err := r.vacancy(destination, put)
	if err != nil && !errors.Is(err, errProceed) {
		return err
	}
	changes := []checkpoint.Change{{Path: to.path, Intent: checkpoint.Create}}
	switch {
	case from.isNameless && from.stat.Nlink == 0: // it was opened with O_TMPFILE, and still is open
		changes[0].Intent = checkpoint.Open
	case from.isNameless || from.zone != to.zone:
		return unix.EXDEV
	case from.zone == journalled && !r.guard.allows(from.path, put):
		return unix.EXDEV
	case from.zone == journalled:
		changes = append(changes, checkpoint.Change{Path: from.path, Intent: checkpoint.Rewrite})
		r.aliases.add(from.identity(), from.path, to.path)
	}
	return r.record(to, func() error { return linkTo(from.fd, to.fd, to.name) }, changes...)
}

// linkTo gives a further name to just the file that a descriptor stands for.
func linkTo(file, folder int, name string) error {
	return unix.Linkat(unix.AT_FDCWD, through(file), folder, name, unix.AT_SYMLINK_FOLLOW)
}
