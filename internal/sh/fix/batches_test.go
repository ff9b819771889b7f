//go:build unix

package fix

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"nacre/internal/gate/repo"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

var record = flag.Bool("record", false, "run each batch's commands and keep their output; use it under unshare -n")

// recorded is a real program's failure, from a batch in testdata. Its lines there are:
//
//	@ SETUP                  makes the folder for the cases below it, with the functions of projects.sh
//	$ COMMAND => FIX OR FIX  the model-labelled fixes, or no arrow if nothing should be offered
//	? STATUS
//	| OUTPUT
type recorded struct {
	setup, command, output string
	fixes                  []string
	status                 int
}

// scratchMark stands in recorded output for the folder that holds the project and the home folder.
const scratchMark = "/scratch"

func readBatch(t *testing.T, path string) (cases []*recorded) {
	text, err := os.ReadFile(path)
	want.NoError(t, err)
	var setup string
	var last *recorded
	for line := range strings.Lines(string(text)) {
		switch rest := strings.TrimSuffix(line[2:], "\n"); line[0] {
		case '@':
			setup = rest
		case '$':
			command, fixes, isFixable := strings.Cut(rest, " => ")
			last = &recorded{setup: setup, command: command}
			if isFixable {
				last.fixes = strings.Split(fixes, " OR ")
			}
			cases = append(cases, last)
		case '?':
			last.status, err = strconv.Atoi(rest)
			want.NoError(t, err)
		case '|':
			last.output += rest + "\n"
		}
	}
	return cases
}

// makeProject runs setup in a new folder, and returns that and the environment for its commands.
func makeProject(t *testing.T, setup string) (dir string, env []string) {
	testdata, err := filepath.Abs("testdata")
	want.NoError(t, err)
	home := t.TempDir()
	dir = filepath.Join(home, "project")
	want.NoError(t, os.Mkdir(dir, 0o755))
	env = append(os.Environ(), "HOME="+home, "LC_ALL=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1", "ARCHIVES="+testdata+"/archives",
		"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.test", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.test")
	// No command may reach the user's own tmux or Docker.
	env = append(env, "TMUX=", "TMUX_TMPDIR="+home, "DOCKER_HOST=unix://"+home+"/docker.sock")
	command := exec.Command(need.Program(t, "bash"), "-ec", `. "$0"; `+setup, filepath.Join(testdata, "projects.sh"))
	command.Dir = dir
	command.Env = env
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", setup, err, output)
	}
	return dir, env
}

// recordBatch runs each command in a folder of its own, and writes the batch again with what they printed.
func recordBatch(t *testing.T, path string) {
	var text strings.Builder
	var setup string
	for _, c := range readBatch(t, path) {
		dir, env := makeProject(t, c.setup)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		command := exec.CommandContext(ctx, "bash", "-c", c.command)
		command.Dir = dir
		command.Env = env
		output, err := command.CombinedOutput()
		cancel()
		if err == nil {
			t.Logf("%s did not fail, and is left out", c.command)
			continue
		}
		if c.setup != setup {
			setup = c.setup
			fmt.Fprintf(&text, "@ %s\n", setup)
		}
		label := strings.TrimSuffix(c.command+" => "+strings.Join(c.fixes, " OR "), " => ")
		fmt.Fprintf(&text, "$ %s\n? %d\n", label, command.ProcessState.ExitCode())
		for line := range strings.Lines(strings.ReplaceAll(string(output), filepath.Dir(dir), scratchMark)) {
			fmt.Fprintf(&text, "| %s\n", strings.TrimSuffix(line, "\n"))
		}
	}
	want.NoError(t, os.WriteFile(path, []byte(text.String()), 0o644))
}

