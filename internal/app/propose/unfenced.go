package propose

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"nacre/internal/base/lazy"
	"nacre/internal/sh/script"
)

var (
	refuses = lazy.Regexp(`(?i)\b(can['’]?t|cannot|could not|couldn['’]t|won['’]t|will not|unable|not able|` +
		`sorry|refuse|don['’]t|do not|never|avoid|shouldn['’]t|should not|` +
		`dangerous|risky|against|lose|no command|no way)\b`)
	listItem   = lazy.Regexp(`(?m)^\s*([-*•]|\d+[.)])\s`)
	codeSpan   = lazy.Regexp("```(?:(?:ba|z|fi)?sh |shell )?([^`\n]+)```|`([^`\n]+)`")
	tellsToRun = lazy.Regexp(`(?i)\b(run|use|try|execute|type|enter)( this| the)?( command)?:?[ *]*$`)
	introduces = lazy.Regexp(`(?i)(^|\n|:[ *]|\bis |\bwith |\bbe )[ *]*$`)
	goesOn     = lazy.Regexp(`^[ —–:,-]+\pL`)
	shellWord  = lazy.Regexp(`\s(--?[A-Za-z]|/|\|\s)`)
)

// unfenced finds the command in a reply that has no fenced block, or returns "". It leans towards
// "", because offering a sentence, or a command that the model warned against, is the worse mistake.
//
// No rule can tell a command that prose recommends from one that it only mentions. So fromProse is
// set unless the reply is the command and nothing else, or a transcript of it.
func unfenced(ctx context.Context, shell *script.Shell, reply string) (command string, fromProse bool) {
	lines := strings.Split(reply, "\n")
	if at := slices.IndexFunc(lines, isPrompted); at >= 0 {
		// What follows a prompt is the command's output, and may say anything.
		lead := strings.Join(lines[:at], "\n")
		switch {
		case startsWithProgram(ctx, shell, lead):
		case isAdvice(lead):
			return "", false
		default:
			command = strings.Join(withoutPrompts(shell, lines[at:]), "\n")
			return command, at > 0 || mayHoldProse(command)
		}
	}
	command = bare(ctx, shell, lines)
	if command != "" {
		return command, command != reply || mayHoldProse(command)
	}
	return inline(ctx, shell, reply), codeSpan().FindString(reply) != reply
}

func isAdvice(talk string) bool {
	talk = codeSpan().ReplaceAllString(talk, "")
	return refuses().MatchString(talk) || listItem().MatchString(talk)
}

// bare returns the lines that are a command, if all else is sentences before and after them.
func bare(ctx context.Context, shell *script.Shell, lines []string) string {
	// Only a line that is surely not a step of the command is dropped.
	isTalk := func(line string) bool {
		return strings.TrimSpace(line) == "" || (capitalised().MatchString(line) && !shellWord().MatchString(line))
	}
	start, end := 0, len(lines)
	for start < end && isTalk(lines[start]) {
		start++
	}
	for start < end && isTalk(lines[end-1]) {
		end--
	}
	command := strings.TrimSpace(strings.Join(lines[start:end], "\n"))
	talkInside := slices.ContainsFunc(lines[start:end], isSentence) && !strings.Contains(command, "<<")
	talkAround := strings.Join(slices.Concat(lines[:start], lines[end:]), "\n")
	if talkInside || !hasCode(command) || isAdvice(talkAround) || !startsWithProgram(ctx, shell, command) {
		return ""
	}
	return command
}

