package live

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"nacre/internal/base/lazy"
	"nacre/internal/sh/proc"
)

// Turn is one line typed at the shell's prompt, once it has finished.
type Turn struct {
	Command string
	Status  int
	Dir     string
	// Output is nil for a command typed with a leading space, whose Command is empty too.
	Output *proc.Capture
	// Verb is set if Command is one.
	Verb bool
	// Displaced is the line that was being typed when the fix key was pressed.
	Displaced string
	// Lost is set if the shell cannot be assisted any more, because its hooks' folder has been deleted.
	Lost bool
	// Inside is set, and nothing else is, if the line is still running and the user has called for help.
	Inside *Inside

	scripted bool
	kind     byte   // of the mark that ended it
	id       string // for requests
	typedLen int
}

// Interactive reports whether the user worked inside the command, as in ssh or a REPL, so that its
// status says little about its command line.
func (t Turn) Interactive() bool {
	const moreThanAnAnswer = 200
	usedFullScreen := t.Output != nil && t.Output.UsedFullScreen()
	return usedFullScreen || t.typedLen > moreThanAnAnswer
}

// endedBy returns t with what m says of it, and whether m is a mark that ends a turn.
func (t Turn) endedBy(m mark) (Turn, bool) {
	if !slices.Contains([]byte{markDone, markLost, markWaiting, markCarry}, m.kind) {
		return Turn{}, false
	}
	status, rest, _ := strings.Cut(m.text, ";")
	t.Status, _ = strconv.Atoi(status)
	t.id, t.Dir, _ = strings.Cut(rest, ";")
	t.kind = m.kind
	t.Lost = m.kind == markLost
	return t, true
}

// follower pieces turns together from marks and output. It is safe for concurrent use.
type follower struct {
	mu              sync.Mutex
	turn            Turn
	line, displaced string // as last entered, and as the fix key found it
	running         bool
	finished        bool // the command's own output has ended
	private         bool
	hiding          bool
	hidden          []byte
	screen          transcript // of the running command
	atLineStart     bool       // the shell has put the cursor there, although its output does not end a line
	name            string     // of the shell
	tooOld          string
}

// queries are what a shell may ask its terminal while it draws a prompt.
var queries = lazy.Regexp(`\x1b\[[0-9?>=]*[cn]|\x1b\]1[01];\?(?:\a|\x1b\\)`)

// shown captures data, and returns what of it is for the screen.
func (f *follower) shown(data []byte) []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.atLineStart = f.finished && bytes.HasSuffix(data, []byte("\r"))
	if f.hiding {
		f.hidden = append(f.hidden, data[:min(len(data), max(longestMark-len(f.hidden), 0))]...)
		return bytes.Join(queries().FindAll(data, -1), nil)
	}
	if f.turn.Output != nil && !f.finished {
		f.turn.Output.Add(data)
		f.screen.add(data)
	}
	return data
}

// typed notes keys that go to the shell's terminal, so that those given to a program are never captured.
func (f *follower) typed(keys []byte, hidden bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if bytes.IndexByte(keys, ctrlC) >= 0 { // it may discard the line that would run a script
		f.hiding = false
	}
	if f.running && f.turn.Output != nil {
		f.turn.typedLen += len(keys)
		f.turn.Output.NoteTyped(keys, hidden)
		f.screen.typed(keys, hidden)
	}
}

// marked returns the turn that m completes, if it completes one.
func (f *follower) marked(m mark) (Turn, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch m.kind {
	case markHello:
		f.name = m.text
		f.turn = Turn{}
		f.running = false
	case markTooOld:
		f.tooOld = m.text
	case markEntered:
		if line, continues := strings.CutPrefix(m.text, "0"); !continues {
			f.begin(line[min(len(line), 1):])
		} else if !f.running && !f.private { // otherwise a running command is reading a line
			f.turn.Command += "\n" + line
		}
	case markStarted:
		if m.text != "" && !f.private && !f.running {
			f.begin(m.text)
		}
		if !f.running && f.turn.Output != nil {
			f.turn.Output = &proc.Capture{} // so far it has only the echo, which a syntax error follows
			f.screen = transcript{}
		}
		f.running = true
		f.hiding = false
	case markEnded:
		f.finished = true
	case markVerb:
		f.turn.Verb = true
		f.turn.Command = cmp.Or(m.text, f.line)
	case markKey:
		f.displaced = m.text
	}
	turn, ended := f.turn.endedBy(m)
	if ended && m.kind != markCarry {
		turn.Displaced = f.displaced
		if turn.scripted {
			turn.Command = ""
		}
		f.turn = Turn{}
		f.line = ""
		f.displaced = ""
		f.running = false
		f.private = false
		f.hiding = false
	}
	return turn, ended
}

func (f *follower) begin(line string) {
	f.line = line
	f.running = false
	f.finished = false
	scripted := strings.Contains(line, scriptLine)
	f.private = strings.HasPrefix(line, " ") && !scripted
	f.hiding = f.hiding && scripted
	f.turn = Turn{}
	if !f.private {
		f.turn = Turn{Command: line, Output: &proc.Capture{}, scripted: scripted}
	}
}

// expectScript hides the next prompt and the line typed at it, up to the start of the command.
func (f *follower) expectScript() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.hiding = true
	f.hidden = nil
}

// reveal stops hiding, and returns what was hidden if the script had yet to start.
func (f *follower) reveal() (hidden []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.hiding {
		hidden = f.hidden
		f.hiding = false
	}
	return hidden
}

// isAtLineStart reports whether zsh has marked the end of a command's output, as it does before its prompt.
func (f *follower) isAtLineStart() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.atLineStart
}

// isAtProgram reports whether a line of the user's is running that is neither private nor full-screen.
func (f *follower) isAtProgram() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.running && !f.finished && !f.turn.scripted && f.turn.Output != nil && !f.turn.Output.IsFullScreen()
}

func (f *follower) inside() *Inside {
	f.mu.Lock()
	defer f.mu.Unlock()
	return &Inside{Command: f.turn.Command, screen: f.screen.clone()}
}

func (f *follower) shell() (name, tooOld string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.name, f.tooOld
}

// repairs returns what resets the terminal after a command that was cut off with the shell.
func (f *follower) repairs() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.turn.Output == nil {
		return ""
	}
	return f.turn.Output.ScreenRepairs()
}
