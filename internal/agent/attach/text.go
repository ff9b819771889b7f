package attach

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"strings"

	"nacre/internal/base/plaintext"
	"nacre/internal/base/problem"
)

func hasNUL(data []byte) bool { return bytes.IndexByte(data, 0) >= 0 }

func readText(name string, data []byte) (content, error) {
	text, err := plaintext.Decode(data)
	if err != nil {
		return content{}, binary(name)
	}
	read := content{text: plaintext.WithNULsNamed(text.Content)}
	switch {
	case text.Guessed != "":
		read.notice = guessNotice(text.Guessed)
	case text.Damaged:
		read.notice = "has bytes that are not valid UTF-8, which were replaced with \ufffd"
	}
	return read, nil
}

func guessNotice(encoding string) string {
	return "is not UTF-8, and was read as " + encoding + "; if that is wrong, convert it with iconv"
}

// withHoleNamed passes over a long run of NULs at the start of a file without holding it. A log that is
// emptied while it is being written begins with as many NULs as it had bytes, which may be gigabytes.
func withHoleNamed(ctx context.Context, file io.Reader) io.Reader {
	const blockSize = 64 << 10
	buffered := bufio.NewReaderSize(file, blockSize)
	for hole := 0; ; hole += blockSize {
		block, _ := buffered.Peek(blockSize) // the caller's own reading reports any failure
		if bytes.Count(block, []byte{0}) == blockSize && ctx.Err() == nil {
			_, _ = buffered.Discard(blockSize)
			continue
		}
		text := bytes.TrimLeft(block, "\x00")
		if hole == 0 {
			return buffered
		}
		if len(text) == 0 { // there is nothing else
			return strings.NewReader("\x00")
		}
		rest, _ := buffered.Discard(len(block) - len(text))
		return io.MultiReader(strings.NewReader(plaintext.NULMark(hole+rest)), buffered)
	}
}

// binaryError is the failure to attach what no model can read.
type binaryError struct{ name string }

func (e binaryError) Error() string {
	return e.name + " is binary, not text, an image, a PDF or a DOCX"
}

func binary(name string) error {
	return problem.With(binaryError{name},
		"convert it to text first, with strings or xxd for example, "+
			"or with `iconv -f utf-16le` if it is UTF-16 with no byte order mark", problem.StatusUsage)
}