// inline returns the code span that the reply puts forward as the command, if there is just one.
func inline(ctx context.Context, shell *script.Shell, reply string) string {
	const mostSpans = 100 // more make an essay, and each has all before it searched
	spans := codeSpan().FindAllStringIndex(reply, mostSpans+1)
	if len(spans) > mostSpans {
		return ""
	}
	var offered []string
	for _, at := range spans {
		span := reply[at[0]:at[1]]
		before, after := reply[:at[0]], reply[at[1]:]
		parts := codeSpan().FindStringSubmatch(span)
		command := strings.TrimPrefix(strings.TrimSpace(parts[1]+parts[2]), "$ ")
		if span == reply {
			return command
		}
		restOfLine, _, _ := strings.Cut(after, "\n")
		standsAlone := strings.Trim(restOfLine, " .*") == "" && introduces().MatchString(before)
		opensReply := before == "" && goesOn().MatchString(after) && !isAdvice(after)
		asked := strings.HasSuffix(strings.TrimSpace(restOfLine), "?")
		putForward := standsAlone || opensReply || tellsToRun().MatchString(before)
		if putForward && !asked && !isAdvice(before) && startsWithProgram(ctx, shell, command) {
			offered = append(offered, command)
		}
	}
	if len(offered) != 1 {
		return ""
	}
	return offered[0]
}

// startsWithProgram reports whether text begins as a command does: with an assignment, a path to
// run, a program that is installed, or a word in lower case that is given a flag, a path or a pipe.
func startsWithProgram(ctx context.Context, shell *script.Shell, text string) bool {
	words := strings.Fields(strings.TrimLeft(text, "("))
	if len(words) == 0 {
		return false
	}
	name := strings.TrimSuffix(words[0], ";")
	switch {
	case name == "" || name[0] == '`':
		return false
	case name == "sudo", strings.Index(name, "=") > 0, strings.HasPrefix(name, "./"), strings.HasPrefix(name, "#!"):
		return true
	case unicode.IsUpper(rune(name[0])) && !strings.Contains(name, "-"):
		return false // some file systems would take "Yes" for yes(1)
	}
	firstLine, _, _ := strings.Cut(codeSpan().ReplaceAllString(text, ""), "\n")
	return (unicode.IsLower(rune(name[0])) && shellWord().MatchString(firstLine)) || shell.Knows(ctx, name)
}

var (
	capitalised = lazy.Regexp(`^\s*\p{Lu}[\p{Ll}'’]*[,:.!]?\s+\S|^\s*\p{Lu}\p{Ll}+[:.!]$`)
	punctuated  = lazy.Regexp("\\s[\\pL`]+[.?!:]+$")
	quotation   = lazy.Regexp(`"[^"]*"|\B'[^']*'`)
	englishWord = lazy.Regexp(`\s(the|it|is|are|be|you|your|this|that|will|of|which|under|into)(\s|$)`)
)

// isSentence reports whether line reads as English, even if it begins with a program's name as
// "make sure the disk is mounted" does.
func isSentence(line string) bool {
	line = quotation().ReplaceAllString(line, "_")
	words := strings.Fields(line)
	if capitalised().MatchString(line) {
		return true
	}
	isFlag := func(word string) bool { return len(word) > 1 && word[0] == '-' }
	hasSyntax := slices.ContainsFunc(words, isFlag) || strings.ContainsAny(line, "|>#=$")
	if len(words) < 3 || words[0] == "echo" || words[0] == "printf" || hasSyntax {
		return false
	}
	return punctuated().MatchString(line) || englishWord().MatchString(line)
}

var (
	// notProse matches what may say anything inside a command: quotations, a comment, and what echo prints.
	notProse = lazy.Regexp(`"[^"]*"|\B'[^']*'|(?m:(^|\s)#.*$)|` +
		`(?m:(^|[;&|] *|\b(do|then|else) +)(echo|printf) [^;&|\n]*)`)
	// proseSign matches the punctuation of a sentence, or a word that holds one together.
	proseSign = lazy.Regexp(`(?m)[\pL)\x60][.?!:]$|\pL[,.] \pL|\pL['’](t|s|ll|ve)\b|[。，—]|` +
		`\s(has|have|had|was|were|would|cannot|can|did|does|already|not|nothing|but|because|so|to)\s`)
)

// mayHoldProse reports whether command could be a sentence that begins with a command, as
// "git reset --hard has discarded them" does.
func mayHoldProse(command string) bool {
	command, _, _ = strings.Cut(command, "<<")
	command = notProse().ReplaceAllString(command, "_")
	return proseSign().MatchString(command) || englishWord().MatchString(command)
}
