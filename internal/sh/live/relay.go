package live

import (
	"context"
	"io"
)

// relay copies the shell's output to screen, without the marks. If following it fails, the output
// still gets there, and a shell that waits is still reported so that it is released.
func (s *Session) relay(ctx context.Context, screen io.Writer) {
	defer close(s.drained)
	sieve, buffer := newSieve(s.Token), make([]byte, 64<<10)
	show := func(data []byte) {
		survive(func() { data = s.follower.shown(data) })
		_, _ = screen.Write(data) // a terminal that has gone sends a hang-up
	}
	marked := func(m mark) {
		turn, ended := Turn{}.endedBy(m)
		if survive(func() { turn, ended = s.follower.marked(m) }); ended {
			select {
			case s.turns <- turn:
			case <-ctx.Done():
			}
		}
	}
	for {
		n, err := s.master.Read(buffer)
		if survive(func() { sieve.sift(buffer[:n], show, marked) }); err != nil {
			return
		}
	}
}

// survive calls work, and drops a panic in it, which would otherwise end nacre and so the shell.
func survive(work func()) {
	defer func() { _ = recover() }()
	work()
}
