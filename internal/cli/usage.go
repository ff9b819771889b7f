package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nacre/internal/base/amount"
	"nacre/internal/base/hint"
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
		form := strings.TrimSpace("--" + misused.Name + " " + value)
		return problem.Usage(err.Error(), hint.Format("write `%s` to %s", form, usage))
	}
	list := hint.Format("`%s --help` lists the flags", command.CommandPath())
	asWords := list.And(hint.Text("put -- before words that start with a dash"))
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	if !isUnknown || len(unknown.GetSpecifiedShortnames()) > 1 { // a run such as -la is some other program's
		return problem.Usage(err.Error(), asWords)
	}
	name := unknown.GetSpecifiedName()
	if owners := commandsWithFlag(command.Root(), name); owners != nil {
		return problem.Usage(err.Error(), list.And(hint.Text("this one belongs to "+amount.List(owners, len(owners)))))
	}
	flags := suggest.Vocabulary{Format: "--%s", List: asWords}
	command.Flags().VisitAll(func(flag *pflag.Flag) { flags.Names = append(flags.Names, flag.Name) })
	return problem.Usage(err.Error(), flags.Hint(name))
}

// commandsWithFlag returns the commands, in backticks, that have a flag with that long or short name.
func commandsWithFlag(root *cobra.Command, name string) (owners []string) {
	for _, command := range root.Commands() {
		hasShort := len(name) == 1 && command.Flags().ShorthandLookup(name) != nil
		if hasShort || command.Flags().Lookup(name) != nil {
			owners = append(owners, "`"+command.CommandPath()+"`")
		}
	}
	return owners
}

// wrongWords is the error for args that are not what command takes. Stray words are as likely a
// question as a mistake, so the hint says how to ask it too.
func wrongWords(command *cobra.Command, args []string, takes string, advice hint.Hint) error {
	err := problem.Usage("`"+command.CommandPath()+"` takes "+takes, advice)
	if len(args) == 0 {
		return err
	}
	return mayBeQuestion(err, append(strings.Fields(command.CommandPath())[1:], args...))
}

func seeExamples(command *cobra.Command) hint.Hint {
	return hint.Format("`%s --help` has examples", command.CommandPath())
}

// wordCount accepts from least to most words, which takes describes.
func wordCount(least, most int, takes string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return wrongWords(command, args, takes, seeExamples(command))
		}
		return nil
	}
}

func noWords(command *cobra.Command, args []string) error {
	return wordCount(0, 0, "no words")(command, args)
}

// subcommandOrNone is for a command that has subcommands, and does something alone.
func subcommandOrNone(command *cobra.Command, args []string) error {
	if len(args) > 0 {
		return noSubcommand(command, args)
	}
	return nil
}

// noSubcommand is the error for args that name none of command's subcommands.
func noSubcommand(command *cobra.Command, args []string) error {
	subcommands := suggest.Vocabulary{Names: commandNames(command), List: seeExamples(command)}
	advice := subcommands.List
	if len(args) > 0 {
		advice = subcommands.Hint(args[0])
	}
	return wrongWords(command, args, "one of "+strings.Join(subcommands.Names, ", "), advice)
}

func commandNames(parent *cobra.Command) (names []string) {
	for _, command := range parent.Commands() {
		names = append(names, command.Name())
	}
	return names
}
