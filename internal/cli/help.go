package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"nacre/internal/term"
)

// help prints a command's help as cobra does, but fitted to the terminal.
func (a *app) help(command *cobra.Command, _ []string) {
	const widest = 100
	out := a.streams.Out
	width := widest
	if out.IsTerminal() {
		width, _ = out.Size()
		width = min(width, widest)
	}
	section := func(title, text string) {
		text = strings.TrimRight(text, "\n")
		if text != "" {
			out.Line(term.Bold.Text("\n"+title+":\n"), term.Plain.Text(text))
		}
	}
	about := cmp.Or(command.Long, command.Short+".")
	holdsCommands := command.HasParent() && command.Parent().Name() == "completion"
	if out.Capable() && !holdsCommands {
		about = strings.ReplaceAll(about, "\n", " ")
	}
	out.Paragraph(term.Plain.Text(strings.TrimSpace(about)))
	section("Usage", "  "+command.UseLine())
	section("Examples", command.Example)
	if command.HasAvailableSubCommands() {
		var rows [][]term.Span
		for _, inner := range command.Commands() {
			if !inner.Hidden {
				rows = append(rows, []term.Span{term.Accent.Text("  " + inner.Name()), term.Plain.Text(inner.Short)})
			}
		}
		out.Line(term.Bold.Text("\nCommands:"))
		out.Glossary(rows)
	}
	section("Flags", command.LocalFlags().FlagUsagesWrapped(width))
	section("Global Flags", command.InheritedFlags().FlagUsagesWrapped(width))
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
			command.Example = "  source <(nacre completion bash)\n  nacre completion fish | source"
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
