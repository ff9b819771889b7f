package fix

import (
	"os"
	"os/exec"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// Each command fails harmlessly in a scratch folder. No correction is run.
func TestRealMessages(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			program, f := need.Program(t, shell), scratch(t)
			f.Shell, f.Path = shell, os.Getenv("PATH")
			want.NoError(t, exec.Command(need.Program(t, "git"), "init", "-q", f.Dir).Run())
			for _, c := range []struct{ command, fixed string }{
				{"gti status", "git status"},
				{"cd..", "cd .."},
				{"cd documents", "cd Documents"},
				{"./run.sh x", "chmod +x run.sh && ./run.sh x"},
				{"echo a > new/f", "mkdir -p new && echo a > new/f"},
				{"cat ntoes.txt", "cat notes.txt"},
				{"cat src", "ls src"},
				{"mkdir a/b", "mkdir -p a/b"},
				{"touch a/b", "mkdir -p a && touch a/b"},
				{"cp notes.txt new/x", "mkdir -p new && cp notes.txt new/x"},
				{"cp src copy", "cp -a src copy"},
				{"ls --colro", "ls --color"},
				{"ls --color=alwys", "ls --color=always"},
				{"git stauts -s", "git status -s"},
				{"git commit --amned", "git commit --amend"},
				{"git commit -amend", "git commit --amend"},
				{"git stash lsit", "git stash list"},
				{"git remote ad", "git remote add"},
				{"git add ntoes.txt", "git add notes.txt"},
				{"git push", ""},
				{"git commit", ""},
				{"grep x notes.txt", ""},
				{"cat nothing-like-it", ""},
				{"./src", ""},
			} {
				run := exec.Command(program, "-c", c.command)
				run.Dir, run.Env = f.Dir, []string{"PATH=" + f.Path, "HOME=" + t.TempDir(), "LC_ALL=C"}
				output, _ := run.CombinedOutput()
				f.Status = run.ProcessState.ExitCode()
				if got := offer(f, c.command, string(output)); got != c.fixed {
					t.Errorf("%q became %q, not %q, after\n%s", c.command, got, c.fixed, output)
				}
			}
		})
	}
}
