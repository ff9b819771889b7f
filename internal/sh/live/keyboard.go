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
	fixKey  []byte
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

func (k *keyboard) start(s *Session, fixKey []byte) {
	k.fixKey = fixKey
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
	ctx, cancel := context.WithCancel(context.Background())
	var reading sync.WaitGroup
	k.stop = func() {
		cancel()
		reading.Wait()
	}
	reading.Go(func() { k.read(ctx) })
}

// read carries keys until ctx ends, or the user calls for help inside a program.
func (k *keyboard) read(ctx context.Context) {
	s := k.session
	watch := keyWatch{key: k.fixKey}
	buffer := make([]byte, 4096)
	for ctx.Err() == nil {
		inTime, cancel := context.WithCancel(ctx)
		if len(watch.held) > 0 {
			time.AfterFunc(keyPatience, cancel)
		}
		n, err := s.terminal.ReadKeys(inTime, buffer)
		hasGone := err != nil && inTime.Err() == nil
		cancel()
		keys := buffer[:n]
		if n > 0 && watch.mayFind(keys) && s.takesHelpKey() {
			before, found := watch.sift(keys)
			k.forward(before)
			if found {
				s.callForHelp()
				return
			}
			continue
		}
		watch.followPastes(keys)
		k.forward(append(watch.held, keys...))
		watch.held = nil
		if hasGone {
			return
		}
	}
}

// forward gives the shell's terminal keys that count as the user's.
func (k *keyboard) forward(keys []byte) {
	if len(keys) == 0 {
		return
	}
	s := k.session
	survive(func() { s.follower.typed(keys, proc.ModeOf(s.master) == proc.HiddenLines) })
	k.send(bytes.Clone(keys))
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
