package chat

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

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

func commands() []command {
	leave := func(*chat, context.Context, string) error { return errLeave }
	return []command{
		{"model", "[WORDS]", "switch model, among those that match", (*chat).pickModel, (*chat).completeModel},
		{"provider", "[NAME]", "switch provider", (*chat).pickProvider, (*chat).completeProvider},
		{"role", "[NAME]", "take on a role, or none", (*chat).pickRole, (*chat).completeRole},
		{"togglethinking", "", "show or hide the model's reasoning", (*chat).toggleThinking, nil},
		{"toggletools", "", "allow or forbid tools", (*chat).toggleTools, nil},

		{"upload", "PATH", "attach files to the next message", (*chat).upload, (*chat).completePath},
		{"image", "[PATH]", "show what is attached, or attach", (*chat).image, (*chat).completePath},
		{"clearimage", "", "drop what is attached", (*chat).clearPending, nil},
		{"paste", "[TEXT]", "take lines until one that is ---", (*chat).paste, nil},
		{"edit", "[TEXT]", "write the message in $EDITOR", (*chat).edit, nil},

		{"retry", "", "ask for the last answer again", (*chat).retry, nil},
		{"copy", "[N]", "copy the last answer, or its block N", (*chat).copy, nil},
		{"run", "[N]", "run its block N, once you approve", (*chat).run, nil},
		{"history", "", "show the conversation", (*chat).history, nil},
		{"usage", "", "show the tokens and cost so far", (*chat).usage, nil},

		{"new", "", "start a new conversation", (*chat).startAnew, nil},
		{"save", "NAME", "name the conversation, and keep it", (*chat).save, (*chat).completeSession},
		{"load", "[NAME]", "continue a saved conversation", (*chat).load, (*chat).completeSession},
		{"clear", "", "delete all saved conversations", (*chat).clear, nil},
		{"help", "", "show this list", (*chat).help, nil},
		{"quit", "", "leave, as do exit and Ctrl-D", leave, nil},
		{"exit", "", "", leave, nil},
	}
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
	switch action.(type) {
	case hint.ChooseModel, hint.ListModels:
		return "/model"
	case hint.ChooseProvider:
		return "/provider"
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
		return c.interruptibly(func(ctx context.Context) error { return c.submit(ctx, line) })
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

func (c *chat) help(context.Context, string) error {
	var rows [][]term.Span
	for _, command := range commands() {
		if command.summary != "" {
			usage := "/" + command.name + " " + command.argument
			rows = append(rows, []term.Span{term.Accent.Line(usage), term.Plain.Text(command.summary)})
		}
	}
	for _, key := range [][2]string{
		{"Tab", "complete a command, path or name"}, {"Up, Ctrl-R", "recall or search earlier lines"},
		{`\ then Enter`, "go on to another line"}, {"Ctrl-C", "stop the answer, or clear the line"},
	} {
		rows = append(rows, []term.Span{term.Bold.Text(key[0]), term.Plain.Text(key[1])})
	}
	c.terminal.Glossary(rows)
	return nil
}
