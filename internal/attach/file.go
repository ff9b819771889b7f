package attach

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"nacre/internal/amount"
	"nacre/internal/message"
	"nacre/internal/problem"
)

// File is an attachment with where it came from.
type File struct {
	Path string
	message.Part
}

// Parts returns the files as they go in a message.
func Parts(files []File) []message.Part {
	parts := make([]message.Part, len(files))
	for i, file := range files {
		parts[i] = file.Part
	}
	return parts
}

// Describe names files, or some of them, and says about how much will be sent for them together.
func Describe(files []File) string {
	const mostNamed = 5
	var names []string
	size := 0
	for _, file := range files {
		if names = append(names, file.Path); file.Image != nil {
			size += len(file.Image.Data)
		} else {
			size += len(file.Text)
		}
	}
	return amount.List(names, mostNamed) + " (" + amount.Bytes(int64(max(size, 1024))) + ")" // less would be mostly the label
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
			part, err := r.file(ctx, path)
			if err != nil {
				return nil, err
			}
			files, total = append(files, File{path, part.Labelled(path)}), total+len(part.Text)
			if err := r.totalLimit().check("the text of those files together", total); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func (r Reader) file(ctx context.Context, path string) (message.Part, error) {
	textLimit := limit{r.Limits.FileBytes, "MAX_INCLUDE_BYTES, or limits.file_bytes"}
	data, err := r.read(path, textLimit)
	if err != nil {
		return message.Part{}, err
	}
	part, err := r.decode(ctx, path, data, textLimit)
	if err == nil {
		err = r.allow(ctx, path, part.Text)
	}
	return part, err
}

// read returns the file, or one byte more of it than its kind may have.
func (r Reader) read(path string, textLimit limit) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, unreadable(path, err)
	case info.IsDir():
		return nil, problem.Usage(path+" is a folder, not a regular file", "name files in it, as with "+strings.TrimRight(path, `/\`)+"/*.md")
	case !info.Mode().IsRegular(): // reading it might never end
		return nil, problem.Usage(path+" is a device, a pipe or a socket, not a regular file", "pipe what you want from it into `nacre ask`")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer func() { _ = file.Close() }()
	buffered := bufio.NewReader(file)
	start, _ := buffered.Peek(64) // a short file is no fault
	data, err := io.ReadAll(io.LimitReader(buffered, int64(r.limitFor(start, textLimit).bytes)+1))
	if err != nil {
		return nil, unreadable(path, err)
	}
	return data, nil
}

func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return problem.Usage(fmt.Sprintf("cannot attach %s: %v", path, err), "give the path of a file that you can read, or a glob such as src/*.go")
}

// Merge returns older followed by newer, which replaces any file of the same path.
func Merge(older, newer []File) []File {
	return append(slices.DeleteFunc(older, func(old File) bool {
		return slices.ContainsFunc(newer, func(file File) bool { return file.Path == old.Path })
	}), newer...)
}
