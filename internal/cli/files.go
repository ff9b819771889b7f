package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
)

// A shell turns `-f *.go explain` into `-f a.go b.go c.go explain`, which hides where the files end and
// the question begins. This file attaches the further names where that is plain, and otherwise stops.

// spreadFiles returns args with a -f of its own for each further file that follows one.
func spreadFiles(root *cobra.Command, args []string) ([]string, error) {
	flags := everyFlag(root)
	var spread []string
	named, asked := false, false // whether a command, and a quoted question, have gone by
	for len(args) > 0 && args[0] != "--" {
		arg, taken := args[0], 1
		switch isFlag := len(arg) > 1 && arg[0] == '-'; {
		case isFlag && awaitsValue(flags, arg) && len(args) > 1:
			taken = 2
		case isFlag, asked:
		case !named && takesFiles(root, arg):
			named = true
		case isQuoted(arg):
			asked = true
		default: // flags end here
			return append(spread, args...), nil
		}
		spread = append(spread, args[:taken]...)
		value := args[taken-1]
		args = args[taken:]
		if taken == 1 || !isFileFlag(arg) {
			continue
		}
		further, err := furtherFiles(value, args, asked)
		if err != nil {
			return nil, err
		}
		for _, name := range further {
			spread = append(spread, "--file="+name)
		}
		args = args[len(further):]
	}
	return append(spread, args...), nil
}

func takesFiles(root *cobra.Command, word string) bool {
	return slices.ContainsFunc(root.Commands(), func(command *cobra.Command) bool {
		return command.Name() == word && command.Flags().Lookup("file") != nil
	})
}

// isFileFlag is for a flag that awaits a value. It may end a group, as in -cf.
func isFileFlag(flag string) bool {
	return flag == "--file" || (!strings.HasPrefix(flag, "--") && strings.HasSuffix(flag, "f"))
}

func isQuoted(word string) bool { return strings.ContainsFunc(word, unicode.IsSpace) }

// furtherFiles returns the words after a -f's value, first, that are files to attach as well.
func furtherFiles(first string, words []string, asked bool) ([]string, error) {
	names := leadingNames(first, words)
	if len(names) == 0 {
		return nil, nil
	}
	rest := words[len(names):]
	questionIsApart := asked || len(rest) == 0 || strings.HasPrefix(rest[0], "-") || isQuoted(rest[0])
	// A question may well begin with one file's name, but hardly with a list of all the others of its kind.
	isWholeGlob := len(names) > 1 && areAll(filepath.Dir(first), filepath.Ext(first), append([]string{first}, names...))
	if questionIsApart || isWholeGlob {
		return names, nil
	}
	const mostNamed = 3
	return nil, problem.Usage(
		fmt.Sprintf("cannot tell whether to attach %s, or to begin the question there", amount.List(names, mostNamed)),
		"put -- between the files and the question, as in `nacre -f *.go -- explain`, or quote the glob")
}

// leadingNames returns the words at the start of words that name files or folders. A plain word that
// ends them, such as "test" or "install", is the question's, unless a glob could have put it there.
func leadingNames(first string, words []string) []string {
	names := words
	if end := slices.IndexFunc(words, func(word string) bool { return statOf(word) == nil }); end >= 0 {
		names = words[:end]
	}
	isPlain := func(word string) bool { return !strings.ContainsAny(word, `./\_-0123456789`) && !isQuoted(word) }
	for len(names) > 0 {
		last := names[len(names)-1]
		likeFirst := isPlain(first) && !statOf(last).IsDir()
		if !isPlain(last) || likeFirst || endsWholeFolder(append([]string{first}, names...)) {
			break
		}
		names = names[:len(names)-1]
	}
	return names
}

// endsWholeFolder reports whether names are what * gives, with the last in its sorted place. Shells sort
// with or without regard to case.
func endsWholeFolder(names []string) bool {
	previous, last := names[len(names)-2], names[len(names)-1]
	inOrder := previous < last || strings.ToLower(previous) < strings.ToLower(last)
	return inOrder && areAll(".", "", names)
}

// areAll reports whether paths are exactly what folder/*suffix gives.
func areAll(folder, suffix string, paths []string) bool {
	entries, _ := os.ReadDir(folder) // then nothing matches
	var matches, given []string
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && strings.HasSuffix(name, suffix) {
			matches = append(matches, filepath.Join(folder, name))
		}
	}
	for _, path := range paths {
		given = append(given, filepath.Clean(path))
	}
	slices.Sort(given)
	return slices.Equal(given, matches)
}

// statOf returns nil if there is nothing at path.
func statOf(path string) os.FileInfo {
	info, _ := os.Lstat(path)
	return info
}
