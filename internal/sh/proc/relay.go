package proc

import (
	"io"
	"sync"
	"time"
)

// output is a stream from the child, and where it is shown.
type output struct {
	from io.ReadCloser
	to   io.Writer
}

// relay copies the child's output until it ends. A background job may keep the streams open for
// ever, so once the command itself has ended, only what comes promptly is waited for.
func relay(outputs []output, capture *Capture, ended <-chan struct{}) {
	type chunk struct {
		output
		data []byte
	}
	chunks := make(chan chunk)
	abandoned := make(chan struct{})
	defer close(abandoned)
	var readers sync.WaitGroup
	for _, out := range outputs {
		readers.Go(func() {
			// One buffer is being shown while the other is filled.
			for buffers, turn := new([2][32 << 10]byte), 0; ; turn ^= 1 {
				n, err := out.from.Read(buffers[turn][:])
				select {
				case chunks <- chunk{out, buffers[turn][:n]}:
				case <-abandoned:
					return
				}
				if err != nil {
					return
				}
			}
		})
	}
	go func() {
		readers.Wait()
		close(chunks)
	}()
	show := func(c chunk) {
		capture.Add(c.data)
		if _, err := c.to.Write(c.data); err != nil {
			_ = c.from.Close() // so the command meets a closed pipe, as it would without us
		}
	}

	for running := true; running; {
		select {
		case c, open := <-chunks:
			if !open {
				<-ended
				return
			}
			show(c)
		case <-ended:
			running = false
		}
	}
	// Only waiting counts against the patience, so a slow reader of our output loses nothing.
	patience := 200 * time.Millisecond
	room := 4 << 20
	for patience > 0 && room > 0 {
		waitingSince := time.Now()
		select {
		case c, open := <-chunks:
			if !open {
				return
			}
			patience -= time.Since(waitingSince)
			room -= len(c.data)
			show(c)
		case <-time.After(patience):
			return
		}
	}
}
