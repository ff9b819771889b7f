//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// sharedMemory is the one real folder that stays in /dev.
const sharedMemory = "/dev/shm"

// replaceDevices mounts a /dev that has only the harmless devices. The real one is the handle.
func replaceDevices(real handle) error {
	dev, err := mountNew("tmpfs", "/dev", unix.MOUNT_ATTR_NOEXEC, "mode=755")
	if err != nil {
		return err
	}
	defer closeAll(dev)
	for _, name := range []string{"/null", "/zero", "/full", "/random", "/urandom"} {
		err = errors.Join(err,
			unix.Mknod("/dev"+name, unix.S_IFREG, 0),
			bind(real.path()+name, "/dev"+name),
			// It stays read-only, which allows writing to a device but not changing its mode.
			unix.MountSetattr(unix.AT_FDCWD, "/dev"+name, 0, &unix.MountAttr{Attr_clr: unix.MOUNT_ATTR_NODEV}))
	}
	for name, target := range map[string]string{"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"} {
		err = errors.Join(err, os.Symlink("/proc/self/fd"+target, "/dev/"+name))
	}
	if info, missing := os.Lstat(real.path() + "/shm"); missing == nil && info.IsDir() {
		err = errors.Join(err, os.Mkdir(sharedMemory, 0o755), bind(real.path()+"/shm", sharedMemory))
	}
	readOnly := unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}
	return errors.Join(err, unix.MountSetattr(unix.AT_FDCWD, "/dev", 0, &readOnly))
}
