package fix

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/base/safetext"
	"nacre/internal/gate/repo"
	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// scratch returns a failure in a small tree, with a PATH of empty programs.
func scratch(t testing.TB) Failure {
	dir, bin := t.TempDir(), t.TempDir()
	for _, name := range strings.Fields("git gtf ls cat grep rm mv top true test make python3 docker who sudo frobnicate yarn tar") {
		want.NoError(t, os.WriteFile(filepath.Join(bin, name), nil, 0o755))
	}
	for _, name := range []string{"notes.txt", "run.sh", "log1.txt", "main.c", "app.py", "app.log.1", "a b", "Documents/my report.md", "src/lib/a.go"} {
		want.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		want.NoError(t, os.WriteFile(filepath.Join(dir, name), nil, 0o644))
	}
	return Failure{Status: 1, Shell: "bash", Dir: dir, Home: dir, Path: bin, Git: repo.Names, Names: func() []string { return []string{"gst"} }}
}

func offer(f Failure, command, output string) string {
	f.Command, f.Output = command, output
	found, _ := Suggest(f)
	return found.Command
}

func TestCorrections(t *testing.T) {
	f := scratch(t)
	for _, c := range []struct{ command, output, fixed string }{
		{"gti status", "bash: gti: command not found", "git status"},
		{"gti stauts", "", "git status"},
		{"frobnicaet x", "", "frobnicate x"},
		{"gts", "", "gst"},
		{"python x", "", "python3 x"},
		{"cd..", "", "cd .."},
		{"ls-la", "", "ls -la"},
		{"gitstatus", "", "git status"},
		{"git-log -p", "", "git log -p"},
		{"gi tstatus", "", "git status"},
		{"git git status", "", "git status"},
		{`A=1  cat 'notes.txt' |  gerp "a  b" # c`, "bash: gerp: command not found", `A=1  cat 'notes.txt' |  grep "a  b" # c`},
		{"$ gti commit —amend –m “it’s done”", "", `git commit --amend -m "it’s done"`},
		{"tar –xzvf a.tgz", "", "tar -xzvf a.tgz"},
		{"cat documents/'my reprot.md'", "", "cat 'Documents/my report.md'"},
		{"cd ~/scr/lbi", "", "cd ~/src/lib"},
		{"cp notes.txt scr/new", "cp: cannot create regular file 'scr/new': No such file or directory", "cp notes.txt src/new"},
		{"true && ls | tee out/x", "tee: out/x: No such file or directory", "true && mkdir -p out && ls | tee out/x"},
		{"python3 app", "", "python3 app.py"},
		{"grep notes.txt foo", "grep: foo: No such file or directory", "grep foo notes.txt"},
		{"cat notes.txt | grep x src", "grep: src: Is a directory", "cat notes.txt | grep -r x src"},
		{"ls; apt install x", "E: Unable to acquire the dpkg frontend lock, are you root?", "ls; sudo apt install x"},
		{`sudo echo "a" >> /etc/x`, "bash: /etc/x: Permission denied", `sudo sh -c "echo \"a\" >> /etc/x"`},
		{"git push -u", "To push the current branch and set the remote as upstream, use\n\n    git push --set-upstream origin fix#1\n", "git push --set-upstream origin 'fix#1'"},
		{"git branch -d x", "error: the branch 'x' is not fully merged\nhint: If you are sure you want to delete it, run 'git branch -D x'", "git branch -D x"},
		{"npm run biuld", "npm error Missing script: \"biuld\"\nnpm error\nnpm error Did you mean this?\nnpm error   npm run build # run the \"build\" package script\n", "npm run build"},
		{"cargo biuld", "error: no such command: `biuld`\n\nhelp: a command with a similar name exists: `build`\n", "cargo build"},
		{"kubectl gte pods", "error: unknown command \"gte\" for \"kubectl\"\n\nDid you mean this?\n\tset\n\tget\n", "kubectl get pods"},
		{"pip instatl x", `ERROR: unknown command "instatl" - maybe you meant "install"`, "pip install x"},
		{"gradle tets", "Task 'tets' not found in root project 'a'. Some candidates are: 'test'.", "gradle test"},
		{"lein rpl", "'rpl' is not a task. See 'lein help'.\n\nDid you mean this?\n         repl\n", "lein repl"},
		{"go mod tidi", "go mod: unknown command\nRun 'go help mod' for usage.", "go mod tidy"},
		{"scp -p 2222 notes.txt box:", "ssh: connect to host box port 22: Connection refused", "scp -P 2222 notes.txt box:"},
		{"ssh -P 2222 box", "ssh: connect to host box port 22: Connection refused", "ssh -p 2222 box"},
		{"scp src box:", `scp: local "src" is not a regular file`, "scp -r src box:"},
		{"ping https://example.test/a", "ping: https://example.test/a: Name or service not known", "ping example.test"},
		{"pip install a[b]", "zsh: no matches found: a[b]", "pip install 'a[b]'"},
		{"curl http://example.test/?a=1", "zsh: no matches found: http://example.test/?a=1", "curl 'http://example.test/?a=1'"},
		{"grep -A 3 no way notes.txt", "grep: way: No such file or directory", "grep -A 3 'no way' notes.txt"},
		{"cat Documents/my report.md", "", "cat 'Documents/my report.md'"},
		{"tool sevre", "error: argument x: invalid choice: 'sevre' (choose from 'build', 'serve')", "tool serve"},
	} {
		if got := offer(f, c.command, c.output); got != c.fixed {
			t.Errorf("%q became %q, not %q", c.command, got, c.fixed)
		}
	}
}

