package tools

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"slices"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/base/worker"
)

// Checkup is the state of one of the user's programs or servers: a fact, or a fault with a hint.
type Checkup struct {
	Kind, Fact string
	Fault      error
}

// Check finds the user's programs, and starts the servers that are on to ask for their tools.
func (l *Launcher) Check(ctx context.Context) (checkups []Checkup) {
	for _, name := range slices.Sorted(maps.Keys(l.Config.Tools)) {
		path, err := exec.LookPath(l.command(l.Config.Tools[name].Program, nil).Path)
		checkups = append(checkups, checkup("tool", "tools", name, path, err))
	}
	servers := l.needed(nil)
	served := make([]Checkup, len(servers))
	var checking worker.Group
	for i, s := range servers {
		checking.Go(func() {
			var offered Registry
			list, err := s.list(ctx, true)
			if err == nil {
				offered.Tools, err = s.tools(list)
			}
			served[i] = checkup("mcp", "mcp", s.name, offered.Cost(), err)
		})
	}
	checking.Wait()
	return append(checkups, served...)
}

func checkup(kind, table, name, fact string, err error) Checkup {
	if err != nil {
		advice := fmt.Sprintf("install or start it, or correct [%s.%s] in the config", table, name)
		err = problem.WithHint(fmt.Errorf("%s: %w", name, err), advice)
	}
	return Checkup{Kind: kind, Fact: name + ": " + fact, Fault: err}
}

// Cost says how many tools there are, and about how much they add to each request.
func (r Registry) Cost() string {
	size := 0
	for _, spec := range r.Specs() {
		size += len(spec.Name) + len(spec.Description) + len(spec.Parameters)
	}
	return amount.Of(len(r.Tools), "tool") + ", " + amount.Bytes(int64(size)) + " a request"
}
