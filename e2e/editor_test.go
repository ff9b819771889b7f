//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

// typed returns the last message of request number n, as it is in JSON.
func (m *machine) typed(n int) string {
	body := m.sent(n)
	const mark = `{"role":"user","content":"`
	return body[strings.LastIndex(body, mark)+len(mark) : strings.LastIndex(body, `"}]`)]
}

func TestTypingBeyondASCII(t *testing.T) {
	m := newMachine(t, says("ok"))
	s := m.chat().press("你好😀").endsWith("you › 你好😀").press(backspace + backspace + backspace).endsWith("you ›")
	s.say("héllo", "you › héllo").leave()
	want.Equal(t, m.typed(1), "héllo")
	want.Lacks(t, s.raw(), "\x1b[6n", "\x1b[c", "]11;?")
}

func TestAPasteIsOneMessageSentOnEnter(t *testing.T) {
	m := newMachine(t, says("ok"))
	long := strings.Repeat("twenty bytes a line\n", 1000) + "end"
	s := m.chat().press(pasted("  one \\\n\ttwo\nthree")).endsWith("three")
	want.Equal(t, m.requests(), 0)
	s.say("", "ok").press("see "+pasted(long)).endsWith("      end\nrow 1001 of 1001").say("", "and 981 more rows", "ok")
	s.press(up).endsWith("of 1001").say("", "ok").say(pasted(`C:\`), "ok").leave()
	want.Equal(t, m.typed(4), `C:\\`)
	want.Equal(t, m.typed(1), `  one \\\n\ttwo\nthree`)
	want.Equal(t, m.typed(2), "see "+strings.ReplaceAll(long, "\n", `\n`))
	want.Equal(t, m.typed(3), m.typed(2))
}

func TestAVeryLongMessageIsConfirmed(t *testing.T) {
	m := newMachine(t, says("ok"))
	s := m.chat().press(pasted(strings.Repeat("x", 50_001))+"\r").answer("50001 characters, over", "").then("Not sent")
	want.Equal(t, m.requests(), 0)
	s.press(up+"\r").answer("Send it anyway?", "y").then("ok").leave()
}

func TestContinuedLinesPasteModeAndTheEditor(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.write("editor", "#!/bin/sh\n[ -s \"$1\" ] && echo ' and more' >> \"$1\"; true\n")
	want.NoError(t, os.Chmod(m.path("editor"), 0o700))
	m.env = append(m.env, "EDITOR="+m.path("editor"))
	s := m.chat().say("one\\\rtwo", "ok")
	s.press("/paste Fix:\r").expect("Ctrl-C gives up").endsWith("…").say("a\\\r\r\t/quit\r"+pasted("b\n---\nc")+"\r---", "ok")
	s.say("/edit", "nothing was sent").say("/edit start", "ok").leave()
	want.Equal(t, []string{m.typed(1), m.typed(2), m.typed(3)}, []string{`one\ntwo`, `Fix:\na\\\n\n\t/quit\nb\n---\nc`, `start\n and more`})
}

func TestWhatIsTypedDuringAnAnswerWaits(t *testing.T) {
	more := make(chan string)
	m := newMachine(t, fakellm.Reply{Text: "Slow", More: more}, says("ok"))
	s := m.chat().press("first\r").endsWith("Slow").press(pasted("second\nline"))
	more <- "ly."
	s.endsWith("Slowly.")
	close(more)
	s.expect("\n\nyou").endsWith("you › second\n      line").say("", "ok").leave()
	want.Equal(t, m.typed(2), `second\nline`)
}

func TestHistoryLastsIsSearchableAndIsMasked(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.chat().say("about nginx").say("key " + heldKey).say("about cats").leave()
	s := m.chat().press(up).endsWith("you › about cats").press(clearLine+"\x12ngin").shows("you › about nginx").say("", "ok")
	s.leave()
	want.Equal(t, m.typed(4), "about nginx")
	want.Contains(t, m.read(filepath.Join(m.home, "state", "history", "chat.jsonl")), "key NACRE_SECRET_")
	want.Lacks(t, m.stored(), heldKey)
}

func TestViMode(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.configure("vi_mode = true")
	s := m.chat().press("wrong words").endsWith("words").press("\x1b")
	eventually(t, func() bool { return s.emulated().CursorPosition().X == len("you > wrong word") }, s.shown)
	s.say("0dw", "ok").say("again "+pasted("a\nb"), "ok").leave()
	want.Equal(t, []string{m.typed(1), m.typed(2)}, []string{"words", `again a\nb`})
}

func TestCompletion(t *testing.T) {
	m := newMachine(t, says("ok"))
	listModels(m, 2)
	want.NoError(t, os.Mkdir(m.path("my docs"), 0o700))
	m.write("my docs/été.txt", "summer")
	s := m.chat().say("hi").say("/save budget")
	for typed, completed := range map[string]string{
		"/upl\tmy\té\t": `/upload my\ docs/été.txt`, "/model a\t2\t": "/model acme/llama-2", "/model ma-1\t": "/model acme/llama-1",
		"/load b\t": "/load budget", "/role ku\t": "/role kubernetes", "/provider cer\t": "/provider cerebras", "see ./m\t": `see ./my\ docs/`,
		"/togg\t": "/togglet\n/togglethinking  /toggletools",
	} {
		s.press(typed).endsWith("you › " + completed).press(clearLine).endsWith("you ›")
	}
	s.leave()
}

func TestSignalsAtThePromptLeaveTheTerminalAsItWas(t *testing.T) {
	s := newMachine(t).chat().press("half").endsWith("half")
	want.NoError(t, s.command.Process.Signal(syscall.SIGTERM))
	s.exits(128 + int(syscall.SIGTERM))
	s.leftTidy()
}

// leftTidy checks that each mode that was switched has been switched back.
func (s *terminal) leftTidy() {
	s.t.Helper()
	for mode, usual := range map[int]string{2004: "l", 1049: "l", 25: "h"} {
		prefix := fmt.Sprintf("\x1b[?%d", mode)
		if at := strings.LastIndex(s.raw(), prefix); at >= 0 && !strings.HasPrefix(s.raw()[at:], prefix+usual) {
			s.t.Errorf("mode %d was left changed", mode)
		}
	}
}

func TestATextTallerThanTheScreenFollowsTheCursorAndIsShownOnce(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.columns = 27
	s := m.chat()
	for from := 0; from < 120; from += 20 {
		s.press(numberedWords(from, from+20) + " ").shows(fmt.Sprintf("w%03d", from+19))
	}
	s.press(ctrlA+">").shows("you › >w000 w001").endsWith("row 1 of 31").say("", "ok").leave()
	want.Equal(t, m.typed(1), ">"+numberedWords(0, 120))
	want.Equal(t, strings.Count(s.shown(), "w000"), 1)
}

func TestCtrlZAndCtrlXCtrlE(t *testing.T) {
	m := newMachine(t, says("ok"))
	m.skipQuestions()
	m.env = append(m.env, "EDITOR=echo edited >", "PS1=shell> ")
	s := m.startProgram("bash", "--norc", "-i").expect("shell> ").press("nacre\r").atPrompt()
	s.press("half\x1a").expect("Stopped", "shell> ").press("fg\r").expect("you › half").press("\x18\x05").endsWith("you › edited").say("", "ok")
	s.press("\x04").expect("shell> ").press("exit\r").exits(0)
	want.Equal(t, m.typed(1), "edited")
}
