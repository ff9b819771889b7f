//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"testing"

	"nacre/internal/testkit/want"
)

// randomLine returns a line that all three shells read alike. Many fail, as when a file has gone.
func randomLine(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	line := pick(
		"rm FILE", "rm -f FILE FILE", "rm -r DIR", "del DIR", "mv FILE FILE", "mv FILE DIR/", "mv DIR DIR", "cp FILE FILE",
		"cp -r DIR/. copy", "echo NUMBER > FILE", "echo NUMBER >> FILE", "sort -r FILE > FILE", "sed -i.old s/1/x/ FILE",
		"find DIR -name 'c*' -delete", "truncate -s 1 FILE", "echo NUMBER | tee FILE", "ln -sf a FILE", "cat FILE", "ls DIR",
		"rm FILE && cp FILE FILE", "mv FILE FILE; rm FILE", "rm -f one/*",
	)
	return regexp.MustCompile("FILE|DIR|NUMBER").ReplaceAllStringFunc(line, func(blank string) string {
		switch blank {
		case "FILE":
			return pick("a", "b", "'with space'", "one/c", "one/deep/d", "two/e", "new")
		case "DIR":
			return pick("one", "two", "one/deep", "three")
		}
		return fmt.Sprint(random.IntN(1000))
	})
}

// tree lists the working folder with each file's kind, mode, link and content.
func (m *machine) tree() string {
	return m.sh(`find . | sort | while read -r f; do echo "$f $(ls -ld "$f" | cut -c1-10) $(readlink "$f" || cat "$f" 2>&1)"; done`)
}

func TestRandomTypedLinesRunAsInTheBareShellAndUndoToTheStart(t *testing.T) {
	const files = "mkdir -p one/deep two three; for f in a b 'with space' one/c one/deep/d two/e three/c2; do echo \"1 $f\" > \"$f\"; done; chmod 751 b"
	notice := regexp.MustCompile(`(?m)^nacre: deleted .*\n`)
	inEachWay(t, func(t *testing.T, u *shellUser, open func() *shellUser) {
		bare := newShellUser(anotherMachine(t), u.name)
		u.sh("rm -r a.txt build")
		u.write(u.configPath(), "[assist]\nfixes = 'request'")
		for _, user := range []*shellUser{u, bare} {
			user.sh(files)
			user.rc = "alias del='rm -r'\n" + u.either("", "setopt rm_star_silent", "")
			user.columns = 200
		}
		start := u.tree()
		open()
		bare.writeStartUpFiles()
		bare.terminal = bare.startProgram(bare.name, "-i")

		var seed [32]byte
		copy(seed[:], os.Getenv("NACRE_TEST_SEED")+u.name+path.Base(t.Name()))
		random := rand.New(rand.NewChaCha8(seed))
		for range 25 {
			line := randomLine(random)
			for _, typed := range []string{line, u.posixOr("echo $?", "echo $status")} {
				u.enter(typed)
				if expected, got := bare.enter(typed).latest(), notice.ReplaceAllString(u.latest(), ""); got != expected {
					t.Fatalf("after %s: %q, and in the bare shell %q", line, got, expected)
				}
			}
		}
		want.Equal(t, u.tree(), bare.tree())
		want.Equal(t, u.tree() != start, true)
		got := u.run("undo", "--yes")
		for got.status == 0 {
			got = u.run("undo", "--yes")
		}
		want.Contains(t, got.stdout+got.stderr, "nothing to undo")
		want.Equal(t, u.tree(), start)
		u.quit()
		bare.quit()
	})
}
