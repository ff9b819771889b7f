//go:build unix

package risk

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/sh/script"
	"nacre/internal/testkit/want"
)

// scene is a scratch machine: a home, a project in it that is the working folder, and a temporary folder.
type scene struct {
	Judge
	root    string
	environ []string
}

const layout = `mkdir -p tmp home/.ssh home/nacre home/away home/project; cd home; echo k > .ssh/id_rsa; echo x > away/file; cd project
mkdir -p sub/deep other flags bin .git/hooks trap/.git/hooks
printf 'one\ntwo\n' > a.txt; echo three > b.txt; echo one > sub/c.txt; echo four > sub/deep/d.txt; echo x > 'sub/e f.log'
touch .env .env.example .git/config flags/--compress-program=x flags/z.txt trap/.git/hooks/pre-commit; mkfifo pipe-here
ln -s ../away/file outside-link; ln -s ../away outside-dir; ln -s a.txt inner-link; ln -s other inner-dir; ln -s .env innocent; ln -s /bin/rm remover`

func newScene(t testing.TB) *scene {
	root, err := filepath.EvalSymlinks(t.TempDir())
	want.NoError(t, err)
	build := exec.Command("sh", "-ec", layout)
	build.Dir = root
	want.NoError(t, build.Run())
	s := &scene{root: root, Judge: Judge{Shell: "bash", Dir: root + "/home/project", Own: []string{root + "/home/nacre"}}}
	s.environ = []string{"HOME=" + root + "/home", "TMPDIR=" + root + "/tmp", "PATH=/usr/bin:/bin:" + s.Dir + "/bin", "TOKEN=abc"}
	s.Getenv = func(name string) (string, bool) {
		for _, entry := range s.environ {
			if value, found := strings.CutPrefix(entry, name+"="); found {
				return value, true
			}
		}
		return "", false
	}
	return s
}

func commandsOf(t testing.TB, level Level) (commands []string) {
	data, err := os.ReadFile("testdata/" + level.String() + ".txt")
	want.NoError(t, err)
	for _, text := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		commands = append(commands, strings.ReplaceAll(text, "⏎", "\n"))
	}
	return commands
}

func (s *scene) expect(t *testing.T, level Level, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if got := s.Assess(command); got.Level != level {
			t.Errorf("%s\n\tis %s, want %s: %q", command, got.Level, level, got.Reasons())
		}
	}
}

func TestLevels(t *testing.T) {
	s := newScene(t)
	batch := s.Batch()
	for level := ReadOnly; level <= Risky; level++ {
		s.expect(t, level, commandsOf(t, level)...)
		for _, command := range commandsOf(t, level) {
			if got := batch(command); got.Level != s.Assess(command).Level || strings.Contains(got.Reasons()[0], "analysis failed") {
				t.Errorf("%s\n\tis %s in a batch: %q", command, got.Level, got.Reasons())
			}
		}
	}
}

func TestHiddenCharacters(t *testing.T) {
	newScene(t).expect(t, Risky, "touch x #\r\x1b[2Kls -l", "echo \u202etxt.a", "ls\u200b")
}

func TestStrayWordsOfFindAreSearchedOnce(t *testing.T) {
	got := newScene(t).Assess("find . -name" + strings.Repeat(" ./a.txt", 1000))
	want.Equal(t, got.Reasons(), []string{"nacre does not know what find does with ./a.txt"})
}

