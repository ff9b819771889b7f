//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/change"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/repo"
)

func (r *request) rename(source, destination operand, flags uint) error {
	source.staysAtLink = true
	destination.staysAtLink = true
	from, err := r.entry(source)
	if err != nil {
		return err
	}
	to, err := r.entry(destination)
	swaps := flags&unix.RENAME_EXCHANGE != 0
	switch {
	case err != nil:
		return err
	case !from.isOurs() && !to.isOurs(), from.name == ".", to.name == ".":
		return errProceed
	case flags != 0 && flags != unix.RENAME_NOREPLACE && flags != unix.RENAME_EXCHANGE:
		return unix.EINVAL
	case !from.exists() || (swaps && !to.exists()):
		return unix.ENOENT
	case flags == unix.RENAME_NOREPLACE && to.exists():
		return unix.EEXIST
	case from.zone < scratch:
		return r.refuseWrite(from.path)
	case to.zone < scratch:
		return r.refuseWrite(to.path)
	case from.zone == scratch && to.zone == journalled && from.is(unix.S_IFREG) && !swaps:
		return r.bringIn(from, to)
	case from.zone != to.zone: // as between file systems, so programs copy
		return unix.EXDEV
	case from.zone == scratch:
		return unix.Renameat2(from.fd, from.name, to.fd, to.name, flags)
	case from.identity() == to.identity() && !strings.EqualFold(from.path, to.path), from.path == to.path:
		return nil // the kernel does nothing with two names of one file
	case change.Within(to.path, from.path):
		return unix.EINVAL
	case from.is(unix.S_IFREG) && !swaps && !r.guard.allows(to.path, put):
		return r.replaceGuarded(from, to)
	}
	moves, err := r.vetMove(from, to)
	if err == nil && swaps {
		var back []checkpoint.Move
		back, err = r.vetMove(to, from)
		moves = append(moves, back...)
	} else if err == nil {
		err = r.noteOtherNames(to)
	}
	if err != nil {
		return err
	}
	do := func() error { return unix.Renameat2(from.fd, from.name, to.fd, to.name, flags) }
	r.latest.forget()
	return r.unsaved(r.journal.Rename(do, moves))
}

// vetMove returns a move for from, and for each entry beneath it.
func (r *request) vetMove(from, to *target) (moves []checkpoint.Move, err error) {
	if !from.is(unix.S_IFDIR) {
		if err := r.vet(from, remove); err != nil {
			return nil, err
		}
		return []checkpoint.Move{{From: from.path, To: to.path}}, r.vet(to, put)
	}
	r.slow()
	err = filepath.WalkDir(from.path, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return r.unsaved(&checkpoint.UnsavedError{Path: path, Reason: "it cannot be listed"})
		}
		inside := path[len(from.path):]
		moves = append(moves, checkpoint.Move{From: path, To: to.path + inside})
		if err := r.vet(r.targetAt(path), remove); err != nil {
			return err
		}
		switch arrival := r.targetAt(to.path + inside); {
		case isCarriedAlong(path, inside) && arrival.zone == journalled && r.guard.allows(to.path+"/-", put):
			return nil
		case entry.IsDir():
			return r.vet(arrival, makeFolder)
		default:
			return r.vet(arrival, put)
		}
	})
	return moves, err
}

// bringIn moves a file from the command's own folders into the project. The command can swap what is at the
// source at any moment, so the file is held and linked, not renamed.
func (r *request) bringIn(from, to *target) error {
	if err := r.vet(to, put); err != nil {
		return err
	}
	file, err := r.openFile(from.path)
	if err != nil {
		return err
	}
	if !file.is(unix.S_IFREG) || file.stat.Nlink != 1 {
		return unix.EXDEV
	}
	return r.putInPlace(to, checkpoint.Open, func(draft string) error {
		if err := linkTo(file.fd, to.fd, draft); err != nil {
			return err
		}
		err := errors.Join(unix.Unlinkat(from.fd, from.name, 0), unix.Fstat(file.fd, &file.stat))
		if err == nil && file.stat.Nlink != 1 { // it was moved meanwhile, and so would keep a name there
			return unix.EXDEV
		}
		return err
	})
}

// putInPlace has fill make a file of another name beside t, which then takes the place of t.
func (r *request) putInPlace(t *target, intent checkpoint.Intent, fill func(draft string) error) error {
	if t.is(unix.S_IFDIR) {
		return unix.EISDIR
	}
	if err := r.noteOtherNames(t); err != nil {
		return err
	}
	draft := ".nacre-" + rand.Text()
	draftPath := filepath.Join(filepath.Dir(t.path), draft)
	do := func() error {
		err := fill(draft)
		if err == nil {
			err = unix.Renameat(t.fd, draft, t.fd, t.name)
		}
		if err != nil {
			_ = unix.Unlinkat(t.fd, draft, 0) // it may not have been made
		}
		return err
	}
	return r.record(t, do, checkpoint.Change{Path: draftPath, Intent: checkpoint.Create},
		checkpoint.Change{Path: t.path, Intent: checkpoint.Delete}, checkpoint.Change{Path: t.path, Intent: intent})
}

// replaceGuarded allows the two ways in which git replaces a config harmlessly: with the same text, and in a
// new repository with settings that run nothing.
func (r *request) replaceGuarded(from, to *target) error {
	if err := r.vet(from, remove); err != nil {
		return err
	}
	text, isRead := readSmall(from)
	present, isPresent := readSmall(to)
	switch {
	case isRead && isPresent && bytes.Equal(text, present):
	case isRead && r.guard.takesInertConfig(to.path) && repo.IsInert(string(text)):
		if err := r.writeAfresh(to, text, from.stat.Mode); err != nil {
			return err
		}
	default:
		return r.vet(to, put)
	}
	unlink := func() error { return unix.Unlinkat(from.fd, from.name, 0) }
	return r.record(from, unlink, checkpoint.Change{Path: from.path, Intent: checkpoint.Delete})
}

func readSmall(t *target) (text []byte, ok bool) {
	const mostBytes = 1 << 20
	if !t.is(unix.S_IFREG) || t.stat.Size > mostBytes {
		return nil, false
	}
	text, err := os.ReadFile(t.path)
	return text, err == nil
}

// writeAfresh puts text in a new file, since the command may still have the one that was checked open.
func (r *request) writeAfresh(t *target, text []byte, mode uint32) error {
	return r.putInPlace(t, checkpoint.Create, func(draft string) error {
		fd, err := unix.Openat(t.fd, draft, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|ownOpenFlags, mode&0o777)
		if err != nil {
			return err
		}
		file := os.NewFile(uintptr(fd), draft)
		_, err = file.Write(text)
		return errors.Join(err, file.Close())
	})
}

// vetBareRepository is for a HEAD that would make git heed a config which is already beside it.
func (r *request) vetBareRepository(head *target) error {
	for _, name := range gitConfigs {
		config, err := r.openEntry(filepath.Join(filepath.Dir(head.path), name))
		if err != nil || !config.exists() || config.is(unix.S_IFDIR) {
			continue
		}
		text, isRead := readSmall(config)
		if name != "config" || !isRead || !repo.IsInert(string(text)) {
			return r.refuse(unix.EACCES, Refusal{Want: Write, Path: head.path, Detail: runsLater})
		}
		if err := r.writeAfresh(config, text, config.stat.Mode); err != nil {
			return err
		}
	}
	return nil
}
