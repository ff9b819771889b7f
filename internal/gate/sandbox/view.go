//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/change"
)

// view is the file system as the command sees it.
//
// Every real mount is made read-only first, so nothing that follows can expose one to writing. The
// folders that were asked for then get a layer: an overlay whose changes go to the scratch space.
// The others get a veil: a read-only overlay. A read-only mount still lets a FIFO be read and
// written and a file be locked, but through an overlay neither reaches anyone outside.
//
// The kernel refuses to overlay a folder that has mounts beneath it, as that would reveal what they
// hide. Such a folder is covered one child at a time, and if it should be writable, a stand-in takes
// its own place.
type view struct {
	mounts   mountTable
	writable []string // sorted, so that a folder comes before those in it
	scratch  handle   // a tmpfs with a cap, for all that the command writes
	props    handle   // a tmpfs for what the view itself is made from
	copied   int64    // bytes put in stand-ins
	masked   int      // FIFOs
	layers   []*layer
}

func buildView(trial Trial, mounts mountTable) (*view, error) {
	sealed := unix.MountAttr{
		Attr_set:    unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NODEV | unix.MOUNT_ATTR_NOSUID,
		Propagation: unix.MS_PRIVATE,
	}
	if err := unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &sealed); err != nil {
		return nil, fmt.Errorf("making the real files read-only: %w", err)
	}
	v := &view{mounts: mounts, writable: slices.Compact(slices.Sorted(slices.Values(trial.Writable)))}
	if err := v.mountStorage(trial.Limits.Disk); err != nil {
		return nil, err
	}
	if err := errors.Join(v.cover("/"), v.cover(sharedMemory)); err != nil {
		return nil, err
	}
	// Until now the working directory was the real one.
	if err := os.Chdir(trial.Dir); err != nil {
		return nil, refusal{cause: err.Error()}
	}
	if v.layerOf(trial.Dir) == nil && !mounts.holding(trial.Dir).readOnly && !mounts.anyBelow(trial.Dir) {
		cause := fmt.Sprintf("%s cannot be overlaid (its file system is %s)", trial.Dir, mounts.holding(trial.Dir).kind)
		return nil, refusal{cause, "try from another folder"}
	}
	return v, nil
}

// mountStorage mounts the view's own file systems on /dev, and a new /dev over them to hide them.
func (v *view) mountStorage(disk int64) error {
	devices, err := hold("/dev")
	if err != nil {
		return fmt.Errorf("opening /dev: %w", err)
	}
	defer closeAll(devices)
	if v.props, err = mountNew("tmpfs", "/dev", 0); err != nil {
		return err
	}
	if v.scratch, err = mountNew("tmpfs", "/dev", 0, scratchOptions(disk)...); err != nil {
		return err
	}
	// Without these an overlay mounts, but cannot record that a folder was replaced.
	if err := unix.Setxattr(v.scratch.path(), "user.probe", nil, 0); err != nil {
		return fmt.Errorf("setting an extended attribute on tmpfs: %w", err)
	}
	return errors.Join(os.Mkdir(v.props.path()+emptyProp, 0o700), replaceDevices(devices))
}

// cover puts layers and veils over folder and all beneath it.
func (v *view) cover(folder string) error {
	if !v.worthCovering(folder) {
		return nil
	}
	real, err := hold(folder)
	if err != nil {
		return nil // what is gone or out of reach needs no cover
	}
	if !v.mounts.anyBelow(folder) {
		v.coverWhole(folder, real)
		return nil
	}
	defer closeAll(real)
	entries, unlisted := os.ReadDir(folder)
	var replaced bool
	if unlisted == nil && v.shouldBeWritable(folder) {
		if replaced, err = v.standIn(folder, real, entries); err != nil {
			return fmt.Errorf("overlaying %s: %w", folder, err)
		}
	}
	children := v.stepsToWritable(folder) // known even if it cannot be listed
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if entry.IsDir() {
			children = append(children, path)
		} else if entry.Type() == fs.ModeNamedPipe && !replaced {
			if err := v.mask(path); err != nil {
				return fmt.Errorf("hiding the FIFO %s: %w", path, err)
			}
		}
	}
	slices.Sort(children)
	for _, child := range slices.Compact(children) {
		if err := v.cover(child); err != nil {
			return err
		}
	}
	return nil
}

// coverWhole is cover for a folder with no mounts beneath it. It takes over real.
func (v *view) coverWhole(folder string, real handle) {
	if v.shouldBeWritable(folder) && v.addLayer(folder, real, real.path()) == nil {
		return
	}
	defer closeAll(real)
	v.overlayReadOnly(folder, real)
	for _, inner := range v.writable {
		if inner == folder || !change.Within(inner, folder) || v.layerOf(inner) != nil || !v.shouldBeWritable(inner) {
			continue
		}
		if lower, err := hold(real.path() + strings.TrimPrefix(inner, folder)); err == nil {
			_ = v.addLayer(inner, lower, lower.path()) // without one it stays read-only
		}
	}
}

// worthCovering leaves out the kernel's folders, those of installed programs, which hold no FIFOs
// and are slower through an overlay, and mounts that could hang if touched, unless they were asked for.
func (v *view) worthCovering(folder string) bool {
	switch folder {
	case "/dev", "/proc", "/sys":
		return false
	case "/usr", "/boot", "/snap", "/nix", "/gnu":
		return v.shouldBeWritable(folder) || v.writableWithin(folder)
	}
	return folder == "/" || v.mounts.holding(folder).local() || v.shouldBeWritable(folder) || v.writableWithin(folder)
}

func (v *view) shouldBeWritable(folder string) bool {
	on := v.mounts.holding(folder)
	return !on.readOnly && (folder == sharedMemory || slices.ContainsFunc(v.writable, func(asked string) bool {
		return change.Within(folder, asked) && (on.local() || change.Within(asked, on.path))
	}))
}

func (v *view) writableWithin(folder string) bool {
	return slices.ContainsFunc(v.writable, func(asked string) bool { return change.Within(asked, folder) })
}

// stepsToWritable returns the children of folder that are or hold a folder that was asked for.
func (v *view) stepsToWritable(folder string) (children []string) {
	for _, path := range v.writable {
		if path == folder || !change.Within(path, folder) {
			continue
		}
		for filepath.Dir(path) != folder {
			path = filepath.Dir(path)
		}
		children = append(children, path)
	}
	return children
}

// layerOf returns the layer that takes the changes made in folder, or nil.
func (v *view) layerOf(folder string) *layer {
	for _, l := range v.layers {
		if l.path == folder || (change.Within(folder, l.path) && !v.mounts.anyBelow(l.path)) {
			return l
		}
	}
	return nil
}
