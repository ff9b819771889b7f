package live

import (
	"bytes"
	"net/url"
	"strings"
)

// The hooks talk to nacre by writing ESC ] 6973 ; TOKEN ; KIND ; TEXT BEL to the terminal, where TEXT
// is percent-encoded. That keeps each mark in its place among the output. The token is random, so
// that a file or a remote machine cannot forge one.
const (
	markHello   = 'H' // the hooks are in place; the shell's name
	markTooOld  = 'O' // they cannot be; its version
	markEntered = 'E' // 1 for a first line or 0 for a continuation, then the line
	markStarted = 'C' // a command starts; its text, if the shell has it then
	markEnded   = 'F' // what follows is the shell's own output
	markVerb    = 'V' // the line was a verb; its text, if the shell has rewritten the line
	markKey     = 'K' // the fix key was pressed; the line that it displaced
	markDone    = 'D' // STATUS;0;FOLDER
	markWaiting = 'W' // STATUS;ID;FOLDER, and the shell serves requests until it is released
	markLost    = 'L' // STATUS;0;FOLDER, from a shell that would wait but finds the private folder gone
	markCarry   = 'R' // the same, from a script whose subshell has ended
)

type mark struct {
	kind byte
	text string
}

// longestMark bounds what is kept of a mark.
const longestMark = 1 << 20

// sieve takes the marks out of a stream, wherever its reads are cut.
type sieve struct {
	opening []byte
	held    []byte // what may be the beginning of an opening
	inMark  bool
	body    []byte
}

func newSieve(token string) *sieve { return &sieve{opening: []byte("\x1b]6973;" + token + ";")} }

// sift gives the output and the marks in data to the two functions, in order.
func (s *sieve) sift(data []byte, output func([]byte), marked func(mark)) {
	if len(s.held) > 0 {
		data = append(s.held, data...)
		s.held = nil
	}
	for len(data) > 0 {
		if s.inMark {
			data = s.readBody(data, marked)
			continue
		}
		var text []byte
		text, data, s.inMark = bytes.Cut(data, s.opening)
		if !s.inMark {
			at := len(text) - s.unfinished(text)
			s.held = bytes.Clone(text[at:])
			text = text[:at]
		}
		if len(text) > 0 {
			output(text)
		}
	}
}

// readBody returns what follows the mark. Ctrl-C can discard the end of one, so a byte that no mark
// holds abandons it.
func (s *sieve) readBody(data []byte, marked func(mark)) []byte {
	end := bytes.IndexAny(data, "\a\n\x1b")
	s.inMark = end < 0
	if s.inMark {
		end = len(data)
	}
	s.body = append(s.body, data[:min(end, longestMark-len(s.body))]...)
	if s.inMark {
		return nil
	}
	kind, text, _ := strings.Cut(string(s.body), ";")
	s.body = s.body[:0]
	if data[end] != '\a' {
		return data[end:]
	}
	if decoded, err := url.PathUnescape(text); err == nil {
		text = decoded
	}
	if len(kind) == 1 {
		marked(mark{kind[0], text})
	}
	return data[end+1:]
}

// unfinished returns the length of the ending of data that may begin a mark.
func (s *sieve) unfinished(data []byte) int {
	tail := data[max(len(data)-len(s.opening)+1, 0):]
	if at := bytes.LastIndexByte(tail, s.opening[0]); at >= 0 && bytes.HasPrefix(s.opening, tail[at:]) {
		return len(tail) - at
	}
	return 0
}
