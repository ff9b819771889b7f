package cli

import (
	"context"
	"io/fs"
	"os"
	"strings"

	"nacre/internal/agent/role"
	"nacre/internal/app/sessions"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/message"
)

// askedRole returns the role that the command line names, if it names one, with its variables filled in.
func (a *app) askedRole(change sessions.Change) (role.Role, error) {
	if change.Role == "" {
		return role.Role{}, nil
	}
	steering, err := sessions.Steering{}.With(change, a.roles())
	return steering.Role, err
}

// instructions returns base followed by the prompt and live context of the role, if there is one.
func (a *app) instructions(ctx context.Context, base string, steering sessions.Steering) (message.Instructions, error) {
	if steering.Role.Name == "" {
		return message.Instructions{Text: base}, nil
	}
	for name, value := range steering.Variables {
		a.masker.HoldVariable(name, value)
	}
	defer a.streams.Err.Spin("Gathering the role's context")()
	gathered := steering.Role.Instructions(ctx, a.inherited(), a.masker.Outgoing, a.streams.Notice)
	return gathered.After(base), context.Cause(ctx)
}

// questionFor is question under a role, which needs no words. An empty pipe still stops it: the
// program before it had nothing to say, and the model would make something up.
func (a *app) questionFor(
	ctx context.Context, asked role.Role, words string, attachments []message.Part, noStdin bool,
) (message.Message, error) {
	words = strings.TrimSpace(words)
	text := asked.Ask(words)
	if asked.Name == "" || words != "" || len(attachments) > 0 {
		return a.question(ctx, text, attachments, noStdin)
	}
	expectsInput := !noStdin && a.inputIsPiped()
	switch {
	case !expectsInput && asked.NeedsInput():
		chat := hint.Command("nacre", "chat", "-r", asked.Name)
		return message.Message{}, problem.Usage("the role "+asked.Name+" needs something to work on",
			"pipe it in, attach it with -f or type it after the flags; or run "+chat)
	case !expectsInput && text == "":
		text = "Go ahead."
	}
	question, err := a.question(ctx, text, nil, noStdin)
	if err == nil && expectsInput && !question.Local {
		err = problem.Usage("the piped input is empty, so the role "+asked.Name+" has nothing to work on",
			"if it needs none, pass --no-stdin")
	}
	return question, err
}

// inputIsPiped is false for a terminal and for /dev/null.
func (a *app) inputIsPiped() bool {
	file, isFile := a.streams.In.(*os.File)
	if !isFile {
		return a.streams.In != nil
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&fs.ModeCharDevice == 0
}
