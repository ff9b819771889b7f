package proc

import (
	"sync"
	"time"
)

// suspension keeps count of the time that a command has spent stopped, which is no part of its timeout.
type suspension struct {
	mu    sync.Mutex
	total time.Duration
}

// during calls wait, which returns once nacre has been continued, with the command stopped.
func (s *suspension) during(process *process, wait func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	began := time.Now()
	resume := process.pause()
	wait()
	resume()
	s.total += time.Since(began)
}

// take returns the time since it was last called. It waits for a suspension to end.
func (s *suspension) take() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	total := s.total
	s.total = 0
	return total
}
