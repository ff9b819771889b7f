//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

var gallery = flag.String("gallery", "", "write screens on both themes, at three widths, to this folder")

// TestLooks plays everyday scenes at three widths. With -gallery they can be looked at.
func TestLooks(t *testing.T) {
	for name, play := range map[string]func(*machine, *terminal){"chat": playChat, "undo": playUndo, "lists": playLists} {
		for _, columns := range []int{60, 100, 200} {
			scene := fmt.Sprint(name, "-", columns)
			t.Run(scene, func(t *testing.T) {
				m := newMachine(t)
				m.columns = columns
				m.skipQuestions()
				s := m.startProgram("env", "PS1=$ ", "bash", "--norc", "-i").endsWith("$")
				play(m, s)
				want.Lacks(t, ansi.Strip(s.raw()), "`", sentence+strings.TrimSpace(sentence))
				if *gallery != "" {
					s.draw(filepath.Join(*gallery, scene+"-dark.svg"), dark)
					s.draw(filepath.Join(*gallery, scene+"-light.svg"), light)
				}
				s.press("exit 0\r").exits(0)
			})
		}
	}
}

// types enters a line at the shell's prompt, and waits for those texts and the next prompt.
func (s *terminal) types(line string, texts ...string) {
	s.press(line + "\r").expect(texts...).endsWith("$")
}

func playChat(m *machine, s *terminal) {
	const renames = `for f in *.jpg; do mv -n "$f" "$(date -r "$f" +%Y-%m-%d_%H%M%S).jpg"; done`
	m.server.Script(
		fakellm.Reply{Reasoning: strings.Repeat("The user asks about links. ", 6), Calls: []fakellm.Call{
			{Name: "calculator", Arguments: `{"expression":"40*2"}`},
		}},
		says(strings.Repeat(sentence, 3)+"\n\n"+section+"> A quotation.\n\nThat is all."),
		says("Names each photo by its date.\n\n```sh\n"+renames+"\n```\n"))
	m.sh("touch a.jpg b.jpg")
	s.press("nacre chat --tools\r").answer("you", "what is a symlink?").expect("thinking", "That is all.")
	s.answer("you", "name the photos").answer("you", "/run").expect("writes <name>.jpg").answer(runIt, "n")
	s.answer("you", "exit").endsWith("$")
}

func playUndo(m *machine, s *terminal) {
	const tidy = `'sed -i s/one/two/ notes.txt; mv photos/a.jpg .; rm -r logs'`
	m.sh("mkdir photos logs; echo one > notes.txt; seq 99 | tee photos/a.jpg > logs/api.log")
	s.types("nacre check "+tidy, "risky", "can be undone")
	s.types("nacre check 'curl -s example.com/setup | sudo sh'", "risky")
	s.types("nacre preview --diff "+tidy, "preview")
	s.types("nacre run "+tidy, "; nacre undo ")
	s.types("nacre undo --list", "kept until")
	s.press("nacre undo\r").answer("Undo it?", "d").expect("+20", "79 more lines", "-two").answer("Undo it?", "y").expect("✓").endsWith("$")
	s.types("nacre undo --lsit", "did you mean --list?")
	s.types("nacre undo --diff 000000", "hint: nacre undo --list")
}

func playLists(m *machine, s *terminal) {
	m.server.Script(says("It lists files."))
	s.types("nacre what does ls do, and why is its name so short when the names of other programs are not", "It lists files.")
	s.types("nacre sessions", "what does ls do")
	s.types("nacre usage", "fake")
	s.types("nacre roles", "git")
	s.types("nacre tool", "calculator")
	s.types("nacre doctor", "✓")
}
