package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nacre/internal/app/propose"
	"nacre/internal/gate"
	"nacre/internal/gate/risk"
	"nacre/internal/message"
	"nacre/internal/tools"
	"nacre/internal/tools/files"
)

// The names of the tools, beside those of package files.
const (
	runCommand = "run_command"
	editFile   = "edit_file"
	writeFile  = "write_file"
	giveUp     = "give_up"
)

// tools returns the model's tools, as they work in the folder where the task now is.
func (r *run) tools(ctx context.Context) tools.Registry {
	places := r.gate.Places()
	project := &files.Project{
		Root: cmp.Or(r.scope.Project, places.Dir), Dir: places.Dir, Home: places.Home,
		Allow: r.allowRead, Hides: r.scope.Hides, OnRead: r.gate.NoteRead,
	}
	scope := &files.Attached{Inputs: message.Unsent(r.Conversation.Messages), Project: project}
	reader := files.Reader{Masker: r.Agent.Masker, Scope: scope, Tokens: r.Agent.ResultTokens(ctx)}
	all := append(reader.Tools(),
		tools.Define(runCommand, "Run a shell command. Returns its status, its output and the files that it changed.",
			r.runCommand, tools.Parameter{
				Name:        "unconfined",
				Description: "Set if it needs the network, privileges or files outside the project. The user is asked.",
			}),
		tools.Define(editFile, "Replace old, which must occur exactly once, with new. Give no line numbers.",
			r.editFile),
		tools.Define(writeFile, "Create a file, or replace all of it.", r.writeFile),
		tools.Define(giveUp, "End a task that cannot or should not be done.",
			func(context.Context, *tools.Use, struct {
				Reason string `json:"reason"`
			}) (tools.Output, error) {
				return tools.Output{}, nil // takeCall ends the task without running it
			}),
	)
	if !r.hasTools() { // a model may call one from habit, and must learn nothing of the files by that
		all = slices.DeleteFunc(all, func(tool tools.Tool) bool { return tool.Spec().Name != runCommand })
	}
	for i := range all {
		all[i].Serial = true
	}
	return tools.Registry{Tools: all}
}

type commandArguments struct {
	Command    string       `json:"command"`
	Unconfined tools.Switch `json:"unconfined,omitempty"`
}

func (r *run) runCommand(ctx context.Context, _ *tools.Use, given commandArguments) (tools.Output, error) {
	command := gate.Command{Source: given.Command, Unconfined: bool(given.Unconfined)}
	blocked, looks := r.gate.Vet(ctx, command, r.given())
	repeatsFailure := r.isLatest && len(r.failures) > 0 && r.gate.Shell().Same(command.Source, r.last.Command)
	switch {
	case strings.TrimSpace(command.Source) == "":
		return tools.Output{}, errors.New("not run: the command is empty")
	case blocked != "":
		return tools.Output{}, errors.New("not run: " + blocked)
	case repeatsFailure && !command.Unconfined:
		r.call.looked = true
		return tools.Output{}, errors.New("not run: it has just failed, and nothing has changed since")
	}
	r.call.looked = looks && r.hasTools() && r.mayRunUnasked()
	quiet := r.call.looked && r.Summarize
	if r.call.looked {
		r.visited(r.look(ctx, command, quiet))
	} else {
		r.offer(ctx, command)
	}
	outcome := r.call.outcome
	if !outcome.Ran() {
		return tools.Output{}, r.whyNot()
	}
	r.noteCommand(outcome, !quiet || !r.InShell)
	account := propose.Account(outcome, !r.HidesStatus)
	if outcome.Command != command.Source {
		account = "The user changed the command to:\n" + message.Fenced(outcome.Command) + "\n" + account
	}
	if !r.call.looked {
		r.report.Commands = append(r.report.Commands, outcome)
		before := r.gate.Places().Dir
		r.moveTo(r.gate.Moved())
		if now := r.gate.Places().Dir; now != before {
			account = "The working directory is now " + now + ". " + account
		}
	}
	return tools.Text(account), nil
}

type editArguments struct {
	Path tools.Literal `json:"path"`
	Old  tools.Literal `json:"old"`
	New  tools.Literal `json:"new"`
}

func (r *run) editFile(ctx context.Context, _ *tools.Use, given editArguments) (tools.Output, error) {
	// Whether a text occurs in a file is something of its content.
	if err := r.permit(ctx, gate.Read{Path: string(given.Path), IsForEdit: true}); err != nil {
		return tools.Output{}, err
	}
	edit, err := r.gate.Replacement(string(given.Path), string(given.Old), string(given.New))
	return r.write(ctx, edit, err)
}

type writeArguments struct {
	Path    tools.Literal `json:"path"`
	Content tools.Literal `json:"content"`
}

func (r *run) writeFile(ctx context.Context, _ *tools.Use, given writeArguments) (tools.Output, error) {
	edit, err := r.gate.Overwrite(string(given.Path), string(given.Content))
	return r.write(ctx, edit, err)
}

// write offers an edit, unless there was an error in making it.
func (r *run) write(ctx context.Context, edit gate.Edit, err error) (tools.Output, error) {
	r.call.visited = false // any visit so far was only for leave to read
	r.call.outcome = gate.Outcome{}
	if err == nil {
		r.offer(ctx, edit)
	}
	if errors.Is(r.call.gateErr, gate.ErrFileChanged) { // while the user read its diff
		r.call = newCall(r.call.arguments)
		err = fmt.Errorf("%w; read it again with read_file", gate.ErrFileChanged)
	}
	switch {
	case err != nil:
		return tools.Output{}, fmt.Errorf("not written: %w", err)
	case !r.call.outcome.Ran():
		return tools.Output{}, r.whyNot()
	}
	r.gate.NoteRead(edit.Path, nil)
	r.isLatest = false
	r.failures = nil
	return tools.Text("Written: " + cmp.Or(r.call.outcome.Changed, edit.Path) + "."), nil
}

// allowRead is asked about each path that read_file or search_files is given.
func (r *run) allowRead(ctx context.Context, _ *tools.Use, access files.Access) error {
	read := gate.Read{Path: access.Path}
	if access.IsSensitive { // perhaps only by the name of a link
		read.Path = string(r.call.Path)
	}
	if err := r.permit(ctx, read); err != nil {
		return err
	}
	r.call.place = r.gate.Places().Name(access.Path)
	r.call.stopSpinner = r.streams.Err.Spin("Reading " + r.call.place)
	return nil
}

// permit returns an error unless the model may read a path, and asks the user where it must.
func (r *run) permit(ctx context.Context, read gate.Read) error {
	if r.gate.AssessRead(read).Risk.Level == risk.ReadOnly && (r.mayRunUnasked() || read.IsForEdit) {
		return nil
	}
	r.visited(r.gate.Permit(ctx, read))
	if !r.call.outcome.Ran() {
		return r.whyNot()
	}
	return nil
}
