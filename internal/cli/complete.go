package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nacre/internal/config"
	"nacre/internal/llm/provider"
	"nacre/internal/session"
)

// completeFlags has a shell offer providers, roles, sessions and settings by name, where it would offer files.
func (a *app) completeFlags(root *cobra.Command) {
	complete := func(command *cobra.Command, flag string, directive cobra.ShellCompDirective, names func() []string) {
		offer := func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			if a.load() != nil {
				return nil, cobra.ShellCompDirectiveError
			}
			return names(), directive | cobra.ShellCompDirectiveNoFileComp
		}
		_ = command.RegisterFlagCompletionFunc(flag, offer) // the flag exists
	}
	complete(root, "provider", 0, func() []string { return provider.Names(a.config) })
	complete(root, "role", 0, func() []string { return a.roles().Names() })
	for _, command := range root.Commands() {
		if command.Name() == "ask" || command.Name() == "chat" {
			complete(command, "session", 0, a.sessionNames)
			complete(command, "set", cobra.ShellCompDirectiveNoSpace, settingPrefixes)
		}
	}
}

func (a *app) sessionNames() []string {
	return slices.DeleteFunc(a.sessions().IDs(), func(id string) bool { return !session.IsName(id) })
}

func settingPrefixes() (prefixes []string) {
	for _, key := range config.SamplingKeys() {
		prefixes = append(prefixes, key+"=")
	}
	return prefixes
}

// wordsToComplete returns the words that a shell wants the last of completed. Flags with no command are ask's.
func wordsToComplete(root *cobra.Command, words []string) []string {
	at := firstWord(root, words)
	isFlagOrValue := at == len(words) || (at == len(words)-1 && strings.HasPrefix(words[at], "-"))
	if len(words) > 0 && isFlagOrValue && strings.HasPrefix(words[0], "-") {
		return slices.Concat([]string{"ask"}, words)
	}
	command, _, _ := root.Find(words)
	hideUnheeded(command)
	return words
}
