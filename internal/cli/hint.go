package cli

import (
	"slices"
	"strings"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/secret"
)

// askAsQuestion is the action of asking words, which were taken for a command, as a question.
type askAsQuestion struct{ words []string }

func (q askAsQuestion) OnCommandLine() string {
	return hint.Command(slices.Concat([]string{"nacre", "ask"}, q.words)...)
}

// askInstead is the hint for words that were as likely meant as a question.
func askInstead(words []string) hint.Hint {
	return hint.Format("to ask this as a question, run %s", askAsQuestion{words})
}

// mayBeQuestion adds askInstead to the hint of an error about words.
func mayBeQuestion(err error, words []string) error {
	return problem.WithHint(err, problem.Hint(err).And(askInstead(words)))
}

// wording is the command line's. A call of nacre that it suggests keeps the flags of this one.
func (a *app) wording(action hint.Action) string {
	question, isQuestion := action.(askAsQuestion)
	if !isQuestion {
		return action.OnCommandLine()
	}
	flags := a.flagsFor("ask", question.words)
	if strings.HasPrefix(question.words[0], "-") {
		flags = append(flags, "--")
	}
	return a.commandLine([]string{"ask"}, flags, question.words)
}

// report prints the error that a run ends with. One in the command line may quote any of the user's
// words, and comes before anything has needed the masker.
func (a *app) report(err error) {
	if problem.Silent(err) {
		return
	}
	a.needMasker()
	defer a.streams.UseWording(a.wording)()
	a.streams.Report(err)
}

// needMasker sets up a masker that stores nothing, if there is none. It knows the user's keys too,
// unless the configuration cannot be read.
func (a *app) needMasker() {
	if a.masker != nil {
		return
	}
	a.masker = secret.NewMasker("", true)
	a.streams.RedactWith(a.masker.Mask)
	_ = a.load()
}

// quoteInstead is the hint for a command that was given to the named subcommand as several words.
func (a *app) quoteInstead(name string, words []string) hint.Hint {
	a.needMasker()
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = hint.Quote(a.masker.Mask(word))
	}
	source := []string{strings.Join(quoted, " ")}
	return hint.Text("quote the command: " + a.commandLine([]string{name}, a.flagsFor(name, words), source))
}

// commandLine returns a call of nacre for a hint. Each word is masked before it is quoted, since
// quoting can split a secret.
func (a *app) commandLine(parts ...[]string) string {
	a.needMasker()
	words := []string{"nacre"}
	for _, word := range slices.Concat(parts...) {
		words = append(words, a.masker.Mask(word))
	}
	return hint.Command(words...)
}

// flagsFor returns the flags on the command line that the named command takes, with their values, as
// they were typed. words are the arguments that were not read as flags.
func (a *app) flagsFor(name string, words []string) (kept []string) {
	command, _, _ := a.root.Find([]string{name})
	all := everyFlag(a.root)
	for rest := a.args; len(rest) > 0 && rest[0] != "--"; {
		arg, length := rest[0], 1
		switch {
		case len(words) > 0 && arg == words[0]:
			words = words[1:]
		case len(arg) > 1 && arg[0] == '-':
			if awaitsValue(all, arg) {
				length = min(2, len(rest))
			}
			if namesFlag(command.Flags(), arg) || namesFlag(a.root.PersistentFlags(), arg) {
				kept = append(kept, rest[:length]...)
			}
		}
		rest = rest[length:]
	}
	return kept
}
