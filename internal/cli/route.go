package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nacre/internal/agent/role"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
	"nacre/internal/config"
	"nacre/internal/llm"
)

// route puts the command's name first in args, supplying "ask" or "chat" where it is left out.
func (a *app) route(root *cobra.Command, args []string) (_ []string, err error) {
	at := firstWord(root, args)
	flags, words := args[:at], args[at:]
	if len(words) == 0 {
		return a.routeFlagsAlone(flags), nil
	}

	first := words[0]
	service, isProvider := llm.FindService(first)
	isProvider = isProvider && (!service.LastResort || len(words) == 1) // "azure costs what" is a question
	switch {
	case first == cobra.ShellCompRequestCmd || first == cobra.ShellCompNoDescRequestCmd:
		return slices.Concat(words[:1], wordsToComplete(root, words[1:])), nil
	case len(args) == 1 && first == "version":
		return []string{"--version"}, nil
	case first == "help" && !isHelpTopic(root, words[1:]): // "help me name this branch" is a question
		err = a.nearMiss(words, 1)
	case beginsQuestion(root, flags, words):
	case slices.Contains(commandNames(root), first):
		return slices.Concat(words[:1], flags, words[1:]), nil
	case isProvider && first == strings.ToLower(first), a.isOwnProvider(first):
		return slices.Concat([]string{"chat"}, args), nil
	case !slices.Contains(flags, "-c") && !slices.Contains(flags, "--continue"):
		err = a.nearMiss(words, 0)
	}
	return slices.Concat([]string{"ask"}, args), err
}

// beginsQuestion reports whether the first word is a command that is also a common word, without that
// command's own arguments, as in "usage of tar".
func beginsQuestion(root *cobra.Command, flags, words []string) bool {
	if !slices.Contains([]string{"usage", "config", "allowed"}, words[0]) {
		return false
	}
	command, _, _ := root.Find(words[:1])
	question, _, _ := root.Find([]string{"ask"})
	isOnlyForQuestions := func(arg string) bool {
		return strings.HasPrefix(arg, "-") && namesFlag(question.LocalFlags(), arg) && !namesFlag(command.Flags(), arg)
	}
	switch {
	case slices.ContainsFunc(flags, isOnlyForQuestions):
		return true
	case len(words) == 1 || strings.HasPrefix(words[1], "-"):
		return false
	}
	return words[0] != "config" || !areConfigWords(command, words[1:])
}

// routeFlagsAlone is route for a command line that has no words.
func (a *app) routeFlagsAlone(flags []string) []string {
	isReconfigure := func(flag string) bool { return flag == "--reconfigure" }
	isForRoot := func(flag string) bool { return isHelpFlag(flag) || flag == "-v" || flag == "--version" }
	switch {
	case slices.ContainsFunc(flags, isReconfigure):
		return slices.Concat([]string{"setup"}, slices.DeleteFunc(slices.Clone(flags), isReconfigure))
	case slices.ContainsFunc(flags, isForRoot):
		return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return !isForRoot(flag) })
	case a.streams.InIsTerminal() && !a.wantsOneAnswer(flags):
		return slices.Concat([]string{"chat"}, flags)
	}
	return slices.Concat([]string{"ask"}, flags)
}

// wantsOneAnswer reports whether flags have one that the chat lacks, or name a role that asks its own question.
func (a *app) wantsOneAnswer(args []string) bool {
	flags := everyFlag(a.root)
	given := map[string]string{}
	_ = flags.ParseAll(args, func(flag *pflag.Flag, value string) error { // the command will report any mistake
		given[flag.Name] = value
		return nil
	})
	if cmp.Or(given["json"], given["schema"], given["code"]) != "" {
		return true
	}
	if given["role"] == "" || cmp.Or(given["continue"], given["session"]) != "" {
		return false
	}
	file, err := config.Locate(a.environ, "")
	named, _ := role.Library{Folder: file.Paths.Roles()}.Read(given["role"])
	return err == nil && named.Question != ""
}

func isHelpFlag(arg string) bool { return arg == "-h" || arg == "--help" }

// isHelpTopic reports whether words name a command, or nacre itself, and nothing more.
func isHelpTopic(root *cobra.Command, words []string) bool {
	_, rest, _ := root.Find(slices.DeleteFunc(slices.Clone(words), isHelpFlag))
	return len(rest) == 0
}

// nearMiss returns an error if the word at that index was meant for one of the commands, and is the
// last or is followed by one of that command's subcommands.
func (a *app) nearMiss(words []string, at int) error {
	const mostWords = 3 // as in "session show last"
	if at >= len(words) || len(words)-at > mostWords || strings.Count(words[at], " ") > 1 {
		return nil
	}
	name, found := commandMeantBy(a.root, strings.ToLower(words[at]))
	if !found {
		return nil
	}
	command, _, _ := a.root.Find([]string{name})
	rest := words[at+1:]
	if len(rest) > 0 && (name == words[at] || !slices.Contains(commandNames(command), rest[0])) {
		return nil
	}
	meant := slices.Concat(words[:at], []string{name}, rest)
	corrected := a.commandLine(meant, a.flagsFor(meant[0], words))
	return problem.Usage(fmt.Sprintf("there is no command %q", words[at]),
		hint.Format("%s Or, %s", suggest.DidYouMean(corrected), askInstead(words)))
}

// commandMeantBy returns the command that typed is another word for, or a slip for. Any looser likeness
// would refuse one-word questions.
func commandMeantBy(root *cobra.Command, typed string) (name string, found bool) {
	for _, command := range root.Commands() {
		if slices.Contains(command.SuggestFor, typed) {
			return command.Name(), true
		}
	}
	return suggest.Slip(typed, commandNames(root))
}

// isOwnProvider reports whether word names one of the user's own endpoints. It is false in a script,
// which must not change its meaning with the names in the config.
func (a *app) isOwnProvider(word string) bool {
	if !a.streams.InIsTerminal() || !a.streams.Out.IsTerminal() {
		return false
	}
	cfg, err := config.Load(a.environ, "")
	return err == nil && cfg.Providers[word].BaseURL != ""
}

// firstWord returns the index of the first argument that is neither a flag nor a flag's value. "--"
// counts as a word, so that what follows it is never a command.
func firstWord(root *cobra.Command, args []string) int {
	flags := everyFlag(root)
	for at := 0; at < len(args); at++ {
		if args[at] == "--" || args[at] == "-" || !strings.HasPrefix(args[at], "-") {
			return at
		}
		if awaitsValue(flags, args[at]) {
			at++
		}
	}
	return len(args)
}

func everyFlag(root *cobra.Command) *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.AddFlagSet(root.PersistentFlags())
	for _, command := range root.Commands() {
		flags.AddFlagSet(command.Flags())
	}
	return flags
}

// awaitsValue reports whether arg is a flag whose value is the next argument.
func awaitsValue(flags *pflag.FlagSet, arg string) bool {
	if name, long := strings.CutPrefix(arg, "--"); long {
		flag := flags.Lookup(name)
		return flag != nil && flag.NoOptDefVal == ""
	}
	for at := 1; at < len(arg); at++ {
		if flag := flags.ShorthandLookup(arg[at : at+1]); flag != nil && flag.NoOptDefVal == "" {
			return at == len(arg)-1
		}
	}
	return false
}

// namesFlag reports whether arg, which begins with a dash, begins with one of flags.
func namesFlag(flags *pflag.FlagSet, arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	if long, isLong := strings.CutPrefix(name, "--"); isLong {
		return flags.Lookup(long) != nil
	}
	return len(name) > 1 && flags.ShorthandLookup(name[1:2]) != nil
}
