package shell

import (
	"nacre/internal/app/approval"
	"nacre/internal/gate"
	"nacre/internal/sh/host"
)

// workspace returns where the shell is now.
func (a *assistant) workspace() (host.Workspace, error) {
	workspace, err := a.session.Workspace()
	if err == nil {
		gate.HoldSecrets(a.Masker, workspace)
		a.lastWorkspace = workspace
	}
	return workspace, err
}

// gateFor returns a gate into the running shell, for source that is written for the shell of that name.
func (a *assistant) gateFor(dialect string) (*gate.Gate, error) {
	workspace, err := a.workspace()
	if err == nil {
		workspace, err = workspace.WithShell(dialect)
	}
	if err != nil {
		return nil, err
	}
	return approval.InShell(a.Streams, a.Gate, workspace, a.session).Gate, nil
}

// modelDialect returns the name of the shell that a model writes for. Few write good fish.
func (a *assistant) modelDialect() string {
	if name := a.session.Name(); name != "fish" {
		return name
	}
	return "bash"
}
