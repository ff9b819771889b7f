//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"nacre/internal/gate/restrict"

	"golang.org/x/sys/unix"
)

// place is a name in a folder.
type place struct {
	folder handle
	mount  uint64
	name   string
}

// prepareRename makes a rename of a folder possible. An unprivileged overlay can only rename a folder
// that was made in it, so one that was not is first replaced by its likeness. A rename that is bound
// to fail for another reason is left to do so.
func prepareRename(ctx context.Context, c *restrict.Call) error {
	here := int64(unix.AT_FDCWD)
	arguments := c.Arguments
	if c.Number == restrict.SysRename {
		arguments = [6]uint64{uint64(here), arguments[0], uint64(here), arguments[1]}
	}
	from, err := locate(c, arguments[0], arguments[1])
	if err != nil {
		return nil
	}
	defer closeAll(from.folder)
	to, err := locate(c, arguments[2], arguments[3])
	if err != nil {
		return nil
	}
	defer closeAll(to.folder)
	if from.mount != to.mount {
		return nil
	}
	err = from.makeMovable(ctx, c)
	if err == nil && c.Number == unix.SYS_RENAMEAT2 && arguments[4]&unix.RENAME_EXCHANGE != 0 {
		err = to.makeMovable(ctx, c)
	}
	if cause, ok := errors.AsType[unix.Errno](err); ok {
		return cause // without the temporary name
	}
	return err
}

// locate finds what the caller means by a descriptor and the address of a path.
func locate(c *restrict.Call, descriptor, address uint64) (place, error) {
	start := c.ProcPath("fd/" + strconv.Itoa(int(int32(descriptor))))
	path := strings.TrimRight(unix.ByteSliceToString(c.Read(address, unix.PathMax)), "/")
	if int32(descriptor) == unix.AT_FDCWD || filepath.IsAbs(path) {
		start = c.ProcPath("cwd")
	}
	base, err := hold(start)
	if err != nil {
		return place{}, err
	}
	defer closeAll(base)
	parent, name := filepath.Split(path)
	// Here /proc/self/fd would lead to this process's descriptors, and so behind the overlays.
	how := unix.OpenHow{Flags: unix.O_PATH | unix.O_DIRECTORY | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_MAGICLINKS}
	folder, err := unix.Openat2(int(base), parent+".", &how)
	if err != nil {
		return place{}, err
	}
	var stat unix.Statx_t
	_ = unix.Statx(folder, "", unix.AT_EMPTY_PATH, unix.STATX_MNT_ID, &stat) // it only saves needless work
	return place{handle(folder), stat.Mnt_id, name}, nil
}

func (p place) makeMovable(ctx context.Context, c *restrict.Call) error {
	if info, err := os.Lstat(p.folder.path() + "/" + p.name); err != nil || !info.IsDir() || ctx.Err() != nil {
		return nil
	}
	root, err := os.OpenRoot(p.folder.path())
	if err != nil {
		return err
	}
	defer closeAll(root)
	spare := ".nacre-" + strconv.FormatUint(c.ID, 36)
	if err := root.Rename(p.name, spare); err == nil {
		return root.Rename(spare, p.name)
	} else if !errors.Is(err, unix.EXDEV) {
		return nil
	}
	if err := linkTree(ctx, root, p.name, spare); err != nil {
		return errors.Join(err, root.RemoveAll(spare))
	}
	if err := errors.Join(root.RemoveAll(p.name), root.Rename(spare, p.name)); err != nil {
		return err
	}
	if cwd, _ := os.Readlink(c.ProcPath("cwd")); strings.HasSuffix(cwd, " (deleted)") {
		return errors.New("it is the folder that the command is working in")
	}
	return nil
}

// linkTree makes a new tree of folders that holds the same files as an old one.
func linkTree(ctx context.Context, root *os.Root, old, made string) error {
	info, err := root.Lstat(old)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	if !info.IsDir() {
		return root.Link(old, made)
	}
	folder, err := root.OpenFile(old, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return err
	}
	names, err := folder.Readdirnames(0)
	if err := errors.Join(err, folder.Close(), root.Mkdir(made, 0o700)); err != nil {
		return err
	}
	for _, name := range names {
		if err := linkTree(ctx, root, old+"/"+name, made+"/"+name); err != nil {
			return err
		}
	}
	stat := info.Sys().(*syscall.Stat_t)
	_ = root.Lchown(made, int(stat.Uid), int(stat.Gid)) // only root can, and only root's could differ
	return errors.Join(root.Chmod(made, info.Mode()), root.Chtimes(made, time.Unix(stat.Atim.Unix()), info.ModTime()))
}
