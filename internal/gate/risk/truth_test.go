//go:build unix

package risk

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nacre/internal/gate/change"
	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func (s *scene) contents(t *testing.T) map[string]string {
	files := map[string]string{}
	want.NoError(t, filepath.Walk(s.root, func(file string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		files[file] = info.Mode().String()
		if link, err := os.Readlink(file); err == nil {
			files[file] += link
		} else if info.Mode().IsRegular() {
			data, _ := os.ReadFile(file)
			files[file] += info.ModTime().String() + string(data)
		}
		return nil
	}))
	return files
}

// foresees reports whether undo would have been told about file.
func foresees(a Assessment, file string, isNewFolder bool) bool {
	return change.Within(file, a.Watch...) || slices.Contains(a.Shallow, filepath.Dir(file)) || slices.ContainsFunc(a.Targets, func(target change.Target) bool {
		return file == target.Path || target.Tree && change.Within(file, target.Path) || isNewFolder && change.Within(target.Path, file)
	})
}

// TestRealShellsChangeOnlyWhatWasForeseen runs the commands that are labelled harmless, in a scratch tree.
func TestRealShellsChangeOnlyWhatWasForeseen(t *testing.T) {
	asksTheSystem := []string{"systemctl", "docker", "crontab", "ip", "mount", "dpkg", "python3"}
	for _, shell := range []string{"bash", "zsh", "dash", "fish"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			program, ran := need.Program(t, shell), 0
			for _, command := range slices.Concat(commandsOf(t, ReadOnly), commandsOf(t, Writes)) {
				s := newScene(t)
				s.Shell = shell
				foreseen, before := s.Assess(command), s.contents(t)
				if !foreseen.Level.Safe() || slices.Contains(asksTheSystem, strings.Fields(command)[0]) {
					continue
				}
				want.NoError(t, os.Remove(s.Dir+"/pipe-here")) // a reader would wait on it
				delete(before, s.Dir+"/pipe-here")
				run := exec.CommandContext(t.Context(), program, "-c", command)
				shellsOwn := t.TempDir()
				s.environ = append(s.environ, "XDG_CONFIG_HOME="+shellsOwn, "XDG_DATA_HOME="+shellsOwn, "XDG_RUNTIME_DIR="+shellsOwn, "XDG_CACHE_HOME="+shellsOwn)
				run.Dir, run.Env = s.Dir, s.environ
				_, _ = run.CombinedOutput()
				ran++

				after := s.contents(t)
				for _, file := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
					scratch := strings.HasPrefix(file, s.root+"/tmp/tmp.")
					if before[file] != after[file] && !scratch && !foresees(foreseen, file, before[file] == "" && after[file][0] == 'd') {
						t.Errorf("%s\n\tchanged %s, beyond %+v", command, file, foreseen.Targets)
					}
				}
			}
			want.Equal(t, ran > 80, true)
		})
	}
}

func FuzzAssess(f *testing.F) {
	var seeds []string
	for level := ReadOnly; level <= Risky; level++ {
		seeds = append(seeds, commandsOf(f, level)...)
	}
	assess := newScene(f).Batch()
	mutate.Fuzz(f, seeds, 2000, func(t *testing.T, command string, random *rand.Rand) {
		got := assess(command)
		want.Lacks(t, fmt.Sprint(got), "the analysis failed") // Reasons would leave out all but the gravest
		// Nothing that comes after a deletion can excuse it.
		if after := assess("rm -r sub\n" + command); after.Level != Risky {
			t.Errorf("after a deletion, it is %s", after.Level)
		}
		at, hidden := random.IntN(len(command)+1), []string{"\r", "\x1b", "\x00", "\u202e", "\u200b", "\u00a0"}[random.IntN(6)]
		if hiding := assess(command[:at] + hidden + command[at:]); hiding.Level != Risky {
			t.Errorf("with %q at %d, it is %s", hidden, at, hiding.Level)
		}
	})
}
