//go:build linux

// Package procfs reads Linux's /proc with bare system calls, of which it needs half as many as package os.
package procfs

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Text returns a file's, or "" if it cannot be read, as when its process has ended.
func Text(path string) string {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer func() { _ = unix.Close(fd) }()
	const usualSize = 2048
	for text := make([]byte, 0, usualSize); ; text = slices.Grow(text, 1) {
		length, _ := unix.Read(fd, text[len(text):cap(text)])
		if length <= 0 {
			return string(text)
		}
		text = text[:len(text)+length]
	}
}

// Of returns the text of an entry in a process's folder.
func Of(pid int, entry string) string { return Text("/proc/" + strconv.Itoa(pid) + "/" + entry) }

// Status returns a number from a process's status, or -1.
func Status(pid int, field string, base int) int { return numberIn(Of(pid, "status"), field, base) }

func numberIn(status, field string, base int) int {
	_, value, _ := strings.Cut(status, "\n"+field+":\t")
	value, _, _ = strings.Cut(value, "\n")
	number, err := strconv.ParseInt(value, base, 32)
	if err != nil {
		return -1
	}
	return int(number)
}

// Umasks keeps the status of the last thread open, since opening that takes as long as reading it.
type Umasks struct{ thread, fd int }

// Of returns the present umask of a thread, or -1.
func (u *Umasks) Of(thread int) int {
	var start [128]byte // it is on the second line
	if thread == u.thread {
		if length, err := unix.Pread(u.fd, start[:], 0); err == nil {
			return numberIn(string(start[:length]), "Umask", 8)
		}
	}
	u.Close() // its thread may have ended, and another have the number
	fd, err := unix.Open("/proc/"+strconv.Itoa(thread)+"/status", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return -1
	}
	u.thread, u.fd = thread, fd
	length, _ := unix.Pread(fd, start[:], 0)
	return numberIn(string(start[:max(length, 0)]), "Umask", 8)
}

// Close leaves it ready for further use.
func (u *Umasks) Close() {
	if u.thread != 0 {
		_ = unix.Close(u.fd)
	}
	u.thread = 0
}

// Processes returns the IDs of all that can be seen.
func Processes() (pids []int) {
	fd, err := unix.Open("/proc", unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = unix.Close(fd) }()
	for listing := make([]byte, 16<<10); ; {
		length, _ := unix.ReadDirent(fd, listing)
		if length <= 0 {
			return pids
		}
		_, _, names := unix.ParseDirent(listing[:length], -1, nil)
		for _, name := range names {
			if pid, err := strconv.Atoi(name); err == nil {
				pids = append(pids, pid)
			}
		}
	}
}

// Parent returns -1 for a process that has gone.
func Parent(pid int) int {
	stat := Of(pid, "stat")
	afterName := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(afterName) < 2 {
		return -1
	}
	parent, _ := strconv.Atoi(afterName[1])
	return parent
}

// Descends reports whether a process or thread is beneath ancestor.
func Descends(pid, ancestor int) bool {
	for start, retries := pid, 3; pid > 1; {
		switch pid = Parent(pid); {
		case pid == ancestor:
			return true
		case pid < 0 && retries > 0: // one in between has ended, and its children have a new parent
			pid = start
			retries--
		}
	}
	return false
}
