//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestRoles(t *testing.T) {
	m := newMachine(t, says("ok"))
	want.Contains(t, m.run("roles").stdout, "shell", "docker", "git", "kubernetes", "networking", "systemd", "files", "pentest")
	want.Equal(t, m.command(need.Program(t, "git"), "init", "--initial-branch=trunk").Run(), nil)
	m.run("-r", "GIT", "status")
	m.run("-c", "more")
	m.run("do", "--print", "list", "--role", "git")
	for n := range 3 {
		want.Contains(t, m.sent(n+1), "You help with Git", "No commits yet on trunk")
	}

	folder := filepath.Join(m.home, "roles")
	want.NoError(t, os.Mkdir(folder, 0o700))
	m.write(filepath.Join(folder, "Pirate.MD"), "\ufeff# Arr\r\n\r\n```sh\r\ntouch example\r\n```\r\n```context\r\n# touch comment\r\necho $((6*7)) "+heldKey+
		"\runheard-of-program | cat\r\n```\r\nSpeak so.\r\n")
	m.chat().press("/role\r").shows("pirate", "Arr").press("pir\r").then("The role is pirate").say("hi").leave()
	want.Contains(t, m.sent(4), "# Arr", "touch example", "Speak so.", `\n42 NACRE_SECRET_`)
	want.Lacks(t, m.sent(4), "unheard-of", "comment", heldKey)
	want.Equal(t, m.read("example")+m.read("comment"), "<none><none>")

	m.write(filepath.Join(folder, "git.md"), "Mine.\n```context\ntouch prose")
	m.run("-r", "git", "hi").fails(t, 2, "never closed")
	m.write(filepath.Join(folder, "git.md"), "Mine.\n```context\nsleep 100\n```")
	want.Contains(t, m.run("-r", "git", "hi").stderr, "after 3s: sleep 100")
	want.Contains(t, m.sent(5), `"content":"Mine."`)
}

func TestTheGitRoleRunsNothingThatARepositoryNames(t *testing.T) {
	m := newMachine(t, says("ok"))
	need.Program(t, "git")
	want.NoError(t, m.command("sh", "-c", `git init && echo a > f && git add f && echo '* filter=x' > .gitattributes && echo b > f &&
		git config filter.x.clean 'touch ran; cat' && git config core.fsmonitor 'touch ran'`).Run())
	want.Equal(t, m.run("-r", "git", "hi").status, 0)
	want.Equal(t, m.read("ran"), "<none>")
	m.run("-c", "-r", "none", "hi")
	want.Lacks(t, m.sent(2), "You help with Git")
}
