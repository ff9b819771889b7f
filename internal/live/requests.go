package live

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"nacre/internal/lazy"
	"nacre/internal/risk"
	"nacre/internal/script"
)

// While the shell waits, it runs each line of code that nacre writes to one FIFO, and sends the output
// through another. So nothing of its state has to be written to a disk.

type replies struct {
	texts chan string
	owed  int // replies that were given up on
}

func readReplies(pipe *os.File, token string) *replies {
	const longest = 16 << 20
	r, ending := &replies{texts: make(chan string, 16)}, []byte("\x00"+token+"\x00")
	go func() {
		for { // a scanner gives up on a reply that is too long, and the next one finds its end
			scanner := bufio.NewScanner(pipe)
			scanner.Buffer(nil, longest)
			scanner.Split(func(data []byte, _ bool) (int, []byte, error) {
				if text, _, found := bytes.Cut(data, ending); found {
					return len(text) + len(ending), text, nil
				}
				return 0, nil, nil
			})
			for scanner.Scan() {
				r.texts <- scanner.Text()
			}
			if !errors.Is(scanner.Err(), bufio.ErrTooLong) {
				return
			}
		}
	}()
	return r
}

// request runs a line of code in the waiting shell, and returns its output if there is an answer.
func (s *Session) request(code string) (string, bool) {
	if !s.Waits() {
		return "", false
	}
	s.send(code)
	s.replies.owed++
	for patience := time.After(5 * time.Second); ; {
		select {
		case text := <-s.replies.texts:
			if s.replies.owed--; s.replies.owed == 0 {
				return text, true
			}
		case <-s.exited:
			return "", false
		case <-patience:
			return "", false
		}
	}
}

func (s *Session) send(code string) {
	_ = s.requests.SetWriteDeadline(time.Now().Add(5 * time.Second))
	_, _ = s.requests.WriteString(s.waiting + " " + code + "\n") // the lack of a reply will tell
}

func (s *Session) release() {
	if s.Waits() {
		s.send("")
		s.waiting = ""
	}
}

func (s *Session) quote(text string) string { return script.Quote(s.Name(), text) }

// State returns the shell's folder and environment.
func (s *Session) State() (script.State, bool) {
	dump, answered := s.request(script.DumpState())
	return script.ParseState(dump), answered
}

// Names returns the shell's aliases, functions and built-in commands.
func (s *Session) Names() []string {
	names, _ := s.request("__nacre_names")
	return slices.DeleteFunc(strings.Fields(names), func(name string) bool { return name[0] == '_' || strings.HasSuffix(name, "()") })
}

// History returns up to count of the latest lines in the shell's history, the oldest first.
func (s *Session) History(count int) []string {
	listing, _ := s.request("__nacre_history " + strconv.Itoa(count))
	return ParseHistory(listing)
}

var historyNumber = lazy.Regexp(`(?m)^ *\d+\*? +`)

// ParseHistory splits a numbered listing of history into its entries.
func ParseHistory(listing string) []string {
	entries := historyNumber().Split(listing, -1)[1:]
	for i, entry := range entries {
		entries[i] = strings.TrimSuffix(entry, "\n")
	}
	return entries
}

// Customs returns what the user has made of the shell, as far as that changes what a command does.
func (s *Session) Customs() risk.Customs {
	quirks, answered := s.request("__nacre_quirks")
	fields := append(strings.Split(quirks, "\x00"), "")
	known := map[string]risk.Definition{}
	return risk.Customs{
		SearchesForFolders: fields[0] != "", OddGlobs: fields[1] != "" || !answered, GlobalAliases: fields[2:],
		Define: func(name string) risk.Definition {
			definition, seen := known[name]
			if !seen {
				text, answered := s.request("__nacre_define " + s.quote(name))
				definition.Alias, definition.Function, _ = strings.Cut(text, "\x00")
				definition.Unknown = !answered
				known[name] = definition
			}
			return definition
		},
	}
}

// Recreate returns lines of code that give a new instance of the shell a definition.
func Recreate(shell, name string, defined risk.Definition) string {
	code := defined.Function + "\n"
	if defined.Alias != "" {
		code += "alias " + script.Quote(shell, name+"="+defined.Alias) + "\n"
	}
	if shell == "bash" {
		code += "shopt -s expand_aliases\n"
	}
	return code
}
