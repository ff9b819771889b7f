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
	const renames = `for f in *.jpg; do mv -n "$f" "$(date -r "$f" +%Y-%m-%d_%H%M%S).jpg"; done`
	for _, columns := range []int{60, 100, 200} {
		t.Run(fmt.Sprint(columns), func(t *testing.T) {
			m := newMachine(t,
				fakellm.Reply{Reasoning: strings.Repeat("The user asks about links. ", 6), Calls: []fakellm.Call{
					{Name: "calculator", Arguments: `{"expression":"40*2"}`},
				}},
				says(strings.Repeat(sentence, 3)+"\n\n"+section+"---\n\n> A quotation.\n\nThat is all."),
				says("Names each photo by its date.\n\n```sh\n"+renames+"\n```\n"))
			m.columns = columns
			m.skipQuestions()
			m.sh("touch a.jpg b.jpg")
			s := m.startProgram("env", "PS1=$ ", "bash", "--norc", "-i").endsWith("$").press("nacre chat --tools\r")
			s.answer("you", "what is a symlink?").expect("thinking", "That is all.").answer("you", "name the photos")
			s.answer("you", "/run").expect("writes <name>.jpg").answer(runIt, "n").answer("you", "exit").endsWith("$")
			s.press("nacre run rm a.jpg; nacre undo --lsit\r").expect("; nacre undo ", "--list").endsWith("$")
			s.press("nacre undo --diff 000000\r").expect("hint:").endsWith("$")
			screen := ansi.Strip(s.raw())
			want.Lacks(t, screen, "`")
			want.Lacks(t, screen, sentence+strings.TrimSpace(sentence))
			if *gallery != "" {
				s.draw(filepath.Join(*gallery, fmt.Sprint("dark-", columns, ".svg")), dark)
				s.draw(filepath.Join(*gallery, fmt.Sprint("light-", columns, ".svg")), light)
			}
			s.press("exit 0\r").exits(0)
		})
	}
}
