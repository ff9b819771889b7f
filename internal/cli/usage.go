package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
)

func flagError(command *cobra.Command, err error) error {
	var misused *pflag.Flag
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		misused = missing.GetFlag()
	} else if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		misused = invalid.GetFlag()
	}
	if misused != nil {
		value, usage := pflag.UnquoteUsage(misused)
		return problem.Usage(err.Error(), fmt.Sprintf("write `%s` to %s", strings.TrimSpace("--"+misused.Name+" "+value), usage))
	}
	advice := "put -- before words that start with a dash"
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && len(unknown.GetSpecifiedShortnames()) < 2 {
		advice = cmp.Or(aboutUnknownFlag(command, unknown.GetSpecifiedName()), advice)
	}
	return problem.Usage(err.Error(), fmt.Sprintf("`%s --help` lists the flags; %s", command.CommandPath(), advice))
}

// aboutUnknownFlag says which commands do have the flag, or else which of command's own it resembles, if any.
func aboutUnknownFlag(command *cobra.Command, name string) string {
	var owners, own []string
	for _, other := range command.Root().Commands() {
		if flags := other.Flags(); flags.Lookup(name) != nil || len(name) == 1 && flags.ShorthandLookup(name) != nil {
			owners = append(owners, "`"+other.CommandPath()+"`")
		}
	}
	if owners != nil {
		return "this one belongs to " + amount.List(owners, len(owners))
	}
	command.Flags().VisitAll(func(flag *pflag.Flag) { own = append(own, flag.Name) })
	meant, found := suggest.Slip(name, own)
	if begun := slices.DeleteFunc(own, func(flag string) bool { return !strings.HasPrefix(flag, name) }); len(begun) == 1 {
		meant, found = begun[0], true
	}
	if !found {
		return ""
	}
	return "did you mean --" + meant + "?"
}

// wrongWords is the error for args that are not what command takes. Stray words are as likely a
// question as a mistake, so the hint says how to ask it too.
func wrongWords(command *cobra.Command, args []string, takes, hint string) error {
	hint = cmp.Or(hint, "`"+command.CommandPath()+" --help` has examples")
	err := problem.Usage("`"+command.CommandPath()+"` takes "+takes, hint)
	if len(args) == 0 {
		return err
	}
	return mayBeQuestion{err, append(strings.Fields(command.CommandPath())[1:], args...)}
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
	return wrongWords(command, args, "one of "+strings.Join(commandNames(command), ", "), "")
}

func commandNames(parent *cobra.Command) (names []string) {
	for _, command := range parent.Commands() {
		names = append(names, command.Name())
	}
	return names
}
