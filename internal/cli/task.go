package cli

import (
	"context"
	"slices"
	"time"

	"nacre/internal/agent"
	"nacre/internal/agent/attach"
	"nacre/internal/app/approval"
	"nacre/internal/app/consent"
	"nacre/internal/app/display"
	"nacre/internal/app/propose"
	"nacre/internal/app/sessions"
	"nacre/internal/app/task"
	"nacre/internal/base/store"
	"nacre/internal/gate"
	"nacre/internal/gate/change"
	"nacre/internal/gate/repo"
	"nacre/internal/message"
	"nacre/internal/session"
	"nacre/internal/sh/host"
	"nacre/internal/term"
)

// thread is the session that a task takes place in.
type thread struct {
	record       *session.Writer
	conversation *agent.Conversation
	// earlier and state are set for a task that is being continued.
	earlier session.Conversation
	state   *session.TaskState
}

// openThread begins a session, or with resume opens that of the last task in this project.
func (a *app) openThread(resume bool) (thread, error) {
	opened := thread{conversation: &agent.Conversation{}}
	if !resume {
		opened.record = a.sessions().New(session.Task)
		return opened, nil
	}
	workspace, err := a.workspace()
	if err != nil {
		return opened, err
	}
	projectOf := func(dir string) string { return repo.Project(change.PlacesAt(dir, workspace.Home())) }
	here := projectOf(workspace.Dir)
	opened.state = &session.TaskState{}
	opened.record, opened.earlier, *opened.state, err = a.sessions().ContinueTask(func(dir string) bool {
		return projectOf(dir) == here
	})
	return opened, err
}

func (a *app) profiles() host.Profiles {
	return host.Profiles{Path: a.config.Paths.Profile(), ReadOnly: a.config.NoSave}
}

// taskSettings returns the config's settings, as options change them.
func (a *app) taskSettings(options taskOptions) task.Settings {
	if a.consent == nil {
		file := store.Memo[map[string]bool]{Path: a.config.Paths.Consent(), Version: 1, ReadOnly: a.config.NoSave}
		a.consent = &consent.Answers{File: file}
	}
	settings := a.config.Do
	return task.Settings{
		Enhance:     (settings.Enhance || options.enhance) && !options.noEnhance,
		Summarize:   settings.Summary && !options.noSummary,
		MaxRepairs:  int(options.maxRetries.or(settings.MaxRetries)),
		LimitsCalls: options.maxRetries.given,
		MaxSteps:    int(options.maxSteps.or(task.DefaultSteps)),
		MaxCost:     float64(options.maxCost),
		Consent:     a.consent,
		Consented:   options.yes,
	}
}

// runTask wires up one task and runs it. The task may be empty if it only reconfigures, or is continued.
func (a *app) runTask(ctx context.Context, options taskOptions, request propose.Request, in thread) error {
	mode, err := options.mode()
	if err != nil {
		return err
	}
	preparing, stop := term.UntilInterrupted(ctx)
	defer stop()
	if options.reconfigure {
		choice, err := options.providerFlags()
		if err == nil {
			err = a.reconfigure(preparing, choice.Provider)
		}
		if err != nil || (request.Task == "" && !options.resume) {
			return err
		}
	}
	dialogue, err := a.dialogue(in.record, a.taskChild(options))
	if err != nil {
		return err
	}
	prepared, err := a.prepareTask(preparing, options, request, in, dialogue)
	if err != nil {
		return err
	}
	if mode != task.Execute {
		return prepared.Show(preparing, dialogue, mode)
	}
	stop() // from here on, the task handles Ctrl-C
	_, err = prepared.Run(ctx)
	return err
}

// taskChild connects a task's commands. With --json, standard output is the report's alone.
func (a *app) taskChild(options taskOptions) gate.Child {
	child := a.child(options.timeout)
	switch {
	case options.json:
		child.Stdout = child.Stderr
	case !a.streams.Out.IsTerminal():
		child.Looks = child.Stdout
	}
	return child
}

func (a *app) prepareTask(
	ctx context.Context, options taskOptions, request propose.Request, in thread, dialogue *approval.Dialogue,
) (task.Task, error) {
	files, err := a.attachments().Files(ctx, options.files...)
	if err != nil {
		return task.Task{}, err
	}
	choice, err := options.providerFlags()
	if err != nil {
		return task.Task{}, err
	}
	steering, choice, err := a.opener().Steer(in.earlier, sessions.Change{Role: options.role, Set: options.set}, choice)
	if err != nil {
		return task.Task{}, err
	}
	choice = choice.Continuing(in.earlier.Provider, in.earlier.Model)
	client, err := a.client(ctx, choice)
	if err != nil {
		return task.Task{}, err
	}
	screen := a.display()
	screen.Delay = time.Duration(options.streamDelay.or(a.config.Do.StreamDelay)) * time.Millisecond
	screen.NoteDeparture(ctx, client, display.Departure{Files: slices.Concat(files, pipedFiles(request.Attachments))})
	request.Attachments = slices.Concat(attach.Parts(files), request.Attachments)

	a.autoRun = a.autoRun || options.yes
	profile := a.profiles().Load(ctx, dialogue.Gate.Workspace())
	instructions, err := a.instructions(ctx, "", steering)
	if err != nil {
		return task.Task{}, err
	}
	in.record.Write(steering.Choice(client.Endpoint.Provider, choice.Model))
	model := a.agent(client, in.record)
	if in.state != nil {
		in.conversation = model.Resume(message.Instructions{}, in.earlier.Messages)
	}
	in.conversation.Sampling = steering.Sampling()
	if options.yes {
		screen.ConfirmTokens = 0
	}
	var mentions *attach.Reader
	if !options.isPiped { // it may be a stranger's, such as the text of a bug report
		mentions = new(a.attachments())
	}
	return task.Task{
		Mentions: mentions, Request: request, Settings: a.taskSettings(options), Earlier: in.state, JSON: options.json,
		Agent: model, Conversation: in.conversation, Role: instructions, Profile: profile,
		Gate: dialogue.Gate, Display: screen,
	}, nil
}
