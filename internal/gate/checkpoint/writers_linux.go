package checkpoint

import (
	"errors"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/procfs"
)

// findWriters returns the processes that have each file open for writing, among those that the user may see.
func findWriters() map[inode][]writer {
	writers := map[inode][]writer{}
	for _, pid := range procfs.Processes() {
		if pid == os.Getpid() {
			continue
		}
		folder := "/proc/" + strconv.Itoa(pid)
		descriptors, _ := os.ReadDir(folder + "/fd") // it may have ended, or be another user's
		for _, descriptor := range descriptors {
			if file, isWritten := writtenThrough(folder + "/fd/" + descriptor.Name()); isWritten {
				writers[file] = append(writers[file], describeWriter(pid, folder, descriptor.Name()))
			}
		}
	}
	return writers
}

// writtenThrough returns the regular file behind one of /proc's links, if it is open for writing.
func writtenThrough(link string) (inode, bool) {
	var stat unix.Stat_t
	// The link's own permissions say how it was opened.
	if unix.Lstat(link, &stat) != nil || stat.Mode&unix.S_IWUSR == 0 {
		return inode{}, false
	}
	if unix.Stat(link, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return inode{}, false
	}
	return inode{uint64(stat.Dev), stat.Ino}, true //nolint:unconvert // its width differs between systems
}

func describeWriter(pid int, folder, descriptor string) writer {
	name, _ := os.ReadFile(folder + "/comm") // what is missing only makes the writer look worse
	info, _ := os.ReadFile(folder + "/fdinfo/" + descriptor)
	w := writer{pid: pid, program: strings.TrimSpace(string(name))}
	for line := range strings.Lines(string(info)) {
		switch field, value, _ := strings.Cut(strings.TrimSpace(line), ":\t"); field {
		case "pos":
			w.offset, _ = strconv.ParseInt(value, 10, 64)
		case "flags":
			flags, _ := strconv.ParseInt(value, 8, 64)
			w.appends = flags&unix.O_APPEND != 0
			w.streams = flags&unix.O_ACCMODE == unix.O_WRONLY
		}
	}
	return w
}

// tryLease is a quick look at one file: the kernel refuses a read lease on one that is open for writing.
func tryLease(path string) error {
	file, err := openFile(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // which ends the lease
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return err
}

func mayBeOpenForWriting(path string) bool { return errors.Is(tryLease(path), unix.EAGAIN) }

// hasNoWriter is false where that cannot be told.
func hasNoWriter(path string) bool { return tryLease(path) == nil }
