// Package role holds the prompts that suit a model to one job. A role is a Markdown file, which may
// have front matter and {{variables}}. A code block labelled "context" lists commands whose output the
// model is given too.
package role

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"nacre/internal/base/fence"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
	"nacre/internal/config"
)

//go:embed builtin/*.md
var builtIn embed.FS

// Role is one file. The zero Role adds nothing to a prompt.
type Role struct {
	Name     string
	Summary  string // its description, or else its first line
	Prompt   string
	Commands []string
	Source   string
	Path     string // empty if it is built in
	Options

	values map[string]string // of its variables, once they are filled in
}

// None is the name for having no role.
const None = "none"

// Library is the built-in roles and those in the user's folder, which replace any of the same name.
type Library struct{ Folder string }

// files returns the path of each role by its name in lower case, which is "" for a built-in one.
func (l Library) files() map[string]string {
	paths := map[string]string{}
	shipped, _ := builtIn.ReadDir("builtin")
	own, _ := os.ReadDir(l.Folder) // most users have no such folder
	for i, file := range slices.Concat(shipped, own) {
		name, isRole := strings.CutSuffix(strings.ToLower(file.Name()), ".md")
		switch {
		case !isRole || file.IsDir() || strings.HasPrefix(name, ".") || name == None:
		case i < len(shipped):
			paths[name] = ""
		default:
			paths[name] = filepath.Join(l.Folder, file.Name())
		}
	}
	return paths
}

// Names returns the name of every role, in order.
func (l Library) Names() []string { return slices.Sorted(maps.Keys(l.files())) }

// All returns every role that can be read, and the errors of the rest.
func (l Library) All() ([]Role, error) {
	var (
		roles  []Role
		faults []error
	)
	for _, name := range l.Names() {
		if role, err := l.Read(name); err != nil {
			faults = append(faults, err)
		} else {
			roles = append(roles, role)
		}
	}
	return roles, errors.Join(faults...)
}

// Find is Read for a role that is to be used with its variables' defaults.
func (l Library) Find(name string) (Role, error) {
	role, err := l.Read(name)
	if err != nil {
		return role, err
	}
	return role.Fill(nil)
}

// Read returns the role with that name in any letter case, with its variables yet to be filled in.
func (l Library) Read(name string) (Role, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "" || name == None {
		return Role{}, nil
	}
	path, known := l.files()[name]
	if !known {
		names := l.Names()
		roles := suggest.Vocabulary{Names: names, List: hint.Text("The roles are " + strings.Join(names, ", "))}
		return Role{}, problem.Usage(fmt.Sprintf("there is no role %q", name), roles.Hint(name))
	}
	shipped, err := fs.ReadFile(builtIn, "builtin/"+name+".md")
	source := string(shipped)
	if path != "" {
		source, err = config.ReadEdited(path)
	}
	role := Role{Name: name, Path: path, Source: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)}
	if err == nil {
		err = role.parse()
	}
	if err != nil {
		return Role{}, problem.Usage(fmt.Sprintf("cannot use the role %s: %v", cmp.Or(path, name), err),
			"`nacre roles commit` prints one to start from")
	}
	return role, nil
}

func (r *Role) parse() error {
	if !utf8.ValidString(r.Source) {
		return errors.New("it is not UTF-8 text")
	}
	frontMatter, body, err := cutFrontMatter(r.Source)
	if err != nil {
		return err
	}
	if r.Options, err = parseOptions(frontMatter, filepath.Dir(r.Path)); err != nil {
		return err
	}
	var (
		prompt    strings.Builder
		inContext bool
	)
	for line := range fence.Lines(body) {
		isContext := line.Fence.Language == "context"
		inContext = isContext && line.Kind != fence.Closing
		switch command := strings.TrimSpace(line.Code); {
		case !isContext:
			prompt.WriteString(strings.TrimRight(line.Text, " \t\n") + "\n")
		case command != "" && command[0] != '#':
			r.Commands = append(r.Commands, command)
		}
	}
	r.Prompt = strings.TrimSpace(prompt.String())
	first, _, _ := strings.Cut(cmp.Or(r.description, r.Prompt, r.Question), "\n")
	r.Summary = strings.Trim(first, "# \t")
	switch {
	case inContext: // or the rest of its prose would be run
		return errors.New("its context block is never closed")
	case r.Prompt == "" && len(r.Commands) == 0 && strings.TrimSpace(frontMatter) == "":
		return errors.New("it is empty")
	}
	return nil
}
