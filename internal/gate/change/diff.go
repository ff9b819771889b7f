package change

import (
	"bytes"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"nacre/internal/base/lazy"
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

// DiffTexts is Diff for texts that are in memory, where before is nil if there was no file. Only the stretch from
// their first difference to their last counts towards the limit on size.
func DiffTexts(path string, before *string, after string) (unified, instead string) {
	if before == nil {
		return Diff(path, Version{}, versionOf(after))
	}
	start, kept := sharedEnds(*before, after)
	stretch := func(text string) Version { return versionOf(text[start : len(text)-kept]) }
	unified, instead = Diff(path, stretch(*before), stretch(after))
	skipped := strings.Count(after[:start], "\n")
	return hunkHeader().ReplaceAllStringFunc(unified, func(header string) string {
		return hunkStart().ReplaceAllStringFunc(header, func(position string) string {
			line, _ := strconv.Atoi(position[1:]) // it is digits
			return position[:1] + strconv.Itoa(line+skipped)
		})
	}), instead
}

var (
	hunkHeader = lazy.Regexp(`(?m)^@@ .*`)
	hunkStart  = lazy.Regexp(`[-+]\d+`)
)

// sharedEnds returns the lengths of the whole lines with which two texts both begin and both end, less those
// that a diff shows for context.
func sharedEnds(a, b string) (start, end int) {
	shorter := min(len(a), len(b))
	for start < shorter && a[start] == b[start] {
		start++
	}
	for end < shorter-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	rest := a[len(a)-end:]
	start++
	for range udiff.DefaultContextLines + 2 {
		start = strings.LastIndexByte(a[:max(start-1, 0)], '\n') + 1
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return start, len(rest)
}

func versionOf(text string) Version {
	open := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	return Version{Size: int64(len(text)), Open: open}
}

func (v Version) read() ([]byte, error) {
	file, err := v.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, v.Size))
}
