package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nacre/internal/amount"
	"nacre/internal/problem"
)

func flagError(command *cobra.Command, err error) error {
	advice := "put -- before words that start with a dash"
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var owners []string
		for _, other := range command.Root().Commands() {
			if other.Flags().Lookup(unknown.GetSpecifiedName()) != nil {
				owners = append(owners, "`"+other.CommandPath()+"`")
			}
		}
		if owners != nil {
			advice = "this one belongs to " + amount.List(owners, len(owners))
		}
	}
	return problem.Usage(err.Error(), fmt.Sprintf("`%s --help` lists the flags; %s", command.CommandPath(), advice))
}

// wrongWords is the error for args that are not what command takes. Stray words are as likely a
// question as a mistake, so the hint says how to ask it too.
func wrongWords(command *cobra.Command, args []string, takes, hint string) error {
	hint = cmp.Or(hint, "`"+command.CommandPath()+" --help` has examples")
	if len(args) > 0 {
		hint += "; " + askInstead(append(strings.Fields(command.CommandPath())[1:], args...))
	}
	return problem.Usage("`"+command.CommandPath()+"` takes "+takes, hint)
}

func askInstead(words []string) string {
	return fmt.Sprintf("to ask this as a question, run `nacre ask %s`", strings.Join(words, " "))
}

// wordCount accepts from least to most words, which takes describes.
func wordCount(least, most int, takes string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return wrongWords(command, args, takes, "")
		}
		return nil
	}
}

func noWords(command *cobra.Command, args []string) error {
	return wordCount(0, 0, "no words")(command, args)
}

// noSubcommand is the error for args that name none of command's subcommands.
func noSubcommand(command *cobra.Command, args []string) error {
	var names []string
	for _, inner := range command.Commands() {
		names = append(names, inner.Name())
	}
	return wrongWords(command, args, "one of "+strings.Join(names, ", "), "")
}
