//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/restrict"
)

// place is a name in a folder of a layer.
type place struct {
	folder handle
	name   string
	path   string // absolute, with no link before the name
	layer  *layer
}

func (p place) beside(name string) place {
	return place{p.folder, name, filepath.Join(filepath.Dir(p.path), name), p.layer}
}

func (p place) stat() (stat unix.Stat_t, err error) {
	return stat, unix.Fstatat(int(p.folder), p.name, &stat, unix.AT_SYMLINK_NOFOLLOW)
}

func (p place) renameTo(other place) error {
	return unix.Renameat(int(p.folder), p.name, int(other.folder), other.name)
}

func (p place) open(flags int, mode uint32) (*os.File, error) {
	fd, err := unix.Openat(int(p.folder), p.name, flags|unix.O_NOFOLLOW|unix.O_CLOEXEC, mode)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), p.name), nil
}

// inside returns the place of a name in the folder at p, which is open.
func (p place) inside(opened *os.File, name string) place {
	return place{handle(opened.Fd()), name, filepath.Join(p.path, name), p.layer}
}

func (p place) remove() error { return os.RemoveAll(p.folder.path() + "/" + p.name) }

// setTimes also has the overlay copy up what is still only in the real folder.
func (p place) setTimes(like *unix.Stat_t) error {
	return unix.UtimesNanoAt(int(p.folder), p.name, []unix.Timespec{like.Atim, like.Mtim}, unix.AT_SYMLINK_NOFOLLOW)
}

// atWorkingFolder is AT_FDCWD as a call's argument.
const atWorkingFolder = 1<<64 + unix.AT_FDCWD

// prepareRename notes where the things that a call will rename came from, and makes them movable. A rename
// that is bound to fail for another reason is left to do so.
func (m *moves) prepareRename(ctx context.Context, c *restrict.Call) error {
	arguments := c.Arguments
	if c.Number == restrict.SysRename {
		arguments = [6]uint64{atWorkingFolder, arguments[0], atWorkingFolder, arguments[1]}
	}
	from, err := m.locate(c, arguments[0], arguments[1])
	if err != nil {
		return nil
	}
	defer closeAll(from.folder)
	to, err := m.locate(c, arguments[2], arguments[3])
	if err != nil {
		return nil
	}
	defer closeAll(to.folder)
	if from.layer == nil || from.layer != to.layer {
		return nil
	}
	err = m.makeMovable(ctx, from, c)
	if err == nil && c.Number == unix.SYS_RENAMEAT2 && arguments[4]&unix.RENAME_EXCHANGE != 0 {
		err = m.makeMovable(ctx, to, c)
	}
	if cause, ok := errors.AsType[unix.Errno](err); ok {
		return cause // without the temporary name
	}
	return err
}

// locate finds what the caller means by a descriptor and the address of a path.
func (m *moves) locate(c *restrict.Call, descriptor, address uint64) (place, error) {
	path, err := c.ReadPath(address)
	if err != nil {
		return place{}, err
	}
	parent, name := filepath.Split(strings.TrimRight(path, "/"))
	if name == "" || name == "." || name == ".." {
		return place{}, unix.EBUSY
	}
	folder, real, err := resolve(c, descriptor, parent+".")
	return place{folder, name, filepath.Join(real, name), m.view.layerOf(real)}, err
}

// resolve follows a path as the caller would from a descriptor, and returns its absolute form too.
func resolve(c *restrict.Call, descriptor uint64, path string) (found handle, real string, err error) {
	start := c.ProcPath("fd/" + strconv.Itoa(int(int32(descriptor))))
	if int32(descriptor) == unix.AT_FDCWD || filepath.IsAbs(path) {
		start = c.ProcPath("cwd")
	}
	base, err := hold(start)
	if err != nil {
		return -1, "", err
	}
	defer closeAll(base)
	// Here /proc/self/fd would lead to this process's descriptors, and so behind the overlays.
	how := unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_MAGICLINKS}
	fd, err := unix.Openat2(int(base), path, &how)
	if err != nil {
		return -1, "", err
	}
	if real, err = os.Readlink(handle(fd).path()); err != nil {
		closeAll(handle(fd))
	}
	return handle(fd), real, err
}

// makeMovable puts what is at p wholly in the overlay, since an unprivileged overlay can rename no other folder.
func (m *moves) makeMovable(ctx context.Context, p place, c *restrict.Call) error {
	stat, err := p.stat()
	if err != nil || ctx.Err() != nil {
		return nil
	}
	spare := p.beside(".nacre-" + strconv.FormatUint(c.ID, 36))
	if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		return m.prepareFile(p, spare, &stat)
	}
	if err := p.renameTo(spare); err == nil {
		return spare.renameTo(p)
	} else if !errors.Is(err, unix.EXDEV) {
		return nil
	}
	if err := m.makeLikeness(ctx, p, spare); err != nil {
		return errors.Join(err, spare.remove())
	}
	if err := errors.Join(p.remove(), spare.renameTo(p)); err != nil {
		return err
	}
	if cwd, _ := os.Readlink(c.ProcPath("cwd")); strings.HasSuffix(cwd, " (deleted)") {
		return errors.New("it is the folder that the command is working in")
	}
	return nil
}

// prepareFile leaves the rename itself to meet any failure, and so to give the command the right error.
func (m *moves) prepareFile(p, spare place, stat *unix.Stat_t) error {
	from := m.originOf(p, stat)
	if from == nil {
		return nil
	}
	hollow, err := m.shouldHollow(p, stat)
	switch {
	case err != nil:
		return err
	case !hollow:
		_ = p.setTimes(stat)
	case makeHollow(spare, from, stat) == nil && spare.renameTo(p) == nil:
		from.isHollow = true
	default:
		_ = spare.remove()
	}
	m.note(p, from)
	return nil
}

// makeLikeness makes a new tree of folders that holds the same files as an old one.
func (m *moves) makeLikeness(ctx context.Context, old, made place) error {
	stat, err := old.stat()
	if err = errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	from := m.originOf(old, &stat)
	hollow, err := m.shouldHollow(old, &stat)
	switch {
	case err != nil:
	case stat.Mode&unix.S_IFMT == unix.S_IFDIR:
		err = m.makeFolderLikeness(ctx, old, made, &stat)
	case hollow && from != nil:
		err = makeHollow(made, from, &stat)
		from.isHollow = true
	default:
		err = unix.Linkat(int(old.folder), old.name, int(made.folder), made.name, 0)
	}
	m.note(made, from)
	return err
}

func (m *moves) makeFolderLikeness(ctx context.Context, old, made place, stat *unix.Stat_t) error {
	oldFolder, err := old.open(unix.O_DIRECTORY, 0)
	if err != nil {
		return err
	}
	defer closeAll(oldFolder)
	names, err := oldFolder.Readdirnames(0)
	if err := errors.Join(err, unix.Mkdirat(int(made.folder), made.name, 0o700)); err != nil {
		return err
	}
	madeFolder, err := made.open(unix.O_DIRECTORY, 0)
	if err != nil {
		return err
	}
	defer closeAll(madeFolder)
	for _, name := range names {
		if err := m.makeLikeness(ctx, old.inside(oldFolder, name), made.inside(madeFolder, name)); err != nil {
			return err
		}
	}
	_ = madeFolder.Chown(int(stat.Uid), int(stat.Gid)) // only root can, and only root's could differ
	return errors.Join(unix.Fchmod(int(madeFolder.Fd()), stat.Mode), made.setTimes(stat))
}

// renamingTime is added to the time limit of a trial with hollow files, for making them.
const renamingTime = time.Minute
