package gate

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/base/hint"
	"nacre/internal/gate/change"
	"nacre/internal/gate/repo"
	"nacre/internal/gate/risk"
	"nacre/internal/gate/risk/report"
	"nacre/internal/gate/risk/world"
)

// Read is a model's look into a file, or into those beneath a folder. The gate only permits it.
type Read struct {
	Path string // as in an Edit
	// IsForEdit is set if only an edit's match is tried. What is delicate about the file is then left to the edit.
	IsForEdit bool
}

func (Read) isAction() {}

func (r Read) String() string { return "read " + hint.Quote(r.Path) }

// AssessRead returns a read's level, which is read-only unless it takes the user's approval.
func (g *Gate) AssessRead(read Read) Assessment {
	path := g.absolute(read.Path)
	assessed := Assessment{Action: read, Places: g.places, gate: g}
	if !read.IsForEdit {
		assessed.Risk = g.judgeRedirection("<", path)
	}
	assessed.Risk.Reads = []report.Read{{Path: followed(path)}}
	g.task.weighReads(&assessed)
	return assessed
}

// Permit asks the user about a read that is more than read-only. The decision is Run if it may go ahead.
func (g *Gate) Permit(ctx context.Context, read Read) (Outcome, error) {
	shown := []Assessment{g.AssessRead(read)}
	g.user.Present(shown, false)
	answer, err := g.user.Approve(ctx, Question{Assessments: shown, OffersModel: true})
	if err != nil {
		return Outcome{}, err
	}
	if answer.Decision == Revise && answer.Text == "" { // the user thought better of it
		return g.Permit(ctx, read)
	}
	g.record(answer.Decision, read.String())
	return Outcome{Decision: answer.Decision, Command: read.String(), Revision: answer.Text}, nil
}

// followed returns an absolute path with its links followed, as far as it exists.
func followed(path string) string {
	if resolved, _, err := resolve(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

// projectAt returns "" for the home folder, those above it and the system's, which are never a project.
func projectAt(places change.Places) string {
	project := repo.Project(places)
	if change.Within(places.Home, project) || filepath.Dir(project) == project || isSystems(project, places.Home) {
		return ""
	}
	return project
}

// isSystems reports whether path is the system's, and so none of the user's own files.
func isSystems(path, home string) bool {
	alsoSystems := []string{"/opt", "/nix", "/snap", "/var/log", "/var/cache", "/private/var/log", "/Applications"}
	inHome := change.Within(path, home) && home != "/"
	return path != "/" && !inHome && (world.IsSystem(path) || change.Within(path, alsoSystems...))
}

// Grant lets the task read the paths that the user's own words name, with all that is beneath them.
func (g *Gate) Grant(words string) {
	const quotes = "\"'`“”‘’"
	candidates := slices.Concat(strings.Fields(words), strings.FieldsFunc(words, func(r rune) bool {
		return strings.ContainsRune(quotes+"\n", r)
	}))
	for _, word := range candidates {
		word = strings.TrimRight(strings.TrimLeft(word, quotes+"@(<"), quotes+")>,;:!?")
		if filepath.Base(word) != ".." {
			word = strings.TrimRight(word, ".") // which ends a sentence
		}
		if strings.Trim(word, `/\*`) == "" {
			continue
		}
		path := g.absolute(strings.Replace(word, "$HOME", "~", 1))
		matches, _ := filepath.Glob(path) // a bad pattern may still be a name
		for _, match := range append(matches, path) {
			// A link in the project is not the user's choice of where it leads.
			if !change.Within(filepath.Clean(match), g.task.Project) {
				g.task.granted = append(g.task.granted, followed(match))
			}
		}
	}
}

// readable returns what is granted, less any path that has since become a link, which could lead anywhere.
func (t *Task) readable() []string {
	return slices.DeleteFunc(slices.Clone(t.granted), func(path string) bool { return followed(path) != path })
}

// grantReads keeps the user from being asked twice about one file.
func (t *Task) grantReads(approved Assessment) {
	for _, read := range approved.Risk.Reads {
		info, err := os.Stat(read.Path)
		if err == nil && !info.IsDir() && read.Kind != report.Names {
			t.granted = append(t.granted, read.Path)
		}
	}
}

// creates returns the action's targets that do not exist yet, and so hold nothing of the user's.
func (a Assessment) creates() (paths []string) {
	for _, target := range a.Risk.Targets {
		if _, err := os.Lstat(target.Path); errors.Is(err, fs.ErrNotExist) {
			paths = append(paths, followed(target.Path))
		}
	}
	return paths
}

// weighReads raises the level of an action that would show the model what the task has no leave to see.
func (t *Task) weighReads(assessed *Assessment) {
	for _, read := range assessed.Risk.Reads {
		if read.Path == "" {
			assessed.Risk.Raise(risk.Unknown, "reads files that are not known until it runs")
		}
		if path := t.firstElsewhere(read); path != "" && !change.Within(path, assessed.creates()...) {
			name := assessed.Places.Name(path)
			assessed.Risk.Raise(risk.Risky, "reads "+name+", which is not in a project or named in the task")
			return
		}
	}
}

// firstElsewhere returns a path of the user's that read reaches without leave, or "".
func (t *Task) firstElsewhere(read report.Read) (elsewhere string) {
	switch {
	case read.Path == "", read.Kind == report.Names && t.mayList(read.Path):
		return ""
	case !t.mayRead(read.Path):
		return read.Path
	case read.Kind != report.LinkedContent:
		return ""
	}
	_ = filepath.WalkDir(read.Path, func(path string, entry fs.DirEntry, err error) error { // it returns no error
		if err == nil && entry.Type() == fs.ModeSymlink && !t.mayRead(followed(path)) {
			elsewhere = followed(path)
			return fs.SkipAll
		}
		return nil
	})
	return elsewhere
}

// mayList is true of folders whose names and sizes the task may see, though not what their files hold. Where there is
// no project, the user has still chosen the folder to start in.
func (t *Task) mayList(path string) bool {
	home := t.start.Home
	isSystemsData := change.Within(path, "/var") && !change.Within(path, home) && !change.Within(home, path)
	return isSystemsData || (t.start.Dir != "/" && change.Within(path, t.start.Dir))
}

func (t *Task) mayRead(path string) bool {
	return change.Within(path, t.Project) || change.Within(path, t.granted...) || isSystems(path, t.start.Home)
}
