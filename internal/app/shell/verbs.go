package shell

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nacre/internal/agent"
	"nacre/internal/agent/attach"
	"nacre/internal/agent/role"
	"nacre/internal/app/display"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/gate/change"
	"nacre/internal/message"
	"nacre/internal/term"
)

type verb struct {
	name, arguments, purpose string
	do                       func(a *assistant, ctx context.Context, text string) error
}

func verbs() []verb {
	return []verb{
		{"ASK", "TEXT", "have a task done, or ask about what has just happened", (*assistant).ask},
		{"FIX", "", "offer a fix for the last command", (*assistant).fix},
		{"UNDO", "", "undo the latest command, typed or accepted", (*assistant).undo},
		{"INCLUDE", "FILE...", "attach files to the next ASK(); alone, list them", (*assistant).include},
		{"TOOL", "NAME or :N", "switch role; alone, list the roles", (*assistant).tool},
		{"FLAGS", "NAME on|off", "set repeat, embed, exitcode or all; alone, show them", (*assistant).setFlags},
		{"BUMP", "", "forget the conversation, and keep the role", (*assistant).bump},
		{"LOAD", "", "warm the model up", (*assistant).load},
		{"HELP", "", "show this", (*assistant).help},
	}
}

// obey carries out the verb in a line. If that begins with it, the lines after it are its text too.
func (a *assistant) obey(ctx context.Context, typed string) error {
	if question, isShort := strings.CutPrefix(strings.TrimSpace(typed), "?"); isShort {
		return a.ask(ctx, strings.TrimSpace(question))
	}
	for i, line := range strings.Split(typed, "\n") {
		if i == 0 {
			line = typed
		}
		name, text, _ := strings.Cut(strings.TrimSpace(line), "()")
		if at := slices.IndexFunc(verbs(), func(v verb) bool { return v.name == name }); at >= 0 {
			return verbs()[at].do(a, ctx, strings.TrimSpace(text))
		}
	}
	return nil
}

func (a *assistant) fix(ctx context.Context, _ string) error {
	switch {
	case a.Fixes == config.FixesOff:
		return problem.Usage("fixes are off", `set fixes = "request" or "auto" under [assist] in the config`)
	case a.history.failure == nil:
		a.say("There is nothing to fix: the last command succeeded, or began with a space.")
		return nil
	}
	return a.repair(ctx, onRequest)
}

func (a *assistant) include(ctx context.Context, paths string) error {
	if paths != "" {
		workspace, err := a.workspace()
		if err != nil {
			return err
		}
		reader := a.Attachments
		reader.Dir = change.PlacesAt(workspace.Dir, "").Dir
		files, err := reader.Files(ctx, paths)
		if err != nil {
			return err
		}
		a.included = attach.Merge(a.included, files)
	}
	if len(a.sent) > 0 && paths == "" {
		a.say("In the conversation: " + attach.Describe(a.sent) + ".")
	}
	switch {
	case len(a.included) > 0:
		a.say("Attached " + attach.Describe(a.included) + " to your next ASK().")
		if a.connect(ctx) == nil {
			departure := display.Departure{Files: a.included, Waiting: true, DropWith: "BUMP()"}
			a.Display.NoteDeparture(ctx, a.agent.Client, departure)
		}
	case len(a.sent) == 0:
		a.say("Nothing is attached. INCLUDE() PATH attaches a file to your next ASK().")
	}
	return nil
}

func (a *assistant) tool(_ context.Context, name string) error {
	roles, faults := a.Roles.All()
	roles = append([]role.Role{{Name: role.None}}, roles...)
	if name == "" {
		var rows [][]term.Span
		for i, offered := range roles {
			style := term.Plain
			if offered.Name == cmp.Or(a.role.Name, role.None) {
				style = term.Accent
				offered.Name += " *"
			}
			number := term.Dim.Text(":" + strconv.Itoa(i))
			rows = append(rows, []term.Span{number, style.Line(offered.Name), term.Dim.Line(offered.Summary)})
		}
		a.terminal.Glossary(rows)
		return faults
	}
	if number, numbered := strings.CutPrefix(name, ":"); numbered {
		n, err := strconv.Atoi(strings.TrimSpace(number))
		if err != nil || n < 0 || n >= len(roles) {
			return problem.Usage("there is no role "+name, "TOOL() alone lists them")
		}
		name = roles[n].Name
	}
	found, err := a.Roles.Find(strings.Trim(name, `"'`))
	if err == nil {
		a.role = found
		if found.Provider != "" || found.Model != "" {
			a.history.search.dropRequest()
			a.agent = nil // to be found again
		}
		a.instructions = message.Instructions{}
		a.say("The role is " + cmp.Or(found.Name, role.None) + ".")
	}
	return err
}

