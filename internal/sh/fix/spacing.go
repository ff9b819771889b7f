package fix

import (
	"slices"
	"strings"
)

// moveSpace mends "gi tstatus", "gits tatus" and "gi t status".
func (a *attempt) moveSpace(c call) string {
	if len(c.args) == 0 || !isBare(c.args[0].text) {
		return ""
	}
	joined := c.program.text + c.args[0].text
	at := len(c.program.text)
	for _, cut := range []int{at + 1, at - 1} {
		name, rest := joined[:cut], joined[cut:]
		if (rest == "" || a.isArgument(name, rest)) && a.isHarmlessHabit(name) {
			return a.splice(span{c.program.start, c.args[0].end}, strings.TrimSpace(name+" "+rest))
		}
	}
	return ""
}

// addSpace mends "cd..", "ls-la", "gitstatus" and "git-status".
func (a *attempt) addSpace(c call) string {
	typed := c.program.text
	for cut := min(len(typed)-1, 16); cut > 1; cut-- {
		if name, rest := typed[:cut], typed[cut:]; a.isArgument(name, rest) && a.isHarmlessHabit(name) {
			return a.splice(c.program.span, name+" "+rest)
		} else if rest[0] == '-' && slices.Contains(subcommands(name), rest[1:]) && a.isHarmlessHabit(name) {
			return a.splice(c.program.span, name+" "+rest[1:])
		}
	}
	return ""
}

func (w *world) isHarmlessHabit(name string) bool {
	if among("destructive", name) || strings.Contains(name, "/") {
		return false
	}
	return slices.Contains(w.familiar(), name) && w.available(name)
}

// isArgument reports whether text is likely to follow the program. In git-lfs, the dash does not begin a flag.
func (w *world) isArgument(program, text string) bool {
	if slices.Contains(subcommands(program), text) || strings.HasPrefix(text, "--") {
		return true
	}
	isShortFlag := text[0] == '-' && len(text) <= 4 && !takesSubcommand(program)
	isProgram := among("takes-program", program) && among("everyday", text) && !among("destructive", text)
	takesFiles := among("readers", program) || among("changes-folder", program)
	return isShortFlag || isProgram || (takesFiles && w.stat(text) != nil)
}

// fixDoubled mends "git git status", and "git clone" typed before a pasted "git clone".
func fixDoubled(a *attempt, c call) Suggestion {
	words := c.words()
	for n := 1; n <= 2 && 2*n < len(words); n++ {
		same := slices.EqualFunc(words[:n], words[n:2*n], func(x, y word) bool { return x.text == y.text })
		noSuchFile := (among("readers", c.name()) || c.name() == "cd") && a.missing(words[n].text)
		if same && (takesSubcommand(c.name()) || noSuchFile || slices.Contains(a.output.rejected(c), words[n])) {
			return because(c.name()+" was typed twice", a.splice(span{words[0].start, words[n].start}, ""))
		}
	}
	return Suggestion{}
}
