package live

import (
	"bytes"
	"context"
	"sync"
	"time"

	"nacre/internal/sh/proc"
)

const ctrlC = '\x03'

// keyboard carries the user's keys to the shell.
type keyboard struct {
	session *Session
	// A writer of its own keeps a long paste that nothing reads from holding anything else up.
	queue   chan keystrokes
	pending sync.WaitGroup
	stop    func() // stops reading
}

type keystrokes struct {
	keys []byte
	// atPrompt keeps them until the line editor has the terminal, which would otherwise echo them early.
	atPrompt bool
}

func (k *keyboard) start(s *Session) {
	k.session = s
	k.queue = make(chan keystrokes, 256)
	go func() {
		for next := range k.queue {
			if next.atPrompt {
				s.awaitLineEditor()
			}
			_, _ = s.master.Write(next.keys) // it fails only once the shell has gone
			k.pending.Done()
		}
	}()
}

// awaitLineEditor waits a while for the shell's line editor to take the terminal.
func (s *Session) awaitLineEditor() {
	deadline := time.Now().Add(time.Second)
	for proc.ModeOf(s.master) != proc.SingleKeys && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
	}
}

func (k *keyboard) send(keys []byte) { k.enqueue(keystrokes{keys: keys}) }

// replay must come before resume, so that the keys stay in order.
func (k *keyboard) replay(keys []byte) { k.enqueue(keystrokes{keys, true}) }

func (k *keyboard) enqueue(next keystrokes) {
	k.pending.Add(1)
	k.queue <- next
}

func (k *keyboard) resume() {
	s := k.session
	ctx, cancel := context.WithCancel(context.Background())
	var reading sync.WaitGroup
	k.stop = func() {
		cancel()
		reading.Wait()
	}
	reading.Go(func() {
		for buffer := make([]byte, 4096); ; {
			n, err := s.terminal.ReadKeys(ctx, buffer)
			if err != nil {
				return
			}
			survive(func() { s.follower.typed(buffer[:n], proc.ModeOf(s.master) == proc.HiddenLines) })
			k.enqueue(keystrokes{keys: bytes.Clone(buffer[:n])})
		}
	})
}

// pause stops reading, and returns the keys that the shell has yet to read. The shell must be waiting.
func (k *keyboard) pause() (unread []byte) {
	flushed := make(chan struct{})
	go func() {
		k.stop()
		k.pending.Wait()
		close(flushed)
	}()
	for {
		select {
		case <-flushed:
			return append(unread, takeBack(k.session.slave)...)
		case <-time.After(5 * time.Millisecond): // the terminal is full
			unread = append(unread, takeBack(k.session.slave)...)
		}
	}
}
