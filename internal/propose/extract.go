package propose

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"nacre/internal/script"
)

// mostChoices is as many commands as can be chosen with one digit.
const mostChoices = 9

var (
	announcesOutput = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(output|outputs|prints|results?|see|looks? like|shows?)\b[^.]*:\W*$`)
	})
	refuses = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(can['’]?t|cannot|won['’]t|will not|unable|not able|sorry|refuse|don['’]t|do not|never|avoid|shouldn['’]t|should not|dangerous|against)\b`)
	})
	listItem = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*([-*•]|\d+[.)])\s`) })
	codeSpan = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("```([^`\n]+)```|`([^`\n]+)`") })
)

// extract returns the commands in a complete reply: none if it is only talk, several if it gives
// several. unclosed reports a block of commands with no closing fence, which may have been cut.
func extract(ctx context.Context, shell *script.Shell, reply string) (commands []string, unclosed bool) {
	blocks, prose := splitBlocks(reply)
	if len(blocks) == 0 {
		if command := unfenced(ctx, shell, prose); command != "" {
			return []string{command}, false
		}
		return nil, false
	}
	for _, b := range blocks {
		sample := b.language == "" && len(commands) > 0 && announcesOutput().MatchString(b.lead)
		if !b.holdsShell() || sample {
			continue
		}
		if !b.closed {
			return nil, true
		}
		command := strings.Trim(strings.Join(withoutPrompts(shell, b.lines), "\n"), "\n")
		if hasCode(command) && !slices.Contains(commands, command) && len(commands) < mostChoices {
			commands = append(commands, strings.TrimLeft(command, " \t"))
		}
	}
	return commands, false
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

func hasCode(source string) bool {
	return slices.ContainsFunc(strings.Split(source, "\n"), func(line string) bool { return !isComment(line) })
}

func cutPrompt(line string) (command string, prompted bool) {
	return strings.CutPrefix(strings.TrimLeft(line, " "), "$ ")
}

// withoutPrompts reduces a transcript, which begins with "$ ", to what was typed in it.
func withoutPrompts(shell *script.Shell, lines []string) []string {
	first := slices.IndexFunc(lines, func(line string) bool { return !isComment(line) })
	if first < 0 {
		return lines
	}
	if _, transcript := cutPrompt(lines[first]); !transcript {
		return lines
	}
	var typed []string
	for _, line := range lines[first:] {
		if len(typed) > 0 && shell.Incomplete(strings.Join(typed, "\n")) {
			typed = append(typed, strings.TrimPrefix(line, "> "))
		} else if command, prompted := cutPrompt(line); prompted {
			typed = append(typed, command)
		}
	}
	return typed
}

// unfenced finds the command in a reply that has no fenced block, or returns "". It leans towards
// "", because offering a sentence, or a command that the model warned against, is the worse mistake.
func unfenced(ctx context.Context, shell *script.Shell, reply string) string {
	lines := strings.Split(reply, "\n")
	if !hasCode(reply) {
		return ""
	}
	if startsWithProgram(ctx, shell, reply) && !slices.ContainsFunc(lines, isSentence) {
		return reply
	}
	spans := codeSpan().FindAllStringSubmatch(reply, -1)
	talk := codeSpan().ReplaceAllString(reply, "")
	if refuses().MatchString(talk) || listItem().MatchString(talk) {
		// What follows a leading prompt is the command's output, and may say anything.
		if _, prompted := cutPrompt(reply); !prompted {
			return ""
		}
	}
	if at := slices.IndexFunc(lines, func(line string) bool { _, prompted := cutPrompt(line); return prompted }); at >= 0 {
		return strings.Join(withoutPrompts(shell, lines[at:]), "\n")
	}

	// Among several spans, the command is the one that has a line to itself.
	if len(spans) > 1 {
		spans = slices.DeleteFunc(spans, func(span []string) bool {
			return !slices.ContainsFunc(lines, func(line string) bool { return strings.TrimSpace(line) == span[0] })
		})
	}
	if len(spans) != 1 {
		return ""
	}
	command, _ := cutPrompt(strings.TrimSpace(spans[0][1] + spans[0][2]))
	if reply == spans[0][0] || (startsWithProgram(ctx, shell, command) && !strings.HasSuffix(talk, "?")) {
		return command
	}
	return ""
}

// startsWithProgram reports whether text begins as a command does: with an assignment, a path to
// run, a program that is installed, or a word in lower case that is given a flag.
func startsWithProgram(ctx context.Context, shell *script.Shell, text string) bool {
	words := strings.Fields(text)
	if len(words) == 0 {
		return false
	}
	name := strings.TrimSuffix(strings.TrimLeft(words[0], "("), ";")
	switch {
	case name == "" || name[0] == '`':
		return false
	case strings.Index(name, "=") > 0, strings.HasPrefix(name, "./"), strings.HasPrefix(name, "#!"):
		return true
	case unicode.IsUpper(rune(name[0])) && !strings.Contains(name, "-"):
		return false // some file systems would take "Yes" for yes(1)
	}
	flagged := len(words) > 1 && len(words[1]) > 1 && words[1][0] == '-' && unicode.IsLower(rune(name[0]))
	return flagged || shell.Knows(ctx, name)
}

// isSentence reports whether line reads as English although it may begin with a program's name, as
// "make sure the disk is mounted." does.
func isSentence(line string) bool {
	words := strings.Fields(line)
	if len(words) < 3 || isComment(line) || words[0] == "echo" || words[0] == "printf" {
		return false
	}
	if strings.HasPrefix(words[1], "-") || strings.ContainsAny(line, "|>#=$\"") {
		return false
	}
	last := words[len(words)-1]
	word := strings.TrimRight(last, ".?!:")
	punctuated := word != last && word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && r != '`' })
	return punctuated || (!strings.Contains(line, " '") && slices.ContainsFunc(words[1:], func(word string) bool {
		return slices.Contains([]string{"the", "it", "is", "are", "be", "you", "your", "this", "that", "will", "of"}, word)
	}))
}
