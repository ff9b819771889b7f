//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func TestAQuestionIsTakenAsTyped(t *testing.T) {
	inEachShell(t, replies(says("No command for that.")), func(t *testing.T, u *shellUser) {
		u.assisted().does("echo before")
		for i, question := range want.Each(t, []string{`what's "this`, "why !! and $(touch made) or `touch made`; a | b > made & (", `héllo \ 50% #1 ASK() *`}) {
			u.does("ASK() "+question, "No command for that.")
			var request struct{ Messages []struct{ Content string } }
			want.NoError(t, json.Unmarshal([]byte(u.sent(i+1)), &request))
			want.Contains(t, request.Messages[len(request.Messages)-1].Content, question, u.dir, "echo before")
		}
		want.Equal(t, u.read("made"), "<none>")
		u.does("ASK()again, with no space", "No command").idle().press(up).endsWith(u.posixOr("ASK()again, with no space", "'again, with no space'")).press("\r")
		want.Contains(t, u.sent(5), "again, with no space")
		u.expect("No command").expect("No command")
		u.does(pasted("ASK() one line\ntouch made"), "No command").does("ASK()", "there is no question")
		want.Contains(t, u.sent(6), "one line", "touch made")
		want.Equal(t, u.read("made"), "<none>")
		u.does("echo 'ASK() no'", "ASK() no").quit()
		want.Equal(t, u.requests(), 6)
	})
}

func TestAVerbOnALaterLineOfAPaste(t *testing.T) {
	inEachShell(t, replies(says("Noted.")), func(t *testing.T, u *shellUser) {
		u.assisted().enter(pasted("touch made\nASK() what's that")).expect("Noted.")
		want.Equal(t, u.read("made"), "")
		want.Contains(t, u.sent(1), "what's that")
		u.does(pasted("echo 'one\nASK() quoted' > kept")).quit()
		want.Equal(t, [2]any{u.read("kept"), u.requests()}, [2]any{"one\nASK() quoted\n", 1})
	})
}

func TestIncludeBumpLoadAndHelp(t *testing.T) {
	inEachShell(t, replies(says("Noted.")), func(t *testing.T, u *shellUser) {
		want.NoError(t, os.Mkdir(u.path("sub"), 0o700))
		for _, name := range []string{"a", "b c", "d1", "d2"} {
			u.write("sub/"+name, "content of "+name)
		}
		u.assisted().does("INCLUDE()", "Nothing is attached").does("cd sub").does("INCLUDE() absent", "absent", "hint: ")
		u.does(`INCLUDE() a "b c" d{1,2}`, "Attached").does("INCLUDE()", "b c", "d2").does("ASK() first").does("INCLUDE()", "In the conversation", "d1")
		u.does("ASK() second").does("BUMP()", "forgotten").does("ASK() third")
		want.Contains(t, u.sent(1), "content of a", "content of b c", "content of d1", "content of d2")
		want.Equal(t, strings.Count(u.sent(2), "content of a"), 1)
		want.Lacks(t, u.sent(3), "content of", "second", "cd sub")

		u.does("LOAD()", "fake is ready")
		want.Equal(t, u.requests(), 4)
		u.does("HELP()", "ASK()", "FIX()", "UNDO()", "INCLUDE()", "TOOL()", "FLAGS()", "BUMP()", "LOAD()", "Ctrl-X f", "1-9", "preview").quit()
	})
}

func TestTheShellKeepsToARolesProviderAndSettings(t *testing.T) {
	u := newShellUser(newMachine(t, says("From work.")), "bash")
	private := fakellm.New(t, says("In private."))
	u.configure("[providers.private]\nbase_url = '" + private.URL + "/v1'")
	u.writeRole("hr.md", "---\nmodel: private:small\ntemperature: 0\n---\nPayroll.")
	u.assisted().does("ASK() one", "From work.").does("TOOL() hr").does("ASK() two", "In private.").quit()
	want.Contains(t, private.Chats()[0].Body, `"model":"small"`, `"temperature":0`, "Payroll.")
}

