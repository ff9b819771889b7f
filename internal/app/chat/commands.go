package chat

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"nacre/internal/agent/role"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
	"nacre/internal/term"
)

// command is something typed after a slash.
type command struct {
	name     string
	argument string // as help shows it: empty if there is none, and in brackets if it is optional
	summary  string
	run      func(c *chat, ctx context.Context, argument string) error
	complete func(c *chat, argument string) term.Completions // nil if nothing can be offered
}

var errLeave = errors.New("the user is leaving")

// commandGroup is the commands under one heading of /help. A summary must be short for that to have two columns.
type commandGroup struct {
	title    string
	commands []command
}

func commandGroups() []commandGroup {
	leave := func(*chat, context.Context, string) error { return errLeave }
	return []commandGroup{
		{"Message", []command{
			{"upload", "PATH", "attach; or type @PATH", (*chat).upload, (*chat).completePath},
			{"image", "[PATH]", "list what is attached", (*chat).image, (*chat).completePath},
			{"clearimage", "", "drop what is attached", (*chat).clearPending, nil},
			{"paste", "[TEXT]", "take lines until ---", (*chat).paste, nil},
			{"edit", "[TEXT]", "write it in $EDITOR", (*chat).edit, nil},
			{"do", "TASK", "carry out a task", (*chat).do, nil},
			{"undo", "[ID]", "take back its changes", (*chat).undo, nil},
		}},
		{"Answer", []command{
			{"retry", "", "ask again", (*chat).retry, nil},
			{"copy", "[N]", "copy it, or block N", (*chat).copy, nil},
			{"run", "[N]", "offer to run block N", (*chat).run, nil},
		}},
		{"Model", []command{
			{"model", "[WORDS]", "switch model", (*chat).pickModel, (*chat).completeModel},
			{"provider", "[NAME]", "switch provider", (*chat).pickProvider, (*chat).completeProvider},
			{"role", "[NAME]", "take on a role", (*chat).pickRole, (*chat).completeRole},
			{"system", "[TEXT]", "the system prompt", (*chat).setSystem, nil},
			{"set", "[KEY=VALUE]", "temperature and more", (*chat).setSettings, (*chat).completeSetting},
			{"togglethinking", "", "show or hide thinking", (*chat).toggleThinking, nil},
			{"tools", "[NAMES]", "list or choose tools", (*chat).chooseTools, (*chat).completeServer},
			{"toggletools", "", "allow or forbid tools", (*chat).toggleTools, nil},
		}},
		{"Conversation", []command{
			{"history", "", "show it", (*chat).history, nil},
			{"usage", "", "its tokens and cost", (*chat).usage, nil},
			{"compact", "", "summarise it now", (*chat).compact, nil},
			{"save", "NAME", "name it", (*chat).save, (*chat).completeSession},
			{"load", "[NAME]", "continue another", (*chat).load, (*chat).completeSession},
			{"new", "", "start another", (*chat).startAnew, nil},
			{"clear", "", "start anew, or delete", (*chat).clear, nil},
			{"help", "", "show this list", (*chat).help, nil},
			{"quit", "", "leave; or exit, Ctrl-D", leave, nil},
			{"exit", "", "", leave, nil},
		}},
	}
}

func commands() (all []command) {
	for _, group := range commandGroups() {
		all = append(all, group.commands...)
	}
	return all
}

func findCommand(name string) (command, bool) {
	all := commands()
	if at := slices.IndexFunc(all, func(c command) bool { return strings.EqualFold(c.name, name) }); at >= 0 {
		return all[at], true
	}
	return command{}, false
}

func commandNames() (names []string) {
	for _, command := range commands() {
		names = append(names, command.name)
	}
	return names
}

// wording names the chat's commands in hints.
func wording(action hint.Action) string {
	switch action := action.(type) {
	case role.SetVariable:
		return "/role " + action.Role + " " + action.Name + "=VALUE"
	case hint.ChooseModel, hint.ListModels:
		return "/model"
	case hint.ChooseProvider:
		return "/provider"
	case hint.Undo:
		return strings.TrimSpace("/undo " + action.ID)
	case hint.ListSessions:
		return "/load"
	}
	return action.OnCommandLine()
}

// firstWord cuts text at its first white space.
func firstWord(text string) (word, rest string) {
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

// meantAsCommand tells a mistyped command from a path, or from a word that begins a sentence.
func meantAsCommand(name, argument string) bool {
	if strings.ContainsAny(name, "/.*") {
		return false
	}
	_, slipped := suggest.Slip(name, commandNames())
	return argument == "" || slipped
}

// handle acts on a line from the prompt. One that merely begins with a path is a message.
func (c *chat) handle(line string) error {
	word, argument := firstWord(strings.TrimSpace(line))
	if argument == "" && (strings.EqualFold(word, "quit") || strings.EqualFold(word, "exit")) {
		return errLeave
	}
	name, slashed := strings.CutPrefix(word, "/")
	command, known := findCommand(name)
	switch {
	case !slashed, !known && !meantAsCommand(name, argument):
		return c.interruptibly(func(ctx context.Context) error { return c.submitTyped(ctx, line) })
	case !known:
		all := suggest.Vocabulary{Names: commandNames(), Format: "/%s", List: hint.Text("/help lists them all")}
		return problem.Usage("there is no command "+word, all.Hint(name))
	case argument != "" && command.argument == "":
		return problem.Usage(word+" takes nothing after it",
			"type it alone, or put a word before it to send it as a message")
	case argument == "" && command.argument != "" && command.argument[0] != '[':
		return problem.Usage(word+" needs a "+strings.ToLower(command.argument), "type "+word+" "+command.argument)
	}
	return c.interruptibly(func(ctx context.Context) error { return command.run(c, ctx, argument) })
}
