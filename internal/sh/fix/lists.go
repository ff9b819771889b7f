package fix

import (
	_ "embed" // for the tables
	"slices"
	"strings"
	"sync"
)

// Each table opens with its notation.
var (
	//go:embed tables/words.txt
	wordsFile string
	//go:embed tables/phrases.txt
	phrasesFile string
	//go:embed tables/subcommands.txt
	subcommandsFile string
	//go:embed tables/rules.txt
	rulesFile string
)

// lists holds rows of the form "NAME,NAME: TEXT", which go on over indented lines. A row is split on first use.
type lists map[string]func() []string

func readLists(file string, split func(string) []string) lists {
	rows := lists{}
	for _, row := range rowsOf(file) {
		names, text, _ := strings.Cut(row, ": ")
		items := sync.OnceValue(func() []string { return split(text) })
		for name := range strings.SplitSeq(names, ",") {
			rows[name] = items
		}
	}
	return rows
}

func rowsOf(file string) []string {
	rows := strings.Split(strings.ReplaceAll(file, "\n\t", " "), "\n")
	return slices.DeleteFunc(rows, func(row string) bool { return row == "" || row[0] == '#' })
}

var (
	wordLists   = sync.OnceValue(func() lists { return readLists(wordsFile, strings.Fields) })
	phraseLists = sync.OnceValue(func() lists {
		return readLists(phrasesFile, func(text string) []string { return strings.Split(text, " | ") })
	})
	subcommandLists = sync.OnceValue(func() lists { return readLists(subcommandsFile, strings.Fields) })
)

// among reports whether text is in the named list of words.
func among(list, text string) bool { return slices.Contains(wordLists()[list](), text) }

// phraseEnd returns where in text the first phrase of the named list to be found ends, or -1. Text is in lower case.
func phraseEnd(text, list string) int {
	for _, phrase := range phraseLists()[list]() {
		if at := strings.Index(text, phrase); at >= 0 {
			return at + len(phrase)
		}
	}
	return -1
}

// subcommands returns the well-known subcommands and long flags of a command such as "git" or "git stash".
func subcommands(command string) []string { return optional(subcommandLists()[command]) }

// destructive reports whether c removes or overwrites what it names, so that no other name may be guessed.
func destructive(c call) bool {
	gitDiscards := c.name() == "git" && (c.has("-d") || (c.has("--") && c.has("checkout")))
	if among("destructive", c.name()) || c.has("-delete", "--delete", "--hard", "-D") || gitDiscards {
		return true
	}
	operands := c.operands()
	destroys := func(w word) bool { return among("destructive", w.text) }
	return slices.ContainsFunc(operands[:min(2, len(operands))], destroys)
}

// atStake reports whether arg names something that c would destroy.
func atStake(c call, arg word) bool {
	return !arg.isFlag() && destructive(c) && (among("destructive", c.name()) || !among("destructive", arg.text))
}

func takesSubcommand(program string) bool {
	known := subcommands(program)
	return len(known) > 0 && known[0][0] != '-'
}
