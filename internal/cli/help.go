package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"nacre/internal/term"
)

// help is cobra's, fitted to the terminal.
func (a *app) help(command *cobra.Command, _ []string) {
	const widest = 100
	out, width := a.streams.Out, widest
	if out.IsTerminal() {
		width, _ = out.Size()
		width = min(width, widest)
	}
	section := func(title, text string) {
		if text = strings.TrimRight(text, "\n"); text != "" {
			out.Line(term.Bold.Text("\n"+title+":\n"), term.Plain.Text(text))
		}
	}
	about := cmp.Or(command.Long, command.Short+".")
	if out.Capable() && (!command.HasParent() || command.Parent().Name() != "completion") { // whose text has commands in it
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
			command.Short, command.Long, command.Example = "Show a command's flags and examples", "", "  nacre help undo"
		case "completion":
			command.Short, command.Long = "Print the script that completes nacre's words in a shell", ""
			command.Example = "  source <(nacre completion bash)\n  nacre completion fish | source"
			command.Use, command.Args, command.RunE = "completion SHELL", cobra.ArbitraryArgs, noSubcommand
			for _, shell := range command.Commands() {
				shell.Example, shell.Args = "  nacre completion "+shell.Name(), noWords
			}
		}
	}
}
