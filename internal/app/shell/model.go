package shell

import (
	"context"

	"nacre/internal/agent"
	"nacre/internal/agent/attach"
	"nacre/internal/agent/role"
	"nacre/internal/app/propose"
	"nacre/internal/gate"
	"nacre/internal/message"
	"nacre/internal/sh/host"
)

// model is the conversation, and what goes into it.
type model struct {
	agent        *agent.Agent // nil until it is needed
	conversation *agent.Conversation
	role         role.Role
	// instructions is the role's prompt with its live context, or empty until that is gathered.
	instructions   message.Instructions
	flags          flags
	included, sent []attach.File
	complained     bool // about a request that the user did not ask for
}

type flags struct{ repeat, embed, exitcode bool }

func newModel() model {
	return model{conversation: &agent.Conversation{}, flags: flags{embed: true, exitcode: true}}
}

func (a *assistant) connect(ctx context.Context) error {
	if a.agent != nil {
		return nil
	}
	workspace, err := a.workspace()
	if err == nil {
		a.agent, err = a.Connector.Connect(ctx, workspace, a.role)
	}
	return err
}

// proposer readies the conversation for a request.
func (a *assistant) proposer(ctx context.Context, shellGate *gate.Gate) (*propose.Proposer, error) {
	workspace := shellGate.Workspace()
	instructions := a.roleInstructions(ctx, workspace)
	profile := a.Profiles.Load(context.WithoutCancel(ctx), workspace)
	a.conversation.System = instructions.After(propose.ShellPrompt(profile))
	a.conversation.Sampling = a.role.Sampling
	return &propose.Proposer{
		Agent: a.agent, Conversation: a.conversation, Gate: shellGate, Display: a.Display,
		HidesStatus: !a.flags.exitcode,
	}, context.Cause(ctx)
}

// roleInstructions gathers the role's live context as often as the flags say.
func (a *assistant) roleInstructions(ctx context.Context, workspace host.Workspace) message.Instructions {
	if !a.flags.embed {
		return message.Instructions{Text: a.role.Prompt}
	}
	if a.instructions.Text == "" || a.flags.repeat {
		defer a.terminal.Spin("Gathering the role's context")()
		gathered := a.role.Instructions(ctx, workspace, a.Masker.Outgoing, a.Streams.Notice)
		if ctx.Err() == nil {
			a.instructions = gathered
		}
	}
	return a.instructions
}