func TestRolesAndFlags(t *testing.T) {
	inEachShell(t, replies(says("Noted.")), func(t *testing.T, u *shellUser) {
		want.NoError(t, os.Mkdir(filepath.Join(u.home, "roles"), 0o700))
		u.write(filepath.Join(u.home, "roles", "aardvark.md"), "Dig.\n```context\ncat gauge\n```\n")
		asks := func(gauge string) string {
			t.Helper()
			u.write("gauge", gauge)
			return u.does("ASK() it", "Noted.").sent(u.requests())
		}
		u.assisted().does("TOOL()", ":0", "none *", ":1", "aardvark", "docker").does("TOOL() :99", "no role :99").does("TOOL() dokcer", "docker")
		u.does("TOOL() :1", "The role is aardvark").does("TOOL() DOCKER", "The role is docker").does("TOOL() AardVark")
		want.Contains(t, asks("level-1"), "Dig.", "level-1")
		want.Contains(t, asks("level-2"), "level-1")
		u.does("BUMP()", "still aardvark")
		want.Contains(t, asks("level-3"), "Dig.", "level-1")

		u.does("FLAGS()", "repeat    off", "embed     on", "exitcode  on").does("FLAGS() repeat maybe", "does not take").does("FLAGS() Repeat ON", "repeat    on")
		want.Contains(t, asks("level-4"), "level-4")
		u.does("sh -c 'exit 1'")
		want.Contains(t, asks("level-5"), "level-5", "exit status 1")
		u.does("FLAGS() all off", "repeat    off", "embed     off", "exitcode  off").does("BUMP()").does("sh -c 'exit 1'")
		want.Lacks(t, asks("level-6"), "level-", "exit status 1")
		want.Contains(t, u.sent(6), "Dig.", "exit 1")
		u.quit()
	})
}

func TestAVerbThatFailsLeavesTheShellAlone(t *testing.T) {
	inEachShell(t, replies(fakellm.Reply{Status: 400}, fakellm.Reply{Text: "Let me think", Stall: true}), func(_ *testing.T, u *shellUser) {
		u.assisted().does("ASK() one", "scripted error").enter("ASK() two").expect("Let me").press(ctrlC)
		u.does("UNDO()", "nothing to undo").does("FIX()", "nothing to fix")
		u.does("mkdir gone; cd gone; rmdir ../gone").does("ASK() three", "cd to a folder that exists").does("HELP()", "ASK()").does("cd /").quit()
	})
}

func TestVerbsWorkWhereTheShellIsWithWhatItHasExported(t *testing.T) {
	inEachShell(t, replies(offers("only-here")), func(t *testing.T, u *shellUser) {
		want.NoError(t, os.Mkdir(u.path("s[u]b"), 0o700))
		want.NoError(t, os.Mkdir(filepath.Join(u.home, "roles"), 0o700))
		u.write(filepath.Join(u.home, "roles", "gauge.md"), "Read.\n```context\necho $GAUGE; cat level\n```\n")
		u.write("s[u]b/level", "half full")
		u.write("s[u]b/a.txt", "inside")
		u.write("b.txt", "above")
		want.NoError(t, os.WriteFile(u.path("s[u]b/only-here"), []byte("#!/bin/sh\n"), 0o700))
		u.assisted().does("cd 's[u]b'").does(`export GAUGE=seventeen PATH="$PWD:$PATH"`).does("TOOL() gauge")
		u.does("INCLUDE() *.txt", "a.txt").does("INCLUDE() ../*.txt", "../b.txt")
		u.enter("ASK() it").replies("n").quit()
		want.Contains(t, u.sent(1), "seventeen", "half full", "inside", "above")
		want.Equal(t, u.requests(), 1) // the program was found, so the model was not asked to mend the command
	})
}
