// Package parselimit keeps the shell parser, which recurses without limit, from using up the stack.
// That would be fatal: unlike a panic, it cannot be recovered from.
package parselimit

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
)

// ErrExceeded is wrapped by the errors of Source.
var ErrExceeded = errors.New("over the limit")

const (
	longest    = 256 << 10 // which bounds the height of a tree that is built by a loop, as for a|b|c
	mostFrames = 10_000    // several hundred levels of any construct
)

// Source returns a reader of text for the parser. It fails if text is too long, or once its caller
// has recursed too far, which holds for every construct without knowing any.
func Source(text string) io.Reader { return source{strings.NewReader(text)} }

type source struct{ text *strings.Reader }

func (s source) Read(p []byte) (int, error) {
	var frame [1]uintptr
	switch {
	case s.text.Size() > longest:
		return 0, fmt.Errorf("it is %w of %d KB", ErrExceeded, longest>>10)
	case s.text.Len() > 0 && s.text.Size() > int64(len(p)) && runtime.Callers(mostFrames, frame[:]) > 0:
		return 0, fmt.Errorf("it is %w on nesting", ErrExceeded)
	}
	return s.text.Read(p)
}