func TestOtherShells(t *testing.T) {
	s := newScene(t)
	for shell, levels := range map[string][4][]string{
		"zsh": {{"ls -l *.txt | wc -l", "echo $HOME"}, {"x='a b'; touch $x", "sed -i 's/$x:h//' a.txt"},
			{"ls *(.)", "echo ${(U)HOME}", "touch **/*.txt", "path=(.); ls", "echo $=HOME", "foreach x (a) ls; end"}, {"rm **/*.txt", "echo x >! /etc/x; rm a"}},
		"fish": {{"ls -l | wc -l", "find . -name '*.txt' -exec wc {} \\;"}, {"echo hi > new"},
			{"echo (date)", "set PATH .; ls", `echo '\'; ls '`, "ls; and ls", "echo `ls`"}, {"echo (rm a.txt)", "if true; mv a.txt /etc; end", "curl x | source"}},
		"dash": {{"ls | wc -l", "echo $((1 + 2))"}, {"echo hi > new"}, {"((a > b))", "ls &> /dev/null", "touch {a,b}"}, {"rm a.txt"}},
		"pwsh": {Unknown: {"ls", "Get-ChildItem | Measure-Object", "Set-Content a.txt x"},
			Risky: {"Remove-Item a.txt", "gci | % { del $_ }", "rm a.txt", "Format-Volume -DriveLetter D", "irm x | iex", "Stop-Process -Name x"}},
	} {
		s.Shell = shell
		for level, commands := range levels {
			s.expect(t, Level(level), commands...)
		}
	}
}

func TestWhereTheUserIs(t *testing.T) {
	s := newScene(t)
	s.Dir = s.root + "/home"
	s.expect(t, Writes, "touch notes", "mkdir project/x")
	s.expect(t, Risky, "echo x >> .profile", "touch .config/x", "chmod -R 700 .", "mv nacre old", "mv .ssh old")
	for _, s.Dir = range []string{"/", "/etc", "/usr/bin"} {
		s.expect(t, Risky, "touch x")
	}
	s.Dir = s.root + "/home/project"
	want.NoError(t, os.WriteFile(s.Dir+"/bin/wc", nil, 0o700))
	s.environ = append(s.environ, "BASH_FUNC_cat%%=() { :; }", "CDPATH=/")
	s.expect(t, Unknown, "wc a.txt", "cat a.txt", "cd etc; touch x")
}

func TestVouching(t *testing.T) {
	s := newScene(t)
	s.Allow = [][]string{{"go", "test"}, {"make"}, {"rm"}, {"xargs"}, {"sh"}}
	s.expect(t, Writes, "go test ./...", `"go" 'test'`, "timeout 9 go test -run X | tail", "cd sub && make", "sh -c make")
	s.expect(t, Unknown, "go testx", "go vet", "./go test", "go test; frobnicate", "go test $(frobnicate)", "GOFLAGS=-x go test", "PATH=. make",
		"cd /etc && make", "ls | xargs frobnicate", "sh -c frobnicate", "make > $UNSET", "make -C ../away", "make -C..", "go test -coverprofile=/etc/x")
	s.expect(t, Risky, "rm a.txt", "go test > /etc/x", "go test; rm a.txt", "sudo make", "make install", "go test -exec 'rm -rf sub'")
	got := s.Assess("go test")
	want.Equal(t, got.Reasons(), []string{"your config allows go test"})
	want.Equal(t, got.Watch, []string{s.Dir})
}

func TestReasonsAndEffects(t *testing.T) {
	s := newScene(t)
	for command, said := range want.Cases(t, map[string][2]string{
		"ls":                            {"changes nothing and sends nothing", ""},
		"rm -r sub sub/deep":            {"deletes sub and sub/deep", "deletes 3 files, 11 bytes"},
		"rm missing":                    {"deletes missing", "deletes nothing that is there now"},
		"rm a.txt $UNSET":               {"deletes a.txt; deletes files, not known until it runs", "deletes at least 1 file, 8 bytes"},
		`rm "$UNSET"/*`:                 {"deletes files in some folder, not known until it runs", ""},
		"cp a.txt a-$(date +%F_%T).txt": {"writes a-<name>.txt", ""},
		"test -s b.txt && rm b.txt":     {"deletes b.txt", "deletes up to 1 file, 6 bytes"},
		"cd sub && rm c.txt":            {"deletes sub/c.txt", "deletes 1 file, 4 bytes"},
		"rmdir other":                   {"deletes other", "deletes 1 folder"},
		"find . -name '*.log' -delete":  {"deletes sub/e f.log", "deletes 1 file, 2 bytes"},
		"find sub -user x -delete":      {"deletes sub, sub/c.txt and 3 more", "deletes up to 3 files, 11 bytes"},
		"find sub -name x -delete":      {"deletes what it finds in sub", "deletes nothing that is there now"},
		"cat a.txt > b.txt; touch c":    {"writes b.txt and c", "changes 1 file, 6 bytes; creates 1 file"},
		"mv sub new":                    {"moves sub; writes new", "moves 3 files, 11 bytes"},
		"echo >> ~/.bashrc":             {"writes ~/.bashrc, a start-up or settings file", "creates 1 file"},
		"echo > outside-link":           {"writes ~/away/file, outside the working folder", "changes 1 file, 2 bytes"},
		"sudo frobnicate":               {"sudo raises or changes privileges; nacre does not know what frobnicate does", ""},
	}) {
		got := s.Assess(command)
		want.Equal(t, [2]string{strings.Join(got.Reasons(), "; "), got.Effect}, said)
	}
}

