package cli

import (
	"github.com/spf13/cobra"

	"nacre/internal/llm/provider"
)

// completeSharedFlags has a shell offer providers and roles by name, where it would offer files.
func (a *app) completeSharedFlags(root *cobra.Command) {
	complete := func(flag string, names func() []string) {
		offer := func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			if a.load() != nil {
				return nil, cobra.ShellCompDirectiveError
			}
			return names(), cobra.ShellCompDirectiveNoFileComp
		}
		_ = root.RegisterFlagCompletionFunc(flag, offer) // the flag exists
	}
	complete("provider", func() []string { return provider.Names(a.config) })
	complete("role", func() []string { return a.roles().Names() })
}
