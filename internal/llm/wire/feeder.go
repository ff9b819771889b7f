package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"time"
)

// lineFeeder sits between the network and a scanner. It flushes the listener before each wait, so
// a slow stream is shown at once and a fast one in few writes. And it reads on until it has a line
// end, because a scanner searches its whole buffer again after every read, which on a large event
// in small packets would take quadratic time.
type lineFeeder struct {
	buffered *bufio.Reader
	listener Listener
	err      error // what ended the reading
	drained  bool
	hurried  int // how many small reads in a row have had no wait to speak of

	// The first and last bytes are kept to explain a stream that goes wrong.
	start, end []byte
}

func (f *lineFeeder) stoppedMidLine() bool { return f.drained && !bytes.HasSuffix(f.end, []byte("\n")) }

func (f *lineFeeder) Read(p []byte) (int, error) {
	const kept = 4 << 10
	n := 0
	for f.err == nil && n < len(p) {
		if f.buffered.Buffered() == 0 {
			f.err = f.await()
			if f.err != nil {
				break
			}
		}
		var read int
		read, f.err = f.buffered.Read(p[n:])
		n += read
		if bytes.IndexByte(p[n-read:n], '\n') >= 0 {
			break
		}
	}
	if n == 0 {
		f.drained = true
		return 0, cmp.Or(f.listener.Flush(), f.err)
	}
	f.end = append(f.end[:copy(f.end, f.end[max(0, len(f.end)-kept):])], p[max(0, n-kept):n]...)
	f.start = append(f.start, p[:min(n, kept-len(f.start))]...)
	return n, nil
}

// await flushes the listener and waits for more input. Waking for each event of a stream that sends thousands
// a second costs far more than the events do, so such a stream is left to gather for less time than can be seen.
func (f *lineFeeder) await() error {
	const (
		manyReads = 32
		small     = readSize / 8
		noWait    = time.Millisecond
		gathering = 4 * time.Millisecond
	)
	if err := f.listener.Flush(); err != nil {
		return err
	}
	if f.hurried > manyReads {
		time.Sleep(gathering)
	}
	asked := time.Now()
	_, err := f.buffered.Peek(1)
	f.hurried++
	if time.Since(asked) > noWait || f.buffered.Buffered() > small {
		f.hurried = 0
	}
	return err
}
