package cli

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/shell"
)

// Flags end at the first word of a prompt, so that "what does rm -f notes.txt do" attaches nothing.
// This file has the exceptions: flags after a quoted prompt, and task flags at the end of a task.

// promptWords returns the words of a command's prompt. If the first was quoted, flags after it are
// parsed. settled reports that no flag can be left among the words, by that rule or after "--".
func promptWords(command *cobra.Command, args []string) (words []string, settled bool, err error) {
	flags := command.Flags()
	if flags.ArgsLenAtDash() == 0 {
		return args, true, nil
	}
	if len(args) == 0 || !strings.ContainsFunc(args[0], unicode.IsSpace) {
		return args, false, nil
	}
	flags.SetInterspersed(true)
	if err := flags.Parse(args[1:]); err != nil {
		return nil, false, flagError(command, err)
	}
	if wantsHelp, _ := flags.GetBool("help"); wantsHelp {
		return nil, false, pflag.ErrHelp
	}
	return slices.Concat(args[:1], flags.Args()), true, nil
}

// noteFlagsInText tells the user when one of our flags was taken as part of the prompt.
func (a *app) noteFlagsInText(flags *pflag.FlagSet, words []string) {
	for _, word := range words {
		name, _, _ := strings.Cut(word, "=")
		long, isLong := strings.CutPrefix(name, "--")
		if (isLong && flags.Lookup(long) != nil) || (len(name) == 2 && name[0] == '-' && flags.ShorthandLookup(name[1:]) != nil) {
			a.streams.Notice(fmt.Sprintf("%s was read as part of the text; to use it as a flag, put it before the words", name))
			return
		}
	}
}

// trailingFlags finds the longest run of task flags that ends words, and applies it to options. It
// returns the words that remain. Only long flags count, since "-p" in a task is usually mkdir's. --yes
// never counts, because a task that merely ends in that word must not run unasked.
func trailingFlags(options *taskOptions, words []string) []string {
	for at := 1; at < len(words); at++ {
		if kept, ok := applyTrailing(options, words[at:]); ok {
			return slices.Concat(words[:at], kept)
		}
	}
	return words
}

// applyTrailing applies run to options if it is all task flags, and returns any --yes among them.
func applyTrailing(options *taskOptions, run []string) (kept []string, ok bool) {
	if len(run) == 0 || !strings.HasPrefix(run[0], "--") || slices.Contains(run, "--") {
		return nil, false
	}
	var args []string
	for _, word := range run {
		if word == "--yes" {
			kept = append(kept, word)
		} else {
			args = append(args, word)
		}
	}
	trial := *options
	flags := trial.trailingSet()
	if flags.Parse(args) != nil || flags.NArg() > 0 {
		return nil, false
	}
	*options = trial
	return kept, true
}

// parseTaskLine is trailingFlags for a line typed at the task prompt. The task's own spacing and
// quotes are kept, while a flag's value may be quoted as in a shell. --reconfigure may come first.
func parseTaskLine(options *taskOptions, line string, getenv func(string) string) string {
	if words := strings.Fields(line); words[0] == "--reconfigure" {
		options.reconfigure, line = true, strings.TrimSpace(strings.TrimPrefix(line, words[0]))
	}
	for at := range line {
		if !strings.HasPrefix(line[at:], "--") || (at > 0 && !unicode.IsSpace(rune(line[at-1]))) {
			continue
		}
		run, err := shell.Fields(line[at:], getenv)
		if err != nil {
			continue
		}
		if kept, ok := applyTrailing(options, run); ok {
			return strings.Join(append([]string{strings.TrimSpace(line[:at])}, kept...), " ")
		}
	}
	return line
}
