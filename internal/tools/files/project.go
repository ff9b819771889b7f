package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"nacre/internal/secret"
	"nacre/internal/tools"
)

// Project is the Scope of a folder as it is on disk at the time of each call.
type Project struct {
	// Root is the folder, and Dir is where relative paths start. Both are absolute, with their links followed.
	Root, Dir string
	// Home stands for ~ in a path.
	Home string
	// Allow returns an error, for the model to read, unless it may have a path that it has named. It is called
	// before the model can learn whether the path exists, and may ask through use. If it is nil, whatever is
	// outside Root or sensitive is refused.
	Allow func(ctx context.Context, use *tools.Use, access Access) error
	// Hides, if it is not nil, keeps a file that a walk has found from being searched or listed.
	Hides func(path string) bool
	// OnRead, if it is not nil, is told the bytes of each file that read_file has shown any part of. content
	// is nil for a file of over 4 MB, which is never held whole. Calls may overlap.
	OnRead func(path string, content []byte)
}

// Access is a path that a model has named.
type Access struct {
	// Path is absolute, with its links followed.
	Path     string
	IsFolder bool
	// IsInside is set if Path is in the project, and IsSensitive if its name, or that of a link to it,
	// suggests keys or passwords. The sensitive files in a folder are always skipped.
	IsInside, IsSensitive bool
}

// Find implements Scope.
func (p Project) Find(ctx context.Context, use *tools.Use, path string) (Found, error) {
	named := p.absolute(cmp.Or(path, p.Root))
	target := withLinksFollowed(named)
	info, statErr := os.Stat(target)
	relative, _ := filepath.Rel(p.Root, target)
	access := Access{Path: target, IsFolder: statErr == nil && info.IsDir(), IsInside: filepath.IsLocal(relative)}
	access.IsSensitive = !access.IsFolder && (secret.SensitivePath(named) || secret.SensitivePath(target))
	if err := p.allow(ctx, use, access); err != nil {
		return Found{}, err
	}
	if statErr != nil {
		return Found{}, cannotRead(path, statErr)
	}
	if !access.IsFolder {
		file := File{Name: p.name(named), path: target}
		if p.OnRead != nil {
			file.onRead = func(content []byte) { p.OnRead(target, content) }
		}
		return one(file), nil
	}
	return Found{IsFolder: true, Files: func(yield func(File) bool) {
		for found := range Walk(ctx, target, nil) {
			file := filepath.Join(target, found)
			isHidden := p.Hides != nil && p.Hides(file)
			if !isHidden && !yield(File{Name: p.name(file), path: file}) {
				return
			}
		}
	}}, nil
}

func (p Project) allow(ctx context.Context, use *tools.Use, access Access) error {
	switch {
	case p.Allow != nil:
		return p.Allow(ctx, use, access)
	case !access.IsInside:
		return errors.New("that path is outside the project")
	case access.IsSensitive:
		return errors.New("that file may hold keys or passwords")
	}
	return nil
}

func (p Project) absolute(path string) string {
	if rest, inHome := strings.CutPrefix(path, "~"); inHome && p.Home != "" && (rest == "" || rest[0] == '/') {
		path = p.Home + rest
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.Dir, path)
}

// name returns a path as the model is to write it: from Dir if it is in the project.
func (p Project) name(path string) string {
	if rest, isBelow := strings.CutPrefix(path, withSeparator(p.Dir)); isBelow {
		return filepath.ToSlash(rest)
	}
	if relative, err := filepath.Rel(p.Dir, path); err == nil && strings.HasPrefix(path, withSeparator(p.Root)) {
		return filepath.ToSlash(relative)
	}
	return path
}

// withLinksFollowed resolves as much of path as exists.
func withLinksFollowed(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(withLinksFollowed(parent), filepath.Base(path))
	}
	return path
}

func cannotRead(name string, err error) error {
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}
