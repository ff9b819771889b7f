package files

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"nacre/internal/base/amount"
	"nacre/internal/message"
	"nacre/internal/tools"
)

// Attached is the Scope of what the user has attached, and of nothing else: a path is looked up among
// their names, and never on the disk.
type Attached struct {
	// Inputs has the oldest first. A later one hides an earlier one of the same name.
	Inputs []message.Input
	// Project, if it is not nil, is asked for whatever is not attached, and for the inputs that are in it.
	Project *Project

	listing sync.Once
	files   []File
}

// Find implements Scope.
func (a *Attached) Find(ctx context.Context, use *tools.Use, name string) (Found, error) {
	all := a.all(ctx)
	clean := path.Clean(filepath.ToSlash(name))
	if at := slices.IndexFunc(all, func(file File) bool { return path.Clean(file.Name) == clean }); at >= 0 {
		if file := all[at]; a.Project != nil && strings.HasPrefix(file.path, withSeparator(a.Project.Root)) {
			return a.Project.Find(ctx, use, file.path) // so that it may be edited once it has been read
		}
		return one(all[at]), nil
	}
	inFolder := slices.DeleteFunc(slices.Clone(all), func(file File) bool {
		return clean != "." && !strings.HasPrefix(file.Name, strings.TrimSuffix(clean, "/")+"/")
	})
	switch {
	case a.Project != nil && (name == "" || clean == "." || len(inFolder) == 0):
		found, err := a.Project.Find(ctx, use, name)
		return found.after(inFolder), err
	case clean == "." && len(all) == 1:
		return one(all[0]), nil
	case len(inFolder) > 0:
		return Found{Files: slices.Values(inFolder), IsFolder: true}, nil
	}
	const mostNamed = 10
	var names []string
	for _, input := range a.Inputs {
		names = append(names, fmt.Sprintf("%q", input.Name))
	}
	return Found{}, fmt.Errorf("%s is not among what is attached: %s", name, amount.List(names, mostNamed))
}

func (f Found) after(first []File) Found {
	rest := f.Files
	f.Files = func(yield func(File) bool) {
		for _, file := range first {
			if !yield(file) {
				return
			}
		}
		rest(yield)
	}
	return f
}

func (a *Attached) all(ctx context.Context) []File {
	a.listing.Do(func() {
		positions := map[string]int{}
		for _, input := range a.Inputs {
			input = input.Unmasked()
			if a.isInProject(input) {
				continue
			}
			for _, file := range filesOf(ctx, input) {
				if at, taken := positions[file.Name]; taken {
					a.files[at] = file
					continue
				}
				positions[file.Name] = len(a.files)
				a.files = append(a.files, file)
			}
		}
	})
	return a.files
}

// isInProject reports whether a search of the project would find the input, as it would not an ignored log.
func (a *Attached) isInProject(input message.Input) bool {
	if a.Project == nil || !strings.HasPrefix(withSeparator(input.Path), withSeparator(a.Project.Root)) {
		return false
	}
	if input.IsFolder() {
		return !new(Ignorer).in(input.Path).ignored
	}
	return !new(Ignorer).Ignores(input.Path)
}

var (
	errNotKept = errors.New("it was too large to be kept with the session; the user must attach it again")
	errMoved   = errors.New("it is no longer where it was when it was attached")
)

// faultOf returns why an input can no longer be read, or nil.
func faultOf(input message.Input) error {
	switch {
	case input.Path != "" && (!exists(input.Path) || withLinksFollowed(input.Path) != input.Path):
		return errMoved
	case input.Path == "" && input.Spool == nil && input.Text == "" && input.Size > 0:
		return errNotKept
	}
	return nil
}

func filesOf(ctx context.Context, input message.Input) []File {
	fault := faultOf(input)
	if fault == nil && input.IsFolder() {
		return filesInFolder(ctx, input)
	}
	return []File{{
		Name: filepath.ToSlash(input.Name), isText: true, index: new(index), fault: fault,
		path: input.Path, spool: input.Spool, text: input.Text,
	}}
}

func filesInFolder(ctx context.Context, folder message.Input) (files []File) {
	paths := slices.DeleteFunc(slices.Collect(Walk(ctx, folder.Path, nil)), func(found string) bool {
		return slices.Contains(folder.Without, found)
	})
	for _, entry := range TextFiles(ctx, folder.Path, paths, nil) {
		files = append(files, File{
			Name: path.Join(filepath.ToSlash(folder.Name), entry.Path),
			path: filepath.Join(folder.Path, entry.Path),
		})
	}
	return files
}

// Faults returns why inputs can no longer be read, for those that cannot.
func Faults(inputs []message.Input) (faults []string) {
	for _, input := range inputs {
		switch fault := faultOf(input.Unmasked()); {
		case errors.Is(fault, errNotKept):
			faults = append(faults, input.Name+" was too large to be kept with the session")
		case fault != nil:
			faults = append(faults, input.Name+" is no longer at "+input.Path)
		}
	}
	return faults
}
