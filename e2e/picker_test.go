//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

// listModels has the server list "fake" and that many others.
func listModels(m *machine, count int) {
	list := `{"data":[{"id":"fake"},{"id":"text-embedding"}`
	for i := range count {
		list += fmt.Sprintf(`,{"id":"acme/llama-%0*d","context_length":131072,"pricing":{"prompt":"0.0000005","completion":"0.000002"}}`, len(fmt.Sprint(count)), i+1)
	}
	m.server.Route("/models", fakellm.Reply{Raw: list + "]}"})
}

func TestAProviderAndWordsOpenASingleMatchAtOnce(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.configure(fmt.Sprintf("[providers.groq]\nbase_url = '%s/v1'\nkey = 'groq-key'", m.server.URL))
	listModels(m, 5)
	m.skipQuestions()
	want.Contains(t, m.start("groq", "gemma").exits(2), `no model of groq matches "gemma"`, "nacre ask groq gemma")
	s := m.chat("groq", "3", "LLAMA").shows("acme/llama-3 on groq").say("hi")
	s.leave()
	want.Lacks(t, s.raw(), "?1049h")
	want.Contains(t, m.sent(1), `"acme/llama-3"`)

	m.chat().shows("acme/llama-3 on groq").leave()
	want.Contains(t, m.run("--json", "hi").stdout, `"provider":"work","model":"fake"`)
	m.start("work").shows("Models of work").press("\x1b").exits(3)
	m.write(m.configPath(), strings.ReplaceAll(m.read(m.configPath()), "work", "later"))
	m.chat().shows("fake on later").leave()
}

func TestTheModelPicker(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.columns = 60
	listModels(m, 99)
	s := m.chat().press("/model\r").shows("❯ 100  fake [current]", "100/100", "acme/llama-99   131K     $0.50/$2.00", "█", "│")
	want.Equal(t, s.emulated().IsAltScreen(), true)
	for _, step := range [][2]string{
		{"\x1b[H", "❯   1  acme/llama-01"}, {down, "2/100"}, {"\x1b[6~", "21/100"}, {"\x1bOB", "22/100"}, {"\x1b[5~", "3/100"}, {up, "❯   2"}, {"\x1b[4~", "100/100"},
		{"42", "❯  42  acme/llama-42"}, {clearLine + "zzz", "no match"}, {"\r" + backspace + backspace + backspace + "7 lla", "1/19"}, {"#3", "❯   3  acme/llama-27"},
	} {
		s.press(step[0]).shows(step[1])
	}
	// The gap is the input here: a slow link delivers an arrow key in two parts.
	s.press("\x1b")
	time.Sleep(60 * time.Millisecond)
	s.press("[").press("B").shows("❯   4  acme/llama-37")
	s.resize(44)
	s.shows("Esc goe…").press("\r").then("acme/llama-37 on work")
	want.Lacks(t, s.shown(), "Models of", "text-embedding")
	s.press("/model llama 1\r").shows("1/19").press("\x1b").endsWith("llama 1\n\nyou ›").say("hi").leave()
	want.Contains(t, m.sent(1), `"acme/llama-37"`)
}

func TestTheProviderPicker(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.configure(fmt.Sprintf("[providers.nvidia]\nbase_url = '%s/v1'\nkey = 'nvidia-key'", m.server.URL))
	s := m.chat().press("/provider\r").shows("❯  1  work [current]  has a key", "11  nvidia          has a key", "╰")
	for line := range strings.Lines(s.shown()) {
		if left := strings.Index(line, "╭"); left >= 0 {
			want.Equal(t, left, (m.columns-len([]rune(strings.TrimSpace(line))))/2)
		}
	}
	s.press("6").shows("❯  6  groq").press("1").shows("❯  1  work").press("1").shows("❯ 11  nvidia").press("\r")
	s.shows("Models of nvidia").press("\r").then("fake on nvidia").say("hi").leave()
	want.Equal(t, m.server.Chats()[0].Header.Get("Authorization"), "Bearer nvidia-key")
}

func TestAServerWithNoListIsTakenAtTheUsersWord(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.server.Route("/models", fakellm.Reply{Status: 404})
	m.chat().say("/model other", "unchecked").say("hi", "◆ other").leave()
}

func TestSignalsInAPickerLeaveTheTerminalAsItWas(t *testing.T) {
	m := newMachine(t)
	m.start().shows("❯ Yes").press(ctrlC).exits(130)
	m.chat().press("/model\r").shows("Models of").press(ctrlC).then("Interrupted").leave()
	for status, end := range want.Cases(t, map[int]func(*terminal){
		130: func(s *terminal) { s.press(ctrlC) },
		143: func(s *terminal) { want.NoError(t, s.command.Process.Signal(syscall.SIGTERM)) },
	}) {
		s := m.start("work").shows("Models of")
		end(s)
		s.exits(status)
		s.leftTidy()
		want.Equal(t, s.shown(), "")
	}
}

func TestALetterSoonAfterEscGoesToThePrompt(t *testing.T) {
	s := newMachine(t).chat().press("/model\r").shows("Models of").press("\x1b")
	time.Sleep(200 * time.Millisecond) // the gap is the input
	s.press("hello").endsWith("you › hello").press(clearLine).leave()
}
