//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

var screenshots = flag.Bool("screenshots", false, "write the README's pictures to docs/images")

// TestScreenshots plays the scenes of the README. Only the model's words are scripted.
func TestScreenshots(t *testing.T) {
	need.Namespaces(t)
	m := newMachine(t,
		says("A **hard link** is a second name for a file. A **symlink** is a file that holds a path.\n\n"+
			"| | Hard link | Symlink |\n|---|---|---|\n| Crosses file systems | no | yes |\n| Survives deleting the original | yes | no |\n\n"+
			"```sh\nln -s \"$PWD/notes.txt\" ~/notes  # drop -s for a hard link\n```\n"),
		runs("make test"), reads("price.awk"), saying("The discount is added, not taken off.", edits("price.awk", "1 + ", "1 - ")),
		runs("make test"), says("The test passes: `price.awk` now subtracts the discount."))
	u := newShellUser(m, "bash")
	m.columns, u.rc = 84, "PS1='$ '"
	m.write(m.configPath(), "show_usage = false\n"+strings.NewReplacer("'work'", "'local'", ".work]", ".local]", "'fake'", "'scripted'").Replace(m.read(m.configPath())))
	u.writeStartUpFiles()
	m.skipQuestions()
	m.sh("mkdir logs; for name in api cron today; do seq 9000 > logs/$name.log; done")
	m.write("price.awk", "{ print $1 * (1 + $2 / 100) }\n")
	m.write("Makefile", "test:\n\t@test $$(echo 80 25 | awk -f price.awk) = 60 && echo passed\n")
	need.Program(t, "make")

	s := m.chat().say("hard link or symlink?", "drop -s")
	s.photograph("chat")
	s.leave()

	s = m.startProgram("bash", "-i").endsWith("$").press("nacre do make the test pass\r")
	s.answer(runIt, "a").expect("now subtracts").endsWith("$").press("nacre undo\r")
	s.answer("Undo", "y").endsWith("$").photograph("task")
	want.Contains(t, m.read("price.awk"), "1 + ")
	s.press("nacre shell\r").expect("HELP()").endsWith("$").press("clear\r").press("rm -r logs\r").expect("deleted").endsWith("$")
	s.press("undo\r").answer("Undo", "y").endsWith("$").press("cd lgos\r").answer(runIt, "y").endsWith("$").photograph("shell")
	want.Contains(t, m.read("logs/api.log"), "9000")
	s.press("exit\r").expect("exit\nexit\n", "$ ").press("exit\r").exits(0)
}

// theme is a terminal's colours. The palette has the eight usual ones, and then their bright forms.
type theme struct{ background, text, faint, palette string }

var (
	dark = theme{"#1e2127", "#d8dce3", "#8b929e", strings.Repeat("#3b4048 #ef7b85 #9ccc7e #e8c477 #6db3f2 #cd8ae6 #5fc3cf #d8dce3 ", 2)}
	// light is Tango on white, which is a common default and a pale one.
	light = theme{"#ffffff", "#171421", "#6f6d75", "#2e3436 #cc0000 #4e9a06 #c4a000 #3465a4 #75507b #06989a #d3d7cf " +
		"#555753 #ef2929 #8ae234 #fce94f #729fcf #ad7fa8 #34e2e2 #eeeeec"}
)

func (t theme) colourOf(style uv.Style) string {
	switch colour := style.Fg.(type) {
	case ansi.BasicColor:
		return strings.Fields(t.palette)[colour]
	case ansi.IndexedColor:
		red, green, blue, _ := colour.RGBA()
		return fmt.Sprintf("#%02x%02x%02x", red>>8, green>>8, blue>>8)
	}
	if style.Attrs&uv.AttrFaint != 0 {
		return t.faint
	}
	return t.text
}

func (s *terminal) photograph(name string) {
	if *screenshots {
		s.draw(filepath.Join(need.Root(), "docs", "images", name+".svg"), dark)
	}
}

// draw writes the screen, with what has scrolled off it, as SVG.
func (s *terminal) draw(path string, colours theme) {
	const width, height, margin = 9, 19, 14
	emulator := s.newEmulator(200)
	_, _ = emulator.WriteString(s.raw())
	rows := emulator.CursorPosition().Y + 1
	svg := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15">`+
		"\n"+`<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", s.columns*width+2*margin, rows*height+2*margin, colours.background)
	for y := range rows {
		for x := 0; x < s.columns; x++ {
			style, word, start := emulator.CellAt(x, y).Style, "", x
			for ; x < s.columns && emulator.CellAt(x, y).Style == style && strings.TrimSpace(emulator.CellAt(x, y).Content) != ""; x++ {
				word += emulator.CellAt(x, y).Content
			}
			if word == "" {
				continue
			}
			colour, weight := colours.colourOf(style), ""
			if style.Attrs&uv.AttrBold != 0 {
				weight = ` font-weight="bold"`
			}
			svg += fmt.Sprintf(`<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`+"\n", margin+start*width, margin+y*height+14, (x-start)*width, colour, weight, html.EscapeString(word))
			x--
		}
	}
	want.NoError(s.t, os.WriteFile(path, []byte(svg+"</svg>\n"), 0o644))
}