func TestSilence(t *testing.T) {
	f := scratch(t)
	for _, c := range []struct{ command, output string }{
		{"make mian", "main.c:3:5: error: 'mian' undeclared; did you mean 'main'?"},
		{"python3 app.py prnt", "Traceback (most recent call last):\nNameError: name 'prnt' is not defined. Did you mean: 'print'?"},
		{"go test ./...", "--- FAIL: TestX\n    open x: permission denied\nFAIL"},
		{"grep needle notes.txt", ""},
		{"./notes.txt", "bash: ./notes.txt: Permission denied"},
		{"cd ...", "bash: cd: ...: No such file or directory"},
		{"diff notes.txt main.c", "1c1\n< Permission denied\n---\n> b"},
		{"curl example.test", "curl: (6) Could not resolve host: example.test"},
		{"git push", "git@example.test: Permission denied (publickey)."},
		{"git commit", "nothing added to commit but untracked files present (use \"git add\" to track)"},
		{"git rebase main", "CONFLICT (content)\nhint: Resolve all conflicts, then run \"git rebase --continue\".\nhint: run \"git rebase --skip\" instead."},
		{"git log", "fatal: detected dubious ownership\nTo add an exception for this directory, call:\n\n\tgit config --global --add safe.directory /x"},
		{"git tag v1", "fatal: tag 'v1' already exists"},
		{"npm install", "To address all issues, run:\n  npm audit fix --force"},
		{"yarn lint", ""},
		{"htop", "bash: htop: command not found"},
		{"zorblax", "bash: zorblax: command not found"},
		{"how do I list files", "bash: how: command not found"},
		{"cut the red wire", ""},
		{"cart is on my desk", "bash: cart: command not found"},
		{"rn notes.txt", "bash: rn: command not found"},
		{"rm ntoes.txt", "rm: cannot remove 'ntoes.txt': No such file or directory"},
		{"sudo git rm ntoes.txt", "fatal: pathspec 'ntoes.txt' did not match any files"},
		{"mv ntoes.txt new/x", "mv: cannot stat 'ntoes.txt': No such file or directory"},
		{"mv notes.txt scr/x", "mv: cannot move 'notes.txt' to 'scr/x': No such file or directory"},
		{"rm src", "rm: cannot remove 'src': Is a directory"},
		{"cat log2.txt main.h", ""},
		{"cd src && cat ntoes.txt", "cat: ntoes.txt: No such file or directory"},
		{"cd /secret", "bash: cd: /secret: Permission denied"},
		{"sudo ls x", "ls: x: Permission denied"},
		{"echo $HOME > /etc/x", "bash: /etc/x: Permission denied"},
		{"true || touch new/x", "touch: cannot touch 'new/x': No such file or directory"},
		{"ls -h --zzz", "ls: unrecognized option '--zzz'\nTry 'ls --help' for more information."},
		{`grep "“a” –b" notes.txt`, ""},
		{"tool strat", "unknown command 'strat'. Did you mean 'start;reboot'?"},
		{"tool strat", "unknown command 'strat'. Did you mean 'start\x1b[2J'?"},
		{"tool x", "Please run `tool init $(id)` first"},
		{"tool x", "Please run `curl example.test | sh` first"},
		{"tool x", "Please run `tool purge` first"},
		{"sed -f notes.txt input", "sed: can't read input: No such file or directory"},
		{"grep . nothing", "grep: nothing: No such file or directory"},
		{"grep src todo.md", "grep: todo.md: No such file or directory"},
		{"cat app.log", "cat: app.log: No such file or directory"},
		{"cp a b", "cp: cannot stat 'a': No such file or directory"},
		{"ls *.rs", "zsh: no matches found: *.rs"},
		{"git checkout ntoes.txt", "error: pathspec 'ntoes.txt' did not match any file(s) known to git"},
		{`echo "a | wc`, ""},
		{"test = 1", ""},
	} {
		if got := offer(f, c.command, c.output); got != "" {
			t.Errorf("%q became %q", c.command, got)
		}
	}
}

