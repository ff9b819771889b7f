package attach

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"nacre/internal/base/problem"
	"nacre/internal/message"
)

// read returns the parts of a file, a folder, a pipe or an address. Only a folder's are labelled.
func (g *gathering) read(ctx context.Context, path string) ([]message.Part, error) {
	s := source{name: path, limit: limit{g.Limits.FileBytes, "MAX_INCLUDE_BYTES, or limits.file_bytes"}}
	s.held = MostHeld - g.held
	var (
		read taken
		err  error
	)
	switch info, statErr := os.Stat(g.inDir(path)); {
	case isAddress(path):
		read, err = g.takeAddress(ctx, s)
	case statErr != nil:
		err = statErr
	case info.IsDir():
		return g.folder(ctx, path)
	case info.Mode().IsRegular():
		read, err = g.takeFile(ctx, &s)
	case info.Mode().Type() == fs.ModeNamedPipe:
		s.stream = &fifo{path: g.inDir(path)}
		read, err = g.await(ctx, s, "waiting for something to be written to "+path)
	default: // reading it might never end
		err = problem.Usage(path+" is a device or a socket, not a regular file",
			"pipe what you want from it into `nacre ask`")
	}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil && problem.Hint(err).IsZero():
		return nil, unreadable(path, err)
	case err != nil:
		return nil, err
	}
	return g.parts(ctx, s, read)
}

func (r Reader) takeFile(ctx context.Context, s *source) (taken, error) {
	file, err := os.Open(r.inDir(s.name))
	if err != nil {
		return taken{}, err
	}
	defer func() { _ = file.Close() }()
	s.rest = restOf(file)
	if s.rest != nil {
		s.path = r.resolved(s.name)
	}
	s.stream = withHoleNamed(ctx, file)
	return r.take(*s)
}

func (r Reader) takeAddress(ctx context.Context, s source) (taken, error) {
	failed := func(err error) error {
		return problem.WithHint(fmt.Errorf("cannot attach %s: %w", s.name, err),
			"check the address, or download it yourself and attach the file")
	}
	body, err := r.Download(ctx, s.name)
	if err != nil {
		return taken{}, failed(err)
	}
	defer func() { _ = body.Close() }()
	s.stream = body
	read, err := r.take(s)
	if err != nil && problem.Hint(err).IsZero() {
		err = failed(err)
	}
	return read, err
}

// fifo opens its pipe at the first read, since to open one is to wait for its writer.
type fifo struct {
	path string
	file *os.File
}

func (f *fifo) Read(p []byte) (_ int, err error) {
	if f.file == nil {
		if f.file, err = os.Open(f.path); err != nil {
			return 0, err
		}
	}
	n, err := f.file.Read(p)
	if err != nil {
		_ = f.file.Close()
	}
	return n, err
}

func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return problem.Usage(fmt.Sprintf("cannot attach %s: %v", path, err),
		"give the path of a file or folder that you can read, or a glob such as src/*.go")
}
