package cli

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/shell"

	"nacre/internal/base/problem"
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
func (a *app) noteFlagsInText(flags *pflag.FlagSet, words []string, advice string) {
	for _, word := range words {
		name, _, _ := strings.Cut(word, "=")
		long, isLong := strings.CutPrefix(name, "--")
		isLongFlag := isLong && flags.Lookup(long) != nil
		isShortFlag := len(name) == 2 && name[0] == '-' && flags.ShorthandLookup(name[1:]) != nil
		if isLongFlag || isShortFlag {
			a.streams.Notice(fmt.Sprintf("%s was read as part of the text; %s", name, advice))
			return
		}
	}
}

const flagsGoFirst = "to use it as a flag, put it before the words"

// trailingFlags finds the longest run of task flags that ends words, and applies it to options. It
// returns the words that remain. A run begins with a long flag, since "-p" in a task is usually
// mkdir's. --yes never counts, because a task that merely ends in that word must not run unasked.
func trailingFlags(options *taskOptions, words []string) ([]string, error) {
	for at := 1; at < len(words); at++ {
		if kept, isFlags, err := applyTrailing(options, words[at:]); isFlags {
			return slices.Concat(words[:at], kept), err
		}
	}
	return words, nil
}

// aboutAFlag are the words that end a question about some program's flag, as in "what does rsync
// --log-file do". They are not that flag's value.
var aboutAFlag = []string{"do", "does", "mean", "means", "for", "option", "flag", "here"}

// applyTrailing applies run to options if it is all task flags, and returns any --yes among them. A
// bad value among flags is an error, since taking the run as text would lose a --dry-run in it.
func applyTrailing(options *taskOptions, run []string) (kept []string, isFlags bool, err error) {
	if len(run) == 0 || !strings.HasPrefix(run[0], "--") || slices.Contains(run, "--") ||
		slices.Contains(aboutAFlag, strings.TrimRight(run[len(run)-1], "?.")) {
		return nil, false, nil
	}
	var args []string
	for _, word := range run {
		if word == "--yes" {
			kept = append(kept, word)
		} else {
			args = append(args, word)
		}
	}
	shape := new(taskOptions).trailingSet()
	if shape.ParseAll(args, func(*pflag.Flag, string) error { return nil }) != nil || shape.NArg() > 0 {
		return nil, false, nil
	}
	if err := options.trailingSet().Parse(args); err != nil {
		return nil, true, problem.Usage(err.Error(), "correct it, or if it is part of the task, quote the task")
	}
	return kept, true, nil
}

// parseTaskLine is trailingFlags for a line typed at the task prompt. The task's own spacing and
// quotes are kept, while a flag's value may be quoted as in a shell. --reconfigure may come first.
func parseTaskLine(options *taskOptions, line string, getenv func(string) string) (string, error) {
	if words := strings.Fields(line); words[0] == "--reconfigure" {
		options.reconfigure = true
		line = strings.TrimSpace(strings.TrimPrefix(line, words[0]))
	}
	for at := range line {
		if !strings.HasPrefix(line[at:], "--") || (at > 0 && !unicode.IsSpace(rune(line[at-1]))) {
			continue
		}
		run, err := shell.Fields(line[at:], getenv)
		if err != nil {
			continue
		}
		if kept, isFlags, err := applyTrailing(options, run); isFlags {
			return strings.Join(append([]string{strings.TrimSpace(line[:at])}, kept...), " "), err
		}
	}
	return line, nil
}
