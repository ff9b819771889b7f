package attach

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/message"
)

// File is an attachment with where it came from.
type File struct {
	Path string
	// Parts are its text or its image, followed for a PDF by the pages that are images.
	Parts []message.Part
}

// Parts returns the files as they go in a message.
func Parts(files []File) []message.Part {
	var parts []message.Part
	for _, file := range files {
		parts = append(parts, file.Parts...)
	}
	return parts
}

// Describe names files, or some of them, and says about how much will be sent for them together.
func Describe(files []File) string {
	const mostNamed = 5
	var names []string
	size := 0
	for _, file := range files {
		names = append(names, file.Path)
	}
	for _, part := range Parts(files) {
		if part.Image != nil {
			size += len(part.Image.Data)
		} else {
			size += len(part.Text)
		}
	}
	size = max(size, 1024) // less would be mostly the label
	return amount.List(names, mostNamed) + " (" + amount.Bytes(int64(size)) + ")"
}

// Files reads all that each of typed stands for: a path, a glob, or several as a shell would split
// them. It reads all of them or none.
func (r Reader) Files(ctx context.Context, typed ...string) ([]File, error) {
	var (
		files []File
		total int
	)
	for _, text := range typed {
		paths, err := r.expand(text)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if slices.ContainsFunc(files, func(f File) bool { return f.Path == path }) {
				continue
			}
			parts, err := r.file(ctx, path)
			if err != nil {
				return nil, err
			}
			files = append(files, File{path, Labelled(path, parts)})
			total += len(parts[0].Text)
			if err := r.totalLimit().check("the text of those files together", total); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func (r Reader) file(ctx context.Context, path string) ([]message.Part, error) {
	textLimit := limit{r.Limits.FileBytes, "MAX_INCLUDE_BYTES, or limits.file_bytes"}
	data, err := r.read(ctx, path, textLimit)
	if err != nil {
		return nil, err
	}
	parts, err := r.decode(ctx, path, data, textLimit)
	if err == nil {
		err = r.allow(ctx, path, parts[0].Text)
	}
	return parts, err
}

// read returns the file, or one byte more of it than its kind may have.
func (r Reader) read(ctx context.Context, path string, textLimit limit) ([]byte, error) {
	info, err := os.Stat(r.inDir(path))
	switch {
	case err != nil:
		return nil, unreadable(path, err)
	case info.IsDir():
		advice := "name files in it, as with " + hint.Quote(strings.TrimRight(path, `/\`)) + "/*.md"
		return nil, problem.Usage(path+" is a folder, not a regular file", advice)
	case !info.Mode().IsRegular(): // reading it might never end
		return nil, problem.Usage(path+" is a device, a pipe or a socket, not a regular file",
			"pipe what you want from it into `nacre ask`")
	}
	file, err := os.Open(r.inDir(path))
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer func() { _ = file.Close() }()
	const signatureBytes = 64
	source := withHoleNamed(ctx, file)
	var data bytes.Buffer
	_, err = data.ReadFrom(io.LimitReader(source, max(int64(textLimit.bytes)+1, signatureBytes)))
	if err == nil {
		rest := int64(r.limitFor(data.Bytes(), textLimit).bytes) + 1 - int64(data.Len())
		data.Grow(int(max(0, min(rest, info.Size()))) + bytes.MinRead)
		_, err = data.ReadFrom(io.LimitReader(source, rest))
	}
	if err != nil {
		return nil, unreadable(path, err)
	}
	return data.Bytes(), context.Cause(ctx)
}

func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return problem.Usage(fmt.Sprintf("cannot attach %s: %v", path, err),
		"give the path of a file that you can read, or a glob such as src/*.go")
}

// Merge returns older followed by newer, which replaces any file of the same path.
func Merge(older, newer []File) []File {
	return append(slices.DeleteFunc(older, func(old File) bool {
		return slices.ContainsFunc(newer, func(file File) bool { return file.Path == old.Path })
	}), newer...)
}
