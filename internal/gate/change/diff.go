package change

import (
	"bytes"
	"io"
	"os"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// MaxDiff bounds a diff, in bytes.
const MaxDiff = 64 << 10

const maxDiffedFile = 1 << 20

// Version is what a file holds at some moment. The zero value stands for no file.
type Version struct {
	Size int64
	Open func() (io.ReadCloser, error)
}

// Diff returns a unified diff of the file at path, or else a few words on why there is none.
func Diff(path string, before, after Version) (unified, instead string) {
	labels := [2]string{os.DevNull, os.DevNull}
	var texts [2]string
	for i, version := range []Version{before, after} {
		if version.Open == nil {
			continue
		}
		if version.Size > maxDiffedFile {
			return "", "too large for a diff"
		}
		content, err := version.read()
		if err != nil {
			return "", "unreadable"
		}
		if bytes.IndexByte(content, 0) >= 0 {
			return "", "binary"
		}
		labels[i] = strings.ReplaceAll(path, "\n", `\n`)
		texts[i] = string(content)
	}
	unified = udiff.Unified(labels[0], labels[1], texts[0], texts[1])
	if len(unified) > MaxDiff {
		unified = unified[:strings.LastIndexByte(unified[:MaxDiff], '\n')+1] + "[the rest of this diff is left out]\n"
	}
	return unified, ""
}

func (v Version) read() ([]byte, error) {
	file, err := v.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, v.Size))
}
