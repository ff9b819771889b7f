package live

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"time"

	"nacre/internal/sh/script"
)

// While the shell waits, it runs each line of code that nacre writes to one FIFO, and sends the output
// through another. So nothing of its state has to be written to a disk.

type replies struct {
	texts chan string
	owed  int // replies that were given up on
}

func readReplies(pipe *os.File, token string) *replies {
	const longest = 16 << 20
	r := &replies{texts: make(chan string, 16)}
	ending := []byte("\x00" + token + "\x00")
	go func() {
		for { // a scanner gives up on a reply that is too long, and the next one finds its end
			scanner := bufio.NewScanner(pipe)
			scanner.Buffer(nil, longest)
			scanner.Split(func(data []byte, _ bool) (int, []byte, error) {
				if text, _, found := bytes.Cut(data, ending); found {
					return len(text) + len(ending), text, nil
				}
				return 0, nil, nil
			})
			for scanner.Scan() {
				r.texts <- scanner.Text()
			}
			if !errors.Is(scanner.Err(), bufio.ErrTooLong) {
				return
			}
		}
	}()
	return r
}

// request runs a line of code in the waiting shell, and returns its output if there is an answer.
func (s *Session) request(code string) (string, bool) {
	if !s.Waits() {
		return "", false
	}
	s.send(code)
	s.replies.owed++
	for patience := time.After(5 * time.Second); ; {
		select {
		case text := <-s.replies.texts:
			s.replies.owed--
			if s.replies.owed == 0 {
				return text, true
			}
		case <-s.exited:
			return "", false
		case <-patience:
			return "", false
		}
	}
}

func (s *Session) send(code string) {
	_ = s.requests.SetWriteDeadline(time.Now().Add(5 * time.Second))
	_, _ = s.requests.WriteString(s.waiting + " " + code + "\n") // the lack of a reply will tell
}

// release lets the shell go on to its prompt. The terminal must be connected by then: fish asks it
// questions at each prompt, and in any other mode it would echo the answers.
func (s *Session) release() {
	if s.Waits() {
		s.send("")
		s.waiting = ""
	}
}

func (s *Session) quote(text string) string { return script.Quote(s.Name(), text) }
