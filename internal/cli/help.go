package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nacre/internal/term"
)

// commandGroup is the commands under one heading of the help.
type commandGroup struct {
	title string
	names []string
}

func commandGroups() []commandGroup {
	return []commandGroup{
		{"With a model", []string{"ask", "chat", "do"}},
		{"In your shell", []string{"shell", "fix", "init"}},
		{"For a command of your own, with no model", []string{"check", "preview", "run", "undo"}},
		{"Looking things up", []string{"sessions", "usage", "allowed", "roles", "models", "tool"}},
		{"Setting up", []string{"setup", "config", "doctor", "completion", "help"}},
	}
}

// everydayFlags are those of ask that nacre's own help shows, since a question needs no command.
var everydayFlags = []string{
	"continue", "session", "file", "model", "provider", "role", "tools", "set", "json", "schema", "code",
}

// heeds reports whether a flag that command inherits makes any difference to it. All are accepted, so that
// an alias such as nacre='nacre --no-save' works with every command.
func heeds(command *cobra.Command, flag string) bool {
	var heeded []string
	switch strings.TrimPrefix(command.CommandPath(), "nacre ") {
	case "ask", "chat", "do", "shell", "fix":
		return true
	case "doctor":
		heeded = []string{"provider", "model", "env-file"}
	case "models", "setup":
		heeded = []string{"provider", "env-file"}
	case "tool":
		heeded = []string{"no-restore", "env-file"}
	case "run":
		heeded = []string{"log-file"}
	case "sessions list", "sessions search", "sessions show", "sessions export":
		heeded = []string{"json"}
	}
	return slices.Contains(heeded, flag)
}

// hideUnheeded keeps out of the help, and out of completion, the flags that command takes only to ignore.
func hideUnheeded(command *cobra.Command) {
	command.InheritedFlags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = !heeds(command, flag.Name) })
}

// helpPage is a command's help, as it is written.
type helpPage struct {
	out   *term.Output
	width int
}

// help prints a command's help, fitted to the terminal.
func (a *app) help(command *cobra.Command, _ []string) {
	const widest = 100
	page := helpPage{out: a.streams.Out, width: widest}
	if page.out.IsTerminal() {
		columns, _ := page.out.Size()
		page.width = min(columns, widest)
	}
	about := cmp.Or(command.Long, command.Short+".")
	holdsCommands := command.HasParent() && command.Parent().Name() == "completion"
	if page.out.Capable() && !holdsCommands {
		about = strings.ReplaceAll(about, "\n", " ")
	}
	page.out.Paragraph(term.Plain.Text(strings.TrimSpace(about)))
	page.section("Usage", "  "+command.UseLine())
	page.section("Examples", command.Example)
	if !command.HasParent() {
		page.overview(command)
		return
	}
	page.commands("Commands", command.Commands())
	hideUnheeded(command)
	page.flags("Flags", ownFlags(command))
	page.section("Shared flags", command.InheritedFlags().FlagUsagesWrapped(page.width))
}

// overview lists the commands by group, and the flags that people use.
func (p helpPage) overview(root *cobra.Command) {
	named := func(name string) *cobra.Command {
		command, _, _ := root.Find([]string{name})
		return command
	}
	for _, group := range commandGroups() {
		var commands []*cobra.Command
		for _, name := range group.names {
			commands = append(commands, named(name))
		}
		p.commands(group.title, commands)
	}
	var flags []*pflag.Flag
	for _, name := range everydayFlags {
		flags = append(flags, named("ask").Flag(name))
	}
	p.flags("Flags for a question", flags)
	p.out.Line()
	p.out.Paragraph(term.Plain.Text("nacre help COMMAND shows all of its flags, and nacre --version the release."))
}

func (p helpPage) section(title, text string) {
	if text != "" {
		p.out.Line(term.Bold.Text("\n"+title+":\n"), term.Plain.Text(strings.TrimRight(text, "\n")))
	}
}

func (p helpPage) commands(title string, commands []*cobra.Command) {
	const longestName = len("completion") // so that all the groups line up
	var rows [][]term.Span
	for _, command := range commands {
		name := fmt.Sprintf("  %-*s", longestName, command.Name())
		rows = append(rows, []term.Span{term.Accent.Text(name), term.Plain.Text(command.Short)})
	}
	if len(rows) > 0 {
		p.out.Line(term.Bold.Text("\n" + title + ":"))
		p.out.Glossary(rows)
	}
}

// flags keeps their order.
func (p helpPage) flags(title string, flags []*pflag.Flag) {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	set.SortFlags = false
	for _, flag := range flags {
		set.AddFlag(flag)
	}
	p.section(title, set.FlagUsagesWrapped(p.width))
}

// ownFlags returns command's flags in the order of their definition, which has the most used first.
func ownFlags(command *cobra.Command) (own []*pflag.Flag) {
	inherited := command.InheritedFlags()
	command.Flags().SortFlags = false
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "help" && inherited.Lookup(flag.Name) == nil {
			own = append(own, flag)
		}
	})
	return own
}

// adaptCobrasOwn gives the commands that cobra makes examples and errors like those of the others.
func adaptCobrasOwn(root *cobra.Command) {
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Short, command.Long = "Show a command's flags and examples", ""
			command.Example = "  nacre help undo"
		case "completion":
			command.Short, command.Long = "Print the script that completes nacre's words in a shell", ""
			command.Example = "  eval \"$(nacre completion bash)\"\n  nacre completion fish | source"
			command.Use = "completion SHELL"
			command.Args = cobra.ArbitraryArgs
			command.RunE = noSubcommand
			for _, shell := range command.Commands() {
				shell.Example = "  nacre completion " + shell.Name()
				shell.Args = noWords
			}
		}
	}
}
