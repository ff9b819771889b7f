package shell

import (
	"context"
	"errors"

	"nacre/internal/agent/attach"
	"nacre/internal/app/propose"
	"nacre/internal/app/task"
	"nacre/internal/base/problem"
	"nacre/internal/config"
)

// ask hands the user's words to the loop of a task, whose commands run in their shell.
func (a *assistant) ask(ctx context.Context, text string) error {
	if text == "" {
		return problem.Usage("there is no question", "type it after the verb, as in ASK() find the largest files here")
	}
	asked, err := a.taskFor(ctx, text)
	if err != nil {
		return err
	}
	a.history.search.dropRequest()
	before := len(a.conversation.Messages)
	report, err := asked.Run(a.lifetime)
	if len(a.conversation.Messages) > before {
		a.sent = append(a.sent, a.included...)
		a.included = nil
	}
	a.history.addTask(report)
	if errors.Is(err, propose.ErrNoCommand) { // the answer was only words
		return nil
	}
	return err
}

func (a *assistant) taskFor(ctx context.Context, text string) (task.Task, error) {
	if err := a.connect(ctx); err != nil {
		return task.Task{}, err
	}
	allowed, settled := a.consented(ctx)
	situation := a.history.situation()
	if !settled && (a.history.failure != nil || situation.Output != "") {
		var err error
		if allowed, err = a.askConsent(ctx); err != nil {
			return task.Task{}, err
		}
	}
	shellGate, err := a.gateFor(a.modelDialect())
	if err != nil {
		return task.Task{}, err
	}
	workspace := shellGate.Workspace()
	a.conversation.Sampling = a.role.Sampling
	asked := task.Task{
		Request:  propose.Request{Task: text, Attachments: attach.Parts(a.included)},
		Settings: a.Tasks, IsGuest: true, InShell: true, HidesStatus: !a.flags.exitcode,
		Agent: a.agent, Conversation: a.conversation, Gate: shellGate, Display: a.Display,
		Mentions: &a.Attachments,
		Role:     a.roleInstructions(ctx, workspace),
		Profile:  a.Profiles.Load(context.WithoutCancel(ctx), workspace),
	}
	if allowed {
		asked.Request.Situation = situation
	}
	if a.Fixes != config.FixesAuto {
		asked.MaxRepairs = 0
	}
	return asked, context.Cause(ctx)
}