func (a *assistant) setFlags(_ context.Context, text string) error {
	all := []struct {
		name, meaning string
		value         *bool
	}{
		{"repeat", "gather the role's live context afresh for each request", &a.flags.repeat},
		{"embed", "send the role's live context", &a.flags.embed},
		{"exitcode", "send exit statuses", &a.flags.exitcode},
	}
	words := strings.Fields(strings.ToLower(text))
	isSetting := len(words) == 2 && (words[1] == "on" || words[1] == "off")
	understood := text == ""
	var rows [][]term.Span
	for _, flag := range all {
		if isSetting && (words[0] == flag.name || words[0] == "all") {
			*flag.value = words[1] == "on"
			understood = true
		}
		state := term.Dim.Text("off")
		if *flag.value {
			state = term.Good.Text("on")
		}
		rows = append(rows, []term.Span{term.Plain.Text(flag.name), state, term.Dim.Text(flag.meaning)})
	}
	if !understood {
		return problem.Usage(fmt.Sprintf("FLAGS() does not take %q", text),
			"the form is FLAGS() repeat|embed|exitcode|all on|off")
	}
	a.terminal.Glossary(rows)
	return nil
}

func (a *assistant) bump(context.Context, string) error {
	a.history.forgetFailure()
	a.history.recent = nil
	a.conversation = &agent.Conversation{}
	a.included, a.sent = nil, nil
	a.say("The conversation is forgotten. The role is still " + cmp.Or(a.role.Name, role.None) + ".")
	return nil
}

func (a *assistant) load(ctx context.Context, _ string) error {
	if err := a.connect(ctx); err != nil {
		return err
	}
	client := a.agent.Client
	stop := a.terminal.Spin("Loading " + client.Model)
	err := a.agent.Probe(ctx)
	stop()
	if err == nil {
		a.say(client.Model + " is ready.")
	}
	return err
}

func (a *assistant) help(context.Context, string) error {
	var rows [][]term.Span
	for _, v := range verbs() {
		if v.name == "FIX" && a.Start.FixKey != "" {
			v.purpose += "; also " + a.Start.FixKey.String()
		}
		usage := strings.TrimSpace(v.name + "() " + v.arguments)
		if v.name == "ASK" {
			usage += ", ? TEXT"
		}
		rows = append(rows, []term.Span{term.Accent.Text(usage), term.Plain.Text(v.purpose)})
	}
	const howToAnswer = "one key and Enter; any other text goes to the shell"
	rows = append(rows, nil, []term.Span{term.Bold.Text("At a question"), term.Plain.Text(howToAnswer)})
	for _, answer := range [][2]string{
		{"y, 1-9", "run it here, or only that block; y runs blocks in order"},
		{"n, Enter", "do not run it"},
		{"a", "from now on, run what is read-only or writes unasked"},
		{"t", "run it, and give the model its output"},
		{"v, p", "view it with all that it changes; preview it in a sandbox"},
		{"e, r, x, c", "edit it; have it revised; have it explained; copy it"},
	} {
		rows = append(rows, []term.Span{term.Accent.Text(answer[0]), term.Plain.Text(answer[1])})
	}
	a.terminal.Glossary(rows)
	if key := a.Start.FixKey; key != "" {
		a.say("Inside ssh or a REPL, " + key.String() + " opens a question about what is on the screen.")
	}
	a.say("A command that begins with a space is never captured, and cannot be undone.")
	return nil
}
