package propose

import (
	"context"
	"slices"
	"strings"

	"nacre/internal/base/lazy"
	"nacre/internal/sh/script"
)

// mostChoices is as many commands as can be chosen with one digit.
const mostChoices = 9

var (
	announcesOutput = lazy.Regexp(`(?i)\b(outputs?|prints|returns|results?|see|looks? like|shows?)\b[^.]*$`)
	warnsAgainst    = lazy.Regexp(`(?i)\b(never|avoid|do not|don['’]t|should not|shouldn['’]t)` +
		`( ever)? (run|use|execute|type|do)(ning|ing)?\b[^.,;]*$`)
	// shellPrompt matches "$ ", "me@host:~$ ", "[me@host dir]# " and "PS C:\> ".
	shellPrompt = lazy.Regexp(`^ *(?:[$%❯]|[\w.-]+@[\w.-]+(?::\S*| \S+ )?[$#%]|\[[\w.-]+@[^\]]+\][$#]|PS [^>]*>) `)
	// angleLine is a prompt too, where as a redirection it would only empty a file named like a program.
	angleLine = lazy.Regexp(`^> [a-z]+ -`)
)

// extract returns the commands in a complete reply: none if it is only talk, several if it gives
// several. unclosed reports a block of commands with no closing fence, which may have been cut.
func extract(ctx context.Context, shell *script.Shell, reply string) (proposal Proposal, unclosed bool) {
	blocks, prose := splitBlocks(reply)
	proposal.Prose = prose
	if len(blocks) > 0 {
		proposal.Commands, unclosed = fenced(ctx, shell, blocks)
	} else if command, fromProse := unfenced(ctx, shell, prose); hasCode(command) {
		proposal.Commands = []string{command}
		proposal.FromProse = fromProse
	}
	return proposal, unclosed
}

func fenced(ctx context.Context, shell *script.Shell, blocks []block) (commands []string, unclosed bool) {
	for _, b := range blocks {
		command := CommandIn(shell, strings.Join(b.lines, "\n"))
		// A block that is not labelled as shell may be sample output, unless it is the first.
		laterUnlabelled := b.Language == "" && len(commands) > 0
		loneText := len(blocks) == 1 && slices.Contains([]string{"text", "plaintext", "txt"}, b.Language)
		doubtful := laterUnlabelled || loneText
		if doubtful && (announcesOutput().MatchString(b.lead) || !startsWithProgram(ctx, shell, command)) {
			continue
		}
		if (!b.HoldsShell() && !doubtful) || warnsAgainst().MatchString(b.lead) {
			continue
		}
		if !b.closed {
			return nil, true
		}
		if hasCode(command) && !slices.Contains(commands, command) && len(commands) < mostChoices {
			commands = append(commands, strings.TrimLeft(command, " \t"))
		}
	}
	return commands, false
}

// CommandIn returns what is to be run in a block of code, which may be a transcript.
func CommandIn(shell *script.Shell, code string) string {
	return strings.Trim(strings.Join(withoutPrompts(shell, strings.Split(code, "\n")), "\n"), "\n")
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

func hasCode(source string) bool {
	return slices.ContainsFunc(strings.Split(source, "\n"), func(line string) bool { return !isComment(line) })
}

func cutPrompt(line string) (command string, prompted bool) {
	if angleLine().MatchString(line) {
		return strings.CutPrefix(line, "> ")
	}
	prompt := shellPrompt().FindString(line)
	return line[len(prompt):], prompt != ""
}

func isPrompted(line string) bool {
	_, prompted := cutPrompt(line)
	return prompted
}

// withoutPrompts reduces a transcript, which begins with a prompt, to what was typed in it, or to
// nothing if that is too long.
func withoutPrompts(shell *script.Shell, lines []string) []string {
	first := slices.IndexFunc(lines, func(line string) bool { return !isComment(line) })
	if first < 0 || !isPrompted(lines[first]) {
		return lines
	}
	// Each line has those before it parsed again, and nobody types so many.
	const mostLines = 1000
	var typed []string
	open := false
	for _, line := range lines[first:] {
		if open {
			line = strings.TrimPrefix(line, "> ")
		} else if command, prompted := cutPrompt(line); prompted {
			line = command
		} else {
			continue
		}
		typed = append(typed, line)
		if len(typed) > mostLines {
			return nil
		}
		open = shell.Incomplete(strings.Join(typed, "\n"))
	}
	return typed
}
