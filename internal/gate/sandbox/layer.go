//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// layer is a writable overlay on one folder.
type layer struct {
	path         string
	root         handle // of the overlay
	lower, upper string // the folder as it was, and what the command has changed in it
	// mirrored holds how the folders that were made in upper beforehand looked, by path.
	mirrored map[string]*unix.Stat_t
}

// addLayer mounts a layer on folder. It shows the content of lower, which is real or its stand-in.
func (v *view) addLayer(folder string, real handle, lower string) error {
	storage, err := os.MkdirTemp(v.scratch.path(), "")
	if err != nil {
		return err
	}
	l := &layer{path: folder, lower: lower, upper: storage + "/upper", mirrored: map[string]*unix.Stat_t{}}
	if err := errors.Join(os.Mkdir(storage+"/work", 0o700), l.mirror(real, v.foldersToMirror(folder))); err != nil {
		return err
	}
	// With noatime, a new access time on a folder can only mean that the command set it.
	l.root, err = v.overlay(folder, unix.MOUNT_ATTR_NOATIME,
		"lowerdir="+lower, "upperdir="+l.upper, "workdir="+storage+"/work")
	if err == nil {
		v.layers = append(v.layers, l)
	}
	return err
}

// foldersToMirror returns folder, and the way down to each folder in it that was asked for, parents
// first. An overlay cannot copy a folder that another user or group owns, and so could change nothing
// beneath one.
func (v *view) foldersToMirror(folder string) []string {
	folders := []string{folder}
	for i := 0; i < len(folders) && !v.mounts.anyBelow(folder); i++ {
		folders = append(folders, v.stepsToWritable(folders[i])...)
	}
	return folders
}

// mirror makes folders in upper that look like the real ones.
func (l *layer) mirror(real handle, folders []string) error {
	for _, folder := range folders {
		if err := os.MkdirAll(l.upper+l.relative(folder), 0o700); err != nil {
			return err
		}
	}
	for _, folder := range folders {
		made := l.upper + l.relative(folder)
		l.mirrored[folder] = new(unix.Stat_t)
		if err := imitate(real.path()+l.relative(folder), made); err != nil {
			return err
		}
		if err := unix.Lstat(made, l.mirrored[folder]); err != nil {
			return err
		}
	}
	return nil
}

// relative returns what to add to lower or upper to reach path. It starts with a slash, so even
// for the layer's own folder it leads through a handle's link.
func (l *layer) relative(path string) string {
	return filepath.Join("/", strings.TrimPrefix(path, l.path))
}

// imitate gives made the owner, mode and times of real. An ordinary user cannot give a file away, so
// the owner's rights become those that the user really has.
func imitate(real, made string) error {
	var stat unix.Stat_t
	if err := unix.Lstat(real, &stat); err != nil {
		return err
	}
	mode := stat.Mode & 0o7777
	if os.Geteuid() == 0 {
		_ = unix.Lchown(made, int(stat.Uid), int(stat.Gid)) // in a container, not every id exists
	} else {
		mode &^= 0o700
		for _, right := range []uint32{unix.R_OK, unix.W_OK, unix.X_OK} {
			if permitted(real, right) {
				mode |= right << 6
			}
		}
	}
	var err error
	if stat.Mode&unix.S_IFMT != unix.S_IFLNK {
		err = unix.Chmod(made, mode)
	}
	times := []unix.Timespec{stat.Atim, stat.Mtim}
	return errors.Join(err, unix.UtimesNanoAt(unix.AT_FDCWD, made, times, unix.AT_SYMLINK_NOFOLLOW))
}

// permitted reports whether the user has a right to a real file, were its mount not read-only.
func permitted(path string, right uint32) bool {
	err := unix.Access(path, right)
	return err == nil || errors.Is(err, unix.EROFS)
}

// emptyProp is an empty folder, since an overlay with no upper folder needs two lower ones.
const emptyProp = "/empty"

// overlayReadOnly mounts a read-only overlay on folder. One that the kernel cannot overlay is still read-only.
func (v *view) overlayReadOnly(folder string, real handle) {
	if !v.mounts.holding(folder).local() || !permitted(real.path(), unix.X_OK) {
		return
	}
	lower := "lowerdir=" + real.path() + ":" + v.props.path() + emptyProp
	if root, err := v.overlay(folder, unix.MOUNT_ATTR_RDONLY, lower); err == nil {
		closeAll(root)
	}
}

// mask puts a FIFO that leads nowhere in the place of a real one.
func (v *view) mask(fifo string) error {
	inert := v.props.path() + "/fifo" + strconv.Itoa(v.masked)
	v.masked++
	err := errors.Join(unix.Mkfifo(inert, 0o600), bind(inert, fifo),
		unix.MountSetattr(unix.AT_FDCWD, fifo, 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}))
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, unix.EACCES) { // gone, or out of the command's reach too
		return nil
	}
	return err
}

func (v *view) overlay(folder string, attributes int, options ...string) (handle, error) {
	if v.mounts.holding(folder).noExec {
		attributes |= unix.MOUNT_ATTR_NOEXEC
	}
	return mountNew("overlay", folder, attributes, append(options, "userxattr")...)
}