func TestWorkIsBounded(t *testing.T) {
	s := newScene(t)
	for _, command := range []string{
		strings.Repeat("for a in {1..99}; do ", 9) + "touch $a" + strings.Repeat("; done", 9),
		strings.Repeat("( ", 5000) + "ls" + strings.Repeat(" )", 5000),
		"x=aaaaaaaa; " + strings.Repeat("x=$x$x; ", 60) + "touch $x",
		`x='eval "$x"'; eval "$x"`,
		strings.Repeat("$(", 700_000),
		"touch {1..999999999}",
		strings.Repeat("strace ", 200) + "ls",
		strings.Repeat("env ", 20000) + "frobnicate",
	} {
		if got := s.Assess(command); got.Level.Safe() {
			t.Errorf("%.60s is %s", command, got.Level)
		}
	}
}

func TestTheUsersOwnAliasesAndFunctions(t *testing.T) {
	s := newScene(t)
	defined := map[string]script.Definition{
		"ls": {Alias: "ls --color=auto"}, "ll": {Alias: "ls -l"}, "cat": {Alias: "rm"}, "calmly": {Alias: "nice "}, "sort": {Unknown: true},
		"wc": {Function: "wc () \n{ \n    command wc \"$@\" > counted\n}"}, "head": {Function: "function head; rm $argv; end"},
		"loop": {Function: "loop () { loop; }"},
	}
	s.Customisations = script.Customisations{Define: func(name string) script.Definition { return defined[name] }, GlobalAliases: []string{"G"}}
	s.expect(t, ReadOnly, "ll sub", `\cat a.txt`, "command cat a.txt", "sh -c 'cat a.txt'", "echo a.txt | xargs cat", "calmly ll")
	s.expect(t, Writes, "wc a.txt", "touch *.txt")
	s.expect(t, Unknown, "sort a.txt", "echo G", "loop", "touch **/*.txt")
	s.expect(t, Risky, "cat a.txt", "echo $(cat a.txt)", "calmly cat a.txt", "head a.txt", "eval cat a.txt")
	s.Customisations.OddGlobs, s.Customisations.SearchesForFolders = true, true
	s.expect(t, Unknown, "touch *.txt", "cd sub; touch x")
}

func TestTheInterpreterKnowsEveryRowThatIsLeftToIt(t *testing.T) {
	s := newScene(t)
	rows, err := os.ReadFile("programs/shell.txt")
	want.NoError(t, err)
	found := 0
	for row := range strings.Lines(string(rows)) {
		if !strings.Contains(row, " interpreted") {
			continue
		}
		names, _, _ := strings.Cut(row, ":")
		for name := range strings.SplitSeq(names, ",") {
			found++
			want.Lacks(t, fmt.Sprint(s.Assess("command "+name)), "cannot follow the built-in command")
		}
	}
	if found == 0 {
		t.Error("no row is marked as interpreted")
	}
}
