//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

// withSources writes files whose content is "in" and their name.
func withSources(t *testing.T) *machine {
	m := newMachine(t, says("ok"))
	want.NoError(t, os.Mkdir(m.path("src"), 0o700))
	want.NoError(t, os.Mkdir(m.path("test"), 0o700))
	for _, name := range []string{"src/a.go", "src/b c.go", "src/d.go", "one.md", "two.md", "main.go", "install"} {
		m.write(name, "in "+name)
	}
	return m
}

func TestAGlobThatTheShellExpanded(t *testing.T) {
	sources, notes := []string{"src/a.go", "src/b c.go", "src/d.go"}, []string{"one.md", "two.md"}
	for line, c := range map[string]struct {
		files    []string
		question string
	}{
		"-f src/*.go explain":                 {sources, "explain"},
		"ask --file src/*.go test these":      {sources, "test these"},
		"-f *.md -- explain":                  {notes, "explain"},
		"-f *.md 'explain these'":             {notes, "explain these"},
		"'explain these' -f *.md":             {notes, "explain these"},
		"-f *.md -m fake -f main.go explain":  {append(notes, "main.go"), "explain"},
		"-f one.md -- two.md is older":        {notes[:1], "two.md is older"},
		"-f one.md install fails why":         {notes[:1], "install fails why"},
		"what does rm -f one.md two.md do":    {nil, "what does rm -f one.md two.md do"},
		"-f main.go ask test it with main.go": {[]string{"main.go"}, "test it with main.go"},
	} {
		t.Run(line, func(t *testing.T) {
			m := withSources(t)
			want.Equal(t, finish(m.command("sh", "-c", m.nacre+" "+line)).status, 0)
			for _, name := range want.Each(t, c.files) {
				want.Contains(t, m.sent(1), "in "+name)
			}
			want.Equal(t, strings.Count(m.sent(1), "attachment name="), len(c.files))
			paragraphs := strings.Split(m.typed(1), `\n\n`)
			want.Equal(t, paragraphs[len(paragraphs)-1], c.question)
		})
	}
}

func TestNamesThatMayBeFilesOrTheQuestionAreAnError(t *testing.T) {
	m := withSources(t)
	for _, line := range want.Each(t, []string{
		"-f *.md explain", "-f one.md two.md is older", "-f src/*.go main.go calls these", "-f install main.go fails",
	}) {
		t.Log(line)
		finish(m.command("sh", "-c", m.nacre+" "+line)).fails(t, 2, "cannot tell whether to attach", "put --")
	}
	want.Equal(t, m.requests(), 0)
	m.chat("-f", "one.md", "two.md").endsWith("you +2 files ›").leave()
}

func TestWhatIsReadReachesTheModel(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.write("prices.csv", "M\xfcller;12,50 \x80\r\n")
	want.Contains(t, m.run("-f", "prices.csv", "sum").stderr, "prices.csv is not UTF-8, and was read as windows-1252")
	want.Contains(t, m.typed(1), "Müller;12,50 €")

	m.pipe(strings.NewReader("A=b\x00DB_PASSWORD=hunter2hunter2\x00HOME=/h\x00"), "explain")
	want.Contains(t, m.typed(2), "A=b [NUL] DB_PASSWORD=", "HOME=/h")
	want.Lacks(t, m.sent(2), "hunter2")

	tall := m.writeImage("tall.png", 100, 5000)
	want.Contains(t, m.pipe(strings.NewReader(string(tall)), "read").stderr, "piped input: it is 100 by 5000 pixels")
	want.Contains(t, m.sent(3), "3 parts")
	want.Equal(t, strings.Count(m.sent(3), "data:image/png"), 3)
}

func TestTheChatGoesOnAfterAnImageForAModelWithNoVision(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.env = append(m.env, "OLLAMA_HOST="+m.server.URL)
	m.server.Route("/api/show", fakellm.Reply{Raw: `{"capabilities":["completion"]}`})
	image := m.writeImage("photo.png", 8, 8)
	m.pipe(strings.NewReader(string(image)), "-p", "ollama", "-m", "fake", "look").fails(t, 2, "fake cannot see images")
	s := m.chat("-p", "ollama", "-m", "fake", "-f", "photo.png").say("look", "fake cannot see images")
	s.say("/upload photo.png", "fake cannot see images").endsWith("you ›").say("hi", "ok").leave()
	want.Equal(t, m.requests(), 1)
	want.Lacks(t, m.sent(1), "images", "look")
}
