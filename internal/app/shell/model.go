package shell

import (
	"context"
	"slices"

	"nacre/internal/agent"
	"nacre/internal/agent/attach"
	"nacre/internal/agent/role"
	"nacre/internal/app/propose"
	"nacre/internal/gate"
	"nacre/internal/message"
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
	consent        map[string]bool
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
	state, err := a.follow()
	if err == nil {
		a.agent, err = a.Connect(ctx, state.Environ)
	}
	return err
}

// proposer readies the conversation for a request.
func (a *assistant) proposer(ctx context.Context, through *gate.Gate) (*propose.Proposer, error) {
	instructions := message.Instructions{Text: a.role.Prompt}
	if a.flags.embed {
		if a.instructions.Text == "" || a.flags.repeat {
			stop := a.terminal.Spin("Gathering the role's context")
			gathered := a.role.Instructions(ctx, a.Masker.Outgoing, a.Streams.Notice)
			if stop(); ctx.Err() == nil {
				a.instructions = gathered
			}
		}
		instructions = a.instructions
	}
	a.conversation.System = instructions.After(propose.ShellPrompt(a.Profile(context.WithoutCancel(ctx), through.Shell.Shell)))
	return &propose.Proposer{
		Agent: a.agent, Conversation: a.conversation, Shell: through.Shell, Display: a.Display, HidesStatus: !a.flags.exitcode,
	}, context.Cause(ctx)
}

// situation describes the shell, with its commands only if they may be sent.
func (a *assistant) situation(dir string, withCommands bool) propose.Situation {
	situation := propose.Situation{Dir: dir}
	if !withCommands {
		return situation
	}
	situation.Recent = slices.Clone(a.recent)
	for i := range situation.Recent {
		if !a.flags.exitcode {
			situation.Recent[i].Status = -1
		}
	}
	if a.failure != nil {
		situation.Output = a.failure.Output
	}
	return situation
}
