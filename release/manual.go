package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nacre/internal/cli"
)

const manPageName = "nacre.1"

// manualFiles returns the documents and the completions.
func manualFiles() (files []file, err error) {
	pages, _ := fs.Glob(os.DirFS("."), "docs/*.md") // its only error is for a bad pattern
	images, _ := fs.Glob(os.DirFS("."), "docs/images/*")
	for _, name := range slices.Concat([]string{"LICENSE", "README.md", "CHANGELOG.md"}, pages, images) {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: name, content: content})
	}
	var bash, zsh, fish, powerShell bytes.Buffer
	root := cli.Commands()
	err = errors.Join(
		root.GenBashCompletionV2(&bash, true),
		root.GenZshCompletion(&zsh),
		root.GenFishCompletion(&fish, true),
		root.GenPowerShellCompletionWithDesc(&powerShell),
	)
	return append(files,
		file{name: "completions/nacre.bash", content: bash.Bytes()},
		file{name: "completions/_nacre", content: zsh.Bytes()},
		file{name: "completions/nacre.fish", content: fish.Bytes()},
		file{name: "completions/nacre.ps1", content: powerShell.Bytes()},
	), err
}

// manPage is made from the commands' own help, so the two cannot disagree.
func manPage(b build) []byte {
	var page bytes.Buffer
	escape := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "\n", "\n\\&")
	put := func(macro, text string) { fmt.Fprintf(&page, "%s\n\\&%s\n", macro, escape.Replace(text)) }
	putFlags := func(flags *pflag.FlagSet) {
		flags.VisitAll(func(flag *pflag.Flag) {
			value, usage := pflag.UnquoteUsage(flag)
			name := strings.TrimSpace("--" + flag.Name + " " + value)
			if flag.Shorthand != "" {
				name = "-" + flag.Shorthand + ", " + name
			}
			put(".TP\n.B", name+"\n"+usage)
		})
	}
	var describe func(*cobra.Command)
	describe = func(command *cobra.Command) {
		put(".SS", command.UseLine())
		put(".PP", cmp.Or(command.Long, command.Short+"."))
		if command.HasParent() { // the root's flags have a section of their own
			putFlags(command.LocalFlags())
		}
		put(".PP\n.nf", command.Example)
		page.WriteString(".fi\n")
		for _, inner := range command.Commands() {
			if inner.IsAvailableCommand() && command.Name() != "completion" {
				describe(inner)
			}
		}
	}
	root := cli.Commands()
	fmt.Fprintf(&page, ".TH NACRE 1 %s \"nacre %s\"\n.SH NAME\nnacre \\- %s\n.SH COMMANDS\n",
		b.time.Format("2006-01-02"), b.version, root.Short)
	describe(root)
	page.WriteString(".SH SHARED FLAGS\n")
	putFlags(root.PersistentFlags())
	put(".SH EXIT STATUS", "0 done; 1 failed; 2 usage or configuration; 3 not run; 124 timed out; 130 interrupted. "+
		"Once a command has run, do, fix and run exit with its status.")
	put(".SH FILES", "~/.config/nacre/config.toml holds the settings, "+
		"and ~/.local/state/nacre the sessions and checkpoints. NACRE_HOME moves both.")
	put(".SH SEE ALSO", "The manual is in the docs folder of the archive, or in /usr/share/doc/nacre.")
	return page.Bytes()
}
