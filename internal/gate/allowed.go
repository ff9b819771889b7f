package gate

import (
	"maps"
	"slices"

	"nacre/internal/base/store"
	"nacre/internal/gate/repo"
	"nacre/internal/gate/risk"
)

// Allowed holds the commands that the user has said may always run free, word for word, by project. It is kept
// with nacre's state, so nothing in a project can add to it.
type Allowed struct {
	File store.Memo[map[string][]string]
}

// In returns those of a project.
func (a Allowed) In(project string) []string {
	all, _ := a.File.Load()
	return all[project]
}

// Set replaces those of a project.
func (a Allowed) Set(project string, commands []string) {
	stored, _ := a.File.Load()
	all := map[string][]string{}
	maps.Copy(all, stored)
	all[project] = commands
	if len(commands) == 0 {
		delete(all, project)
	}
	a.File.Keep(all)
}

// canAllow reports whether the answer Always makes sense. It never covers what is risky.
func (g *Gate) canAllow(assessed Assessment) bool {
	_, isCommand := assessed.Action.(Command)
	isKept := g.options.Allowed.File.Path != "" && !g.options.Allowed.File.ReadOnly
	return isCommand && isKept && assessed.Risk.Level == risk.Unknown && assessed.isSound()
}

func (g *Gate) isAllowed(assessed Assessment) bool {
	return g.canAllow(assessed) &&
		slices.Contains(g.options.Allowed.In(repo.Project(g.places)), assessed.Action.String())
}

func (g *Gate) allow(assessed Assessment) {
	project, command := repo.Project(g.places), assessed.Action.String()
	g.options.Allowed.Set(project, append(g.options.Allowed.In(project), command))
	g.record(Always, command)
}