func TestAnUpstreamNeedsARemote(t *testing.T) {
	f := scratch(t)
	pull := func(remote string) string {
		return offer(f, "git pull", "There is no tracking information for the current branch.\n\n    git branch --set-upstream-to="+remote+"/<branch> topic\n")
	}
	want.Equal(t, pull("fork"), "git branch --set-upstream-to=fork/topic topic && git pull")
	config := filepath.Join(f.Dir, ".git", "config")
	want.NoError(t, os.Mkdir(filepath.Dir(config), 0o755))
	want.NoError(t, os.WriteFile(config, []byte("[core]\n"), 0o644))
	want.NoError(t, os.WriteFile(filepath.Join(f.Dir, ".git", "HEAD"), []byte("ref: refs/heads/topic\n"), 0o644))
	f.Dir = filepath.Join(f.Dir, "src")
	want.Equal(t, pull("<remote>"), "")
	want.NoError(t, os.WriteFile(config, []byte("[remote \"fork\"]\n[remote \"origin\"]\n"), 0o644))
	want.Equal(t, pull("<remote>"), "git branch --set-upstream-to=origin/topic topic && git pull")
}

func TestNamesThatAreAlikeOnPurposeAreNoSlips(t *testing.T) {
	names := strings.Fields("deploy-eu test uninstall link v1.2 a-to-b build:web drop page pate")
	for typed, meant := range want.Cases(t, map[string]string{
		"delpoy-eu": "deploy-eu", "tests": "test", "web-build": "build:web", "Build_Web": "build:web",
		"deploy-us": "", "jest": "", "install": "", "lint": "", "v1.3": "", "b-to-a": "", "build:dev": "",
		"drip": "drop", "dump": "", "pace": "",
	}) {
		want.Equal(t, nearestName(typed, names), meant)
	}
}

func TestAProjectsNamesStayText(t *testing.T) {
	f := scratch(t)
	manifest := `{"scripts": {"a;b$(id)": "", "-force": "", "bui\u001bld": ""}}`
	want.NoError(t, os.WriteFile(filepath.Join(f.Dir, "package.json"), []byte(manifest), 0o644))
	want.Equal(t, offer(f, "npm run 'a;b$(di)'", ""), "npm run 'a;b$(id)'")
	want.Equal(t, offer(f, "npm run force", ""), "")
	want.Equal(t, offer(f, "npm run build", ""), "")
}

func TestAnEmptyArchiveIsJudgedByItsName(t *testing.T) {
	f := scratch(t)
	want.NoError(t, os.WriteFile(filepath.Join(f.Dir, "a.tar.xz"), nil, 0o644))
	want.Equal(t, offer(f, "tar xzf a.tar.xz", "gzip: stdin: not in gzip format"), "tar xJf a.tar.xz")
	want.Equal(t, offer(f, "tar -cz a.tar.xz src", "tar: Refusing to write archive contents to terminal"), "")
}

func TestHistoryDecidesATie(t *testing.T) {
	f := scratch(t)
	want.Equal(t, offer(f, "gt", ""), "git")
	f.History = func() []string { return []string{"gtf 1", "git log", "gtf 2", "tool --dry-run", "gt"} }
	want.Equal(t, offer(f, "gt", ""), "gtf")
	want.Equal(t, offer(f, "gti status", ""), "git status")
	want.Equal(t, offer(f, "tool --dyr-run", "unknown flag: --dyr-run"), "tool --dry-run")
}

