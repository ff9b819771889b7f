package shell

import (
	"context"
	"maps"
	"slices"
	"strings"

	"nacre/internal/agent"
	"nacre/internal/attach"
	"nacre/internal/gate"
	"nacre/internal/propose"
	"nacre/internal/role"
	"nacre/internal/term"
)

// model is the conversation, and what goes into it.
type model struct {
	agent        *agent.Agent // nil until it is needed
	conversation *agent.Conversation
	role         role.Role
	// instructions is the role's prompt with its live context, or "" until that is gathered.
	instructions   string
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
	instructions := a.role.Prompt
	if a.flags.embed {
		if a.instructions == "" || a.flags.repeat {
			stop := a.terminal.Spin("Gathering the role's context")
			gathered := a.role.Instructions(ctx, a.Masker.Outgoing, a.Streams.Notice)
			if stop(); ctx.Err() == nil {
				a.instructions = gathered
			}
		}
		instructions = a.instructions
	}
	a.conversation.System = strings.TrimSpace(propose.ShellPrompt(a.Profile(context.WithoutCancel(ctx), through.Shell.Shell)) + "\n\n" + instructions)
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

// consented reports whether the user's commands and their output may go to the model, and whether
// that has been settled.
func (a *assistant) consented() (allowed, settled bool) {
	destination := a.agent.Client.Destination()
	if destination == "" {
		return true, true
	}
	if a.consent == nil {
		a.consent, _ = a.Consent.Load()
	}
	allowed, settled = a.consent[destination]
	return allowed, settled
}

var notNow = term.Choice{Key: "l", Word: "later"}

func (a *assistant) askConsent(ctx context.Context) (bool, error) {
	destination := a.agent.Client.Destination()
	a.terminal.Paragraph(term.Plain.Line("To find a fix, nacre would send the failed command, its output and your last few commands to " +
		destination + ", with secrets masked."))
	answer, err := a.terminal.Choose(ctx, "Allow that from now on?", notNow, term.Yes, term.No, notNow)
	if err != nil || answer == notNow {
		return false, err
	}
	stored, _ := a.Consent.Load() // another shell may have added to it
	a.consent = map[string]bool{}
	maps.Copy(a.consent, stored)
	a.consent[destination] = answer == term.Yes
	a.Consent.Keep(a.consent)
	if answer == term.No {
		a.say("Nothing will be sent unasked. FIX() asks again.")
	}
	return answer == term.Yes, nil
}

func (a *assistant) say(text string) { a.terminal.Paragraph(term.Dim.Line(text)) }
