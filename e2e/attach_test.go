//go:build unix

package e2e

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func (m *machine) writeImage(name string, width, height int) []byte {
	var encoded bytes.Buffer
	want.NoError(m.t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height))))
	m.write(name, encoded.String())
	return encoded.Bytes()
}

func TestUploadImageAndClearimage(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.write("my notes.txt", "first file")
	m.writeImage("wide.dat", 6000, 10)
	s := m.chat().say("/image", "Nothing is attached").say("/upload absent", "no such file")
	s.say("/image wide.dat", "4 parts", "Attached wide.dat")
	s.say("/clearimage", "Dropped wide.dat").say(`/upload my\ notes.txt `).say("/upload wide.dat").endsWith("you +2 files ›").say("/image", "my notes.txt and wide.dat")
	s.say("look").endsWith("you ›").say("again").leave()
	want.Contains(t, m.sent(1), "first file", "data:image/png;base64,")
	want.Equal(t, m.typed(2), "again")
	want.Lacks(t, s.shown(), "leave this machine")
}

func TestTheUserIsToldWhenAFileWillLeaveTheMachine(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.env = append(m.env, "OLLAMA_HOST="+m.server.URL)
	m.server.Route("/api/tags", fakellm.Reply{Raw: `{"models":[{"name":"big-cloud"}]}`})
	m.write("a.txt", "text")
	want.Contains(t, m.run("-p", "ollama", "-m", "big-cloud", "-f", "a.txt", "hi").stderr, "sending a.txt (1 KB) off this machine, to ollama.com")
	m.chat().say("/upload a.txt").say("hi").say("/provider ollama big", "1 attachment will leave this machine").say("/upload a.txt", "It will leave this machine").leave()
}

func TestASensitiveFileNeedsApproval(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.write(".env", "PASSWORD=hunter22")
	want.NoError(t, os.Symlink(".env", m.path("plain.txt")))
	for _, path := range want.Each(t, []string{".env", "plain.txt", "*.txt", m.configPath()}) {
		m.run("-f", path, "hi").fails(t, 3, "may hold keys")
	}
	s := m.chat().press("/upload plain.txt\r").answer("Attach it anyway?", "").then("Nothing was attached").say("one")
	s.press("/upload .env\r").answer("Attach it anyway?", "y").atPrompt().say("two").leave()
	want.Lacks(t, m.sent(1), "PASSWORD")
	want.Contains(t, m.sent(2), "PASSWORD")
}

func TestFilesThatAreRefused(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.write("large", strings.Repeat("a", 200_001))
	m.write("program", "\x7fELF\x00\x01")
	m.env = append(m.env, "MAX_INCLUDE_BYTES=200000")
	for path, cause := range want.Cases(t, map[string]string{"large": "MAX_INCLUDE_BYTES", "program": "is binary", "/dev/zero": "a device", "*.none": "no file matches"}) {
		m.run("-f", path, "hi").fails(t, 2, cause)
	}
	m.env = append(m.env, "MAX_INCLUDE_BYTES=200001")
	want.Equal(t, m.run("-f", "large", "hi").status, 0)
	m.env = append(m.env, "MAX_INCLUDE_BYTES=lots")
	m.run("hi").fails(t, 2, `MAX_INCLUDE_BYTES in the environment is "lots"`)
}

func TestATaskSaysWhenPipedInputLeavesTheMachine(t *testing.T) {
	m := newMachine(t, offers("true"))
	m.relayingOllama()
	task := func(model string) []string { return []string{"do", "-p", "ollama", "-m", model, "--print", "count it"} }
	const notice = "sending piped input (1 KB) off this machine, to ollama.com"
	want.Contains(t, m.pipe(strings.NewReader("some data"), task("mine")...).stderr, notice)
	want.Lacks(t, m.pipe(strings.NewReader("some data"), task("wordcloud")...).stderr, "off this machine")
	want.Lacks(t, m.run(task("mine")...).stderr, "off this machine")
}
