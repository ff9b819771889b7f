package checkpoint

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/gate/repo"
)

// Unit is a set of files that make sense only together. Their steps are all taken, or none is.
type Unit struct {
	// Path is the database, or the folder that git keeps the repository in.
	Path         string
	IsRepository bool
	// Changes is what the undo does to a repository, in git's terms.
	Changes []repo.Change
}

// unit is a Unit with its tasks.
type unit struct {
	Unit
	tasks []*task
	// conflict is one that no single file shows.
	conflict string
	// blocked says that even forcing the undo would leave the unit broken.
	blocked bool
}

func (u *unit) join(t *task) {
	t.unit = u
	t.Unit = &u.Unit
	u.tasks = append(u.tasks, t)
}

func (u *unit) block(reason string) {
	if !u.blocked {
		u.conflict = reason
		u.blocked = true
	}
}

// spreadConflict gives every task the first conflict of the unit, if it has one.
func (u *unit) spreadConflict() {
	for _, t := range u.tasks {
		if t.Conflict != "" && !t.Stays() {
			u.conflict = cmp.Or(u.conflict, u.nameOf(t)+t.Conflict)
		}
	}
	if u.conflict == "" {
		return
	}
	for _, t := range u.tasks {
		t.Conflict = u.conflict
		t.Blocked = u.blocked
	}
}

// nameOf returns what goes before a task's conflict to say which of the unit's files it is about.
func (u *unit) nameOf(t *task) string {
	if t.Path == u.Path {
		return ""
	}
	if inside, isInside := strings.CutPrefix(t.Path, u.Path+string(filepath.Separator)); isInside {
		return inside + ": "
	}
	return filepath.Base(t.Path) + ": "
}

// dropTogether drops every task if any has been, with the reason if there is one.
func (u *unit) dropTogether() {
	first := slices.IndexFunc(u.tasks, func(t *task) bool { return t.dropped && t.Action != None && !t.Stays() })
	if first < 0 {
		return
	}
	for _, t := range u.tasks {
		t.dropped = true
		t.Conflict = cmp.Or(t.Conflict, u.tasks[first].Conflict)
	}
}

// assessUnits gathers the tasks into units, and holds each unit against the files.
func (p *planner) assessUnits(ctx context.Context) error {
	databases := newDatabaseFinder(func(path string) bool { return p.differences.has(path) || isThere(path) })
	ofRepository, ofDatabase := map[string]*unit{}, map[database]*unit{}
	for _, note := range p.header.Repositories {
		ofRepository[string(note.Folder)] = &unit{Unit: Unit{Path: string(note.Folder), IsRepository: true}}
	}
	for _, t := range p.tasks {
		if folder, isState := p.git.stateOf(t.Path, t.From); isState {
			if ofRepository[folder] == nil {
				ofRepository[folder] = &unit{Unit: Unit{Path: folder, IsRepository: true}}
			}
			ofRepository[folder].join(t)
			continue
		}
		db, belongs := databases.of(t.Path, t.before, t.after)
		if t.concernsFile() && (belongs || p.isOpenDatabase(t)) {
			if ofDatabase[db] == nil {
				ofDatabase[db] = &unit{Unit: Unit{Path: db.path}}
			}
			ofDatabase[db].join(t)
		}
	}
	for _, u := range ofRepository {
		if err := p.assessRepository(ctx, u); err != nil {
			return err
		}
		p.units = append(p.units, u)
	}
	for db, u := range ofDatabase {
		if slices.ContainsFunc(u.tasks, func(t *task) bool { return !t.witness }) {
			p.assessDatabase(u, db)
			p.units = append(p.units, u)
			continue
		}
		for _, t := range u.tasks { // all that the command did to it has been undone
			t.omit()
		}
	}
	for _, t := range p.tasks {
		if t.Action == Remove && filepath.Base(t.Path) == ".git" {
			p.bindNewWorkTree(t)
		}
	}
	p.tasks = append(p.tasks, p.added...)
	return nil
}
