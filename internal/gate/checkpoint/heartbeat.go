package checkpoint

import (
	"os"
	"sync"
	"time"

	"nacre/internal/base/worker"
)

// beatAfter returns the time between two beats once a command has run that long. They slow down, so that
// one which runs for days wakes nothing much.
func beatAfter(elapsed time.Duration) time.Duration {
	return min(max(elapsed/20, 200*time.Millisecond), 10*time.Second)
}

// beat keeps moving the time of a running record's lock until stop is called. If the process is killed,
// that time says when, and so tells the command's changes from later ones.
func (s Store) beat(h *header) (stop func()) {
	path, started := s.path(recordsFolder, h.id, runningLock), h.Started
	done := make(chan struct{})
	var beating worker.Group
	beating.Go(func() {
		for {
			select {
			case <-done:
				return
			case now := <-time.After(beatAfter(time.Since(started))):
				_ = os.Chtimes(path, now, now) // a missed beat only makes more conflicts
			}
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		beating.Wait()
	})
}

// killedBy returns a time by which the process of a running record had certainly died. Version 1 cannot tell.
func (s Store) killedBy(h *header) (_ time.Time, known bool) {
	lock, err := os.Stat(s.path(recordsFolder, h.id, runningLock))
	if err != nil || h.Started.IsZero() {
		return time.Time{}, false
	}
	const slack = 100 * time.Millisecond
	return lock.ModTime().Add(beatAfter(lock.ModTime().Sub(h.Started)) + slack), true
}

// cautionLaterChanges marks what changed after a killed command must have ended. A deletion has no time,
// but putting a file back loses nothing.
func (all differences) cautionLaterChanges(killed time.Time) {
	for _, d := range all {
		if d.after.kind != absent && d.after.kind != folder && !d.witness && d.after.ctime > killed.UnixNano() {
			d.setCaution("it changed after nacre was stopped, so that may be later work")
		}
	}
}
