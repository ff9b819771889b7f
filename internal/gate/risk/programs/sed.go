package programs

import (
	"slices"
	"strings"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
)

func (a *Analyzer) sed(c *Call) {
	files := c.Operands
	suffix := c.value("-i", "")
	scripts := c.Values("-e")
	if len(scripts) == 0 && !c.Has("-f") && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	source := strings.Join(scripts, "\n")
	if script := (sedScript{Analyzer: a, rest: source}); hole.Wild(source) || !script.commands() {
		if a.rules.Foreign { // the word that it takes for its script was meant as something else
			return
		}
		a.Doubt("nacre cannot follow the script of " + c.Name)
		a.Skim(source)
	}
	if a.rules.Flavour == BSD && a.rules.Foreign && strings.Contains(suffix, "/") {
		// It cannot make the backup, and gives up.
		return
	}
	for _, file := range files {
		if a.rules.Foreign && !hole.Wild(file) && !a.mayExist(file) { // nor was this meant as a file
			if a.rules.Flavour == BSD && c.Has("-i") {
				return
			}
			continue
		}
		a.Read(file)
		switch {
		case !c.Has("-i"):
		case c.Has("--follow-symlinks"):
			a.Change(report.Writing, file)
		default:
			a.Change(report.Replacing, file)
		}
		if strings.ContainsAny(suffix, "*/") {
			a.Change(report.Replacing, strings.ReplaceAll(suffix, "*", hole.SomePath))
			a.Pass("backups", c.Name)
		} else if suffix != "" {
			a.Change(report.Replacing, file+suffix)
		}
	}
}

func (a *Analyzer) mayExist(word string) bool {
	return slices.ContainsFunc(a.Locate(word), func(file string) bool {
		return hole.Wild(file) || a.World.Stat(file).Exists
	})
}

// sedScript reads a script for the commands that use files or run programs.
type sedScript struct {
	*Analyzer
	rest string
}

// commands reports whether it understood the whole script.
func (s *sedScript) commands() bool {
	for {
		s.rest = strings.TrimLeft(s.rest, " \t\n;")
		if s.rest == "" {
			return true
		}
		if !s.addresses() || s.rest == "" {
			return false
		}
		command := s.rest[0]
		s.rest = s.rest[1:]
		switch command {
		case '{':
		case '}', '=', 'd', 'D', 'g', 'G', 'h', 'H', 'n', 'N', 'p', 'P', 'x', 'z', 'F':
			if s.rules.Foreign && strings.IndexAny(s.rest+";", "; \t\n}#") != 0 {
				return false
			}
		case 'q', 'Q', 'l':
			s.rest = strings.TrimLeft(s.rest, " 0123456789")
		case ':', 'b', 't', 'T':
			s.rest = strings.TrimLeft(s.rest, " ")
			s.upTo("; \t\n#")
		case '#':
			s.upTo("\n")
		case 'a', 'i', 'c':
			s.appended()
		case 'r', 'R':
			s.Read(s.fileName())
		case 'w', 'W':
			s.Change(report.Writing, s.fileName())
		case 'e':
			if s.rules.Flavour == BSD { // it has no such command
				return false
			}
			s.executes(s.upTo("\n"))
		case 's', 'y':
			if !s.substitution(command == 's') {
				return false
			}
		default:
			return false
		}
	}
}

func (s *sedScript) upTo(ends string) (text string) {
	end := strings.IndexAny(s.rest, ends)
	if end < 0 {
		end = len(s.rest)
	}
	text, s.rest = s.rest[:end], s.rest[end:]
	return text
}

func (s *sedScript) fileName() string { return strings.TrimLeft(s.upTo("\n"), " \t") }

// appended skips the text of a, i or c, which goes on while lines end in a backslash.
func (s *sedScript) appended() {
	for s.rest != "" && s.rest[0] != '\n' {
		if s.rest[0] == '\\' && len(s.rest) > 1 {
			s.rest = s.rest[1:]
		}
		s.rest = s.rest[1:]
	}
}

func (s *sedScript) executes(command string) {
	s.Unvouch("e " + command)
	s.Doubt("sed runs a command")
	s.RunsUnseen = true
	s.shell.SearchCode(command)
}

func (s *sedScript) addresses() bool {
	for {
		s.rest = strings.TrimLeft(s.rest, "0123456789$,~+! \t"+hole.SomeNumber)
		if len(s.rest) > 1 && s.rest[0] == '\\' {
			s.rest = s.rest[1:]
		} else if !strings.HasPrefix(s.rest, "/") {
			return true
		}
		delimiter := s.rest[0]
		s.rest = s.rest[1:]
		if _, closed := s.delimited(delimiter, true); !closed {
			return false
		}
		s.rest = strings.TrimLeft(s.rest, "IM")
	}
}

// delimited reads past the next delimiter. In a regular expression, one inside brackets does not count.
func (s *sedScript) delimited(delimiter byte, isRegexp bool) (text string, closed bool) {
	for i := 0; i < len(s.rest); i++ {
		switch s.rest[i] {
		case delimiter:
			text, s.rest = s.rest[:i], s.rest[i+1:]
			return text, true
		case '\\':
			i++
		case '[':
			if isRegexp {
				i += bracketLength(s.rest[i:]) - 1
			}
		}
	}
	return "", false
}

// bracketLength returns the length of the bracket expression that text begins with.
func bracketLength(text string) int {
	i := 1
	for _, leading := range []byte{'^', ']'} {
		if i < len(text) && text[i] == leading {
			i++
		}
	}
	for ; i < len(text) && text[i] != ']'; i++ {
		if text[i] == '[' && i+1 < len(text) && strings.ContainsAny(text[i+1:i+2], ":.=") {
			end := strings.Index(text[i+2:], text[i+1:i+2]+"]")
			if end < 0 {
				return len(text)
			}
			i += end + 3
		}
	}
	return i + 1
}

func (s *sedScript) substitution(isRegexp bool) bool {
	if s.rest == "" || s.rest[0] >= 0x80 {
		return false
	}
	delimiter := s.rest[0]
	s.rest = s.rest[1:]
	pattern, closed := s.delimited(delimiter, isRegexp)
	replacement, alsoClosed := s.delimited(delimiter, false)
	holeMayEndIt := !hole.Known(pattern+replacement) && !strings.ContainsRune("/|#@,!;", rune(delimiter))
	if !closed || !alsoClosed || holeMayEndIt {
		return false
	}
	// A final w is left to be read as the command of that name.
	s.rest = strings.TrimLeft(s.rest, "gpiImM0123456789 \t")
	if rest, runs := strings.CutPrefix(s.rest, "e"); runs {
		s.executes(replacement)
		s.rest = strings.TrimLeft(rest, "gpiImM0123456789")
	}
	return true
}
