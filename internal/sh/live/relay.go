package live

import (
	"context"
	"io"
	"net/url"
	"os"
)

// relay copies the shell's output to screen, without the marks. If following it fails, the output
// still gets there, and a shell that waits is still reported so that it is released.
func (s *Session) relay(ctx context.Context, screen io.Writer) {
	defer close(s.drained)
	sieve := newSieve(s.Token)
	buffer := make([]byte, 64<<10)
	show := func(data []byte) {
		survive(func() { data = s.follower.shown(data) })
		_, _ = screen.Write(data) // a terminal that has gone sends a hang-up
	}
	marked := func(m mark) {
		turn, ended := Turn{}.endedBy(m)
		survive(func() { turn, ended = s.follower.marked(m) })
		s.stir()
		if !ended {
			return
		}
		s.announceDir(screen, turn.Dir)
		select {
		case s.turns <- turn:
		case <-ctx.Done():
		}
	}
	for {
		n, err := s.master.Read(buffer)
		s.showing.Lock()
		survive(func() { sieve.sift(buffer[:n], show, marked) })
		s.showing.Unlock()
		if err != nil {
			return
		}
	}
}

// announceDir tells the terminal when the shell has moved, so that it opens new tabs there.
func (s *Session) announceDir(screen io.Writer, dir string) {
	if s.terminalDir == "" || dir == "" || dir == s.terminalDir {
		return
	}
	s.terminalDir = dir
	hostname, _ := os.Hostname() // without it, the terminal assumes this machine
	address := url.URL{Scheme: "file", Host: hostname, Path: dir}
	_, _ = io.WriteString(screen, "\x1b]7;"+address.String()+"\a")
}

// survive calls work, and drops a panic in it, which would otherwise end nacre and so the shell.
func survive(work func()) {
	defer func() { _ = recover() }()
	work()
}