// meaning returns the words of a line without their quotes, so that two ways to quote one word are equal.
func meaning(line string) string {
	calls, _ := parse(line)
	var words []string
	for _, c := range calls {
		for _, w := range slices.Concat(c.words(), c.reads, c.writes) {
			words = append(words, fmt.Sprintf("%q:%t", w.text, w.plain))
		}
	}
	return cmp.Or(strings.Join(words, " "), line)
}

// score replays a batch in its folders. The status is withheld where the failure was piped to nacre fix.
func score(t *testing.T, cases []*recorded, folders map[string]string, piped bool) (right, fixable, wrong int) {
	for _, c := range cases {
		dir := folders[c.setup]
		failure := Failure{
			Command: c.command, Output: strings.ReplaceAll(c.output, scratchMark, filepath.Dir(dir)), Status: c.status,
			Shell: "bash", Dir: dir, Home: filepath.Dir(dir), Path: os.Getenv("PATH"), Git: repo.Names,
		}
		if piped {
			failure.Status = -1
		}
		found, offered := Suggest(failure)
		isSame := func(fix string) bool { return meaning(fix) == meaning(found.Command) }
		switch {
		case slices.ContainsFunc(c.fixes, isSame):
			right++
		case offered:
			wrong++
			t.Logf("wrong: %s became %s, not %q", c.command, found.Command, c.fixes)
		case len(c.fixes) > 0:
			t.Logf("silent: %s, not %s", c.command, c.fixes[0])
		}
		fixable += min(len(c.fixes), 1)
	}
	t.Logf("%d right of %d that have a fix, and %d wrong of all %d", right, fixable, wrong, len(cases))
	return right, fixable, wrong
}

func TestRecordedFailures(t *testing.T) {
	need.Program(t, "git")
	// These are just short of today's scores, which vary a little with the programs on the PATH.
	floors := map[string]int{
		"batch1": 156, "batch2": 132, "batch3": 112, "batch4": 86, "batch5": 67, "batch6": 59, "batch7": 144, "batch8": 108,
	}
	for name, leastRight := range floors {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join("testdata", name+".txt")
			if *record {
				recordBatch(t, path)
			}
			cases := readBatch(t, path)
			folders := map[string]string{}
			for _, c := range cases {
				if folders[c.setup] == "" {
					folders[c.setup], _ = makeProject(t, c.setup)
				}
			}
			for _, piped := range []bool{false, true} {
				if right, _, wrong := score(t, cases, folders, piped); right < leastRight || wrong > 0 {
					t.Errorf("want at least %d right, and none wrong", leastRight)
				}
			}
		})
	}
}

// The commands of these cases, and their setup, are only ever text: their folders are made from the listed files.
func TestSharedCases(t *testing.T) {
	data, err := os.ReadFile(need.Shared(t, filepath.Join("cases", "fixes.jsonl")))
	want.NoError(t, err)
	for _, line := range want.Each(t, slices.Collect(strings.Lines(string(data)))) {
		var c struct {
			Command, Output, Setup string
			Expected               []string
			Files                  map[string]string
		}
		want.NoError(t, json.Unmarshal([]byte(line), &c))
		tree := fstest.MapFS{}
		for name, text := range c.Files {
			if folder, isFolder := strings.CutSuffix(name, "/"); isFolder {
				tree[folder] = &fstest.MapFile{Mode: fs.ModeDir}
			} else {
				tree[name] = &fstest.MapFile{Data: []byte(text)}
			}
		}
		f := Failure{Status: -1, Shell: "bash", Dir: t.TempDir(), Path: os.Getenv("PATH")}
		want.NoError(t, os.CopyFS(f.Dir, tree))
		if _, branch, found := strings.Cut(c.Setup, "git branch "); found {
			f.Git = func(string) (refs, remotes []string) { return []string{"HEAD", "refs/heads/" + branch}, nil }
		}
		if got := offer(f, c.Command, c.Output); !slices.Contains(c.Expected, got) {
			t.Errorf("%q became %q, not %q", c.Command, got, c.Expected)
		}
	}
}