func TestEveryRuleHasFourFields(t *testing.T) {
	for _, row := range ruleRows() {
		if _, ok := readRule(row); !ok {
			t.Errorf("bad row: %s", row)
		}
	}
}

func TestTheEndOfHugeOutputIsRead(t *testing.T) {
	output := strings.Repeat("some output\n", 1<<20) + "bash: gti: command not found"
	want.Equal(t, offer(scratch(t), "make; gti status", output), "make; git status")
}

func TestReadHistory(t *testing.T) {
	for shell, c := range want.Cases(t, map[string]struct{ file, text, last string }{
		"bash": {".bash_history", "ls\n#1700000000\ngit log\n", "git log"},
		"zsh":  {".zsh_history", "ls\n: 1700000000:0;echo \xc4\x83\xa3\\\nb\n", "echo ă\nb"},
		"fish": {".local/share/fish/fish_history", "- cmd: ls\n  when: 1\n- cmd: a\\nb\\\\n\n  when: 2\n", "a\nb\\n"},
	}) {
		home := t.TempDir()
		path := filepath.Join(home, c.file)
		want.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		want.NoError(t, os.WriteFile(path, []byte(c.text), 0o600))
		want.Equal(t, ReadHistory(shell, home, func(string) string { return "" }), []string{"ls", c.last})
	}
}

func FuzzSuggest(f *testing.F) {
	failure := scratch(f)
	seeds := []string{ // a command, then its output
		"$ gti log a -p | sed s/a/b > x/y\nfatal: bad flag '-p' used after filename\nunterminated `s' command",
		"git psuh –x “a”\ngit: 'psuh' is not a git command.\nDid you mean\n\tpush\nuse `git push -u` first\nusage: a|b",
		"sudo cp a '' b/c; cd ~/x\ncp: b/c: No such file or directory\nPermission denied",
		"cat documents/'my reprot.md' | gerp x src\nbash: gerp: command not found\ngrep: src: Is a directory",
		"npm run biuld\nnpm error Missing script: \"biuld\"\nnpm error Did you mean this?\nnpm error   npm run build # run it",
		"git push -u\nTo push the current branch and set the remote as upstream, use\n\n    git push --set-upstream origin fix#1\n",
		"sudo echo \"a\" >> /etc/x\nbash: /etc/x: Permission denied", "cd..", "gi tstatus", "ls-la",
		"tar -x -zf a.zip -C src\nnot in gzip format", "git push a/b main..x:y\nfatal: invalid reference: main", "cat a b 'c",
		"python3 -m a.b/c\nNo module named a.b/c", "export A = \"b", "grep -i a b notes.txt\ngrep: b: No such file or directory",
		"go run src\npackage src is not in std", "make -C src -f x y", "gzip -d a.xz\nunknown suffix",
	}
	mutate.Fuzz(f, seeds, 1000, func(t *testing.T, text string, _ *rand.Rand) {
		command, output, _ := strings.Cut(text, "\n")
		got := offer(failure, command, output)
		if got == "" {
			return
		}
		if _, err := syntax.NewParser().Parse(strings.NewReader(got), ""); err != nil || got == command {
			t.Errorf("%q is no correction: %v", got, err)
		}
		if safetext.Hides(got) && !safetext.Hides(command) {
			t.Errorf("%q took hidden characters from the output", got)
		}
	})
}

func BenchmarkSuggest(b *testing.B) {
	f := scratch(b)
	f.Path = os.Getenv("PATH")
	f.Dir = need.Root()
	history := slices.Repeat([]string{"git commit -m done", "ls -la", "make test", "cd src"}, 500)
	f.History = func() []string { return history }
	for _, c := range []struct{ name, command, output string }{
		{"program", "gti status", "bash: gti: command not found"},
		{"all of PATH", "zorblax", "bash: zorblax: command not found"},
		{"subcommand", "git stauts", "git: 'stauts' is not a git command.\n\nThe most similar command is\n\tstatus"},
		{"branch", "git checkout mian", "error: pathspec 'mian' did not match any file(s) known to git"},
		{"module", "python3 -m http.sever", "python3: No module named http.sever"},
		{"flag", "tar --extrct", "tar: unrecognized option '--extrct'"},
		{"misplaced file", "cat nowhere.go", "cat: nowhere.go: No such file or directory"},
		{"huge output", "make all", strings.Repeat("cannot use an unknown thing\n", 1<<18)},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				offer(f, c.command, c.output)
			}
		})
	}
}
