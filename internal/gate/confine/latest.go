//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"golang.org/x/sys/unix"

	"nacre/internal/gate/procfs"
)

// latestFile is the file that the command has just created, until the journal next hears of anything. An archiver
// sets its time, owner and mode straight away, through the descriptor. The journal has nothing to save for that
// and the guard has allowed the path, so those calls can skip both, and the search for the file's name.
type latestFile struct {
	file identity
	// process is a descriptor for that of thread, or 0.
	thread  uint32
	process int
}

func (l *latestFile) remember(fd int) {
	var t target
	if unix.Fstat(fd, &t.stat) == nil {
		l.file = t.identity()
	}
}

func (l *latestFile) forget() { l.file = identity{} }

func (l *latestFile) close() {
	if l.process != 0 {
		closeFD(l.process)
	}
	l.process = 0
}

// asLatest returns the file of one of the caller's descriptors if it is the latest, or else nil.
func (r *request) asLatest(descriptor int) *target {
	l := &r.latest
	if l.file == (identity{}) || !r.ability.LendsSockets {
		return nil
	}
	if l.thread != r.Thread || l.process == 0 {
		l.close()
		process, err := r.openProcess()
		if err != nil {
			return nil
		}
		l.thread, l.process = r.Thread, process
	}
	t := &target{zone: journalled, isLatest: true}
	var err error
	t.fd, err = r.hold(unix.PidfdGetfd(l.process, descriptor, 0))
	if err != nil || unix.Fstat(t.fd, &t.stat) != nil || t.identity() != l.file {
		return nil
	}
	return t
}

// openProcess returns a descriptor for the caller's.
func (r *request) openProcess() (int, error) {
	return unix.PidfdOpen(procfs.Status(int(r.Thread), "Tgid", 10), 0)
}
