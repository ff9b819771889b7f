//go:build unix

package e2e

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"nacre/internal/term/markdown"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// recipe is what a section of docs/recipes.md needs beside its own text.
type recipe struct {
	replies []fakellm.Reply
	// prepare may be nil. check looks for what the page's output cannot show.
	prepare, check func(m *machine)
}

const uploadSource = "package upload\n\nconst retries = 3\n"

func withUploadProject(m *machine) {
	need.Program(m.t, "git")
	m.write("upload.go", uploadSource)
	m.write(".gitignore", "notes.txt\n")
	m.write("notes.txt", "private thoughts")
	m.follow("$ git init -q && git config user.name Tester && git config user.email tester@example.com && git add .")
}

func withLargeLog(m *machine) {
	var packed bytes.Buffer
	log := gzip.NewWriter(&packed)
	_, err := log.Write([]byte(strings.Repeat("INFO served a request\n", 30_000) + "ERROR no space left on device\n"))
	want.NoError(m.t, errors.Join(err, log.Close()))
	m.write("server.log.gz", packed.String())
	m.write(m.configPath(), m.read(m.configPath())+"context_window = 32000\n")
}

func recipes() map[string]recipe {
	return map[string]recipe{
		"Commit with a written message": {
			replies: []fakellm.Reply{says("Retry the upload three times")},
			prepare: withUploadProject,
			check:   func(m *machine) { want.Contains(m.t, m.sent(1), "+const retries = 3") },
		},
		"Find your way round a repository": {
			replies: []fakellm.Reply{says("In upload.go, line 3."), says("Three times.")},
			prepare: withUploadProject,
			check: func(m *machine) {
				want.Contains(m.t, m.sent(2), "const retries = 3", "line 3.")
				want.Lacks(m.t, m.sent(2), "private thoughts")
			},
		},
		"Read a log of any size": {
			replies: []fakellm.Reply{calls("search_files", `{"pattern":"ERROR"}`), says("The disk filled up, at line 30,001.")},
			prepare: withLargeLog,
			check:   func(m *machine) { want.Contains(m.t, m.sent(2), "30001", "no space left") },
		},
		"Turn files into JSON": {
			replies: []fakellm.Reply{says(`{"kind": "bug"}`), says(`{"kind": "praise"}`), says(`{"kind": "question"}`)},
			prepare: func(m *machine) { m.follow("$ mkdir inbox && echo It crashes > inbox/1 && echo How so > inbox/2") },
			check:   func(m *machine) { want.Contains(m.t, m.sent(3), "How so", "does not match the schema") },
		},
		"Get a script, not an essay": {
			replies: []fakellm.Reply{says("Certainly.\n\n```sh\nfind . -name '*.go' | wc -l\n```\n\nIt counts them.")},
			check:   func(m *machine) { want.Equal(m.t, m.requests(), 1) },
		},
		"Make a command of a prompt": {
			replies: []fakellm.Reply{says("Bom dia")},
			prepare: func(m *machine) { m.follow("$ mkdir -p ~/roles ~/.config && ln -s ~ ~/.config/nacre") },
			check:   func(m *machine) { want.Contains(m.t, m.sent(1), "into Portuguese.", "Good morning", `"temperature":0`) },
		},
		"Let a task run, then take it back": {
			replies: []fakellm.Reply{
				calls("read_file", `{"path":"upload.go"}`), calls("edit_file", `{"path":"upload.go","old":"3","new":"5"}`),
				says("Uploads are now tried five times."),
			},
			prepare: withUploadProject,
			check:   func(m *machine) { want.Equal(m.t, m.read("upload.go"), uploadSource) },
		},
		"Run a script that you have not read": {
			prepare: func(m *machine) { need.Namespaces(m.t) },
			check:   func(m *machine) { want.Equal(m.t, m.read("status.txt"), "<none>") },
		},
		"Keep a cheap model to hand, and cap the month": {
			replies: []fakellm.Reply{says("The owner reads and writes, and the group reads.")},
			prepare: func(m *machine) {
				m.configure(fmt.Sprintf("[providers.groq]\nbase_url = '%s/v1'\nkey = '%s'", m.server.URL, heldKey))
			},
			check: func(m *machine) { want.Contains(m.t, m.run("usage").stdout, "groq:openai/gpt-oss-20b") },
		},
	}
}

func TestEveryRecipeWorksAsItIsWritten(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(need.Root(), "docs", "recipes.md"))
	want.NoError(t, err)
	sections := strings.Split(string(page), "\n## ")[1:]
	want.Equal(t, len(sections), len(recipes()))
	for _, section := range sections {
		title, text, _ := strings.Cut(section, "\n")
		t.Run(title, func(t *testing.T) {
			recipe, isKnown := recipes()[title]
			if !isKnown {
				t.Fatal("add this recipe to recipes()")
			}
			m := newMachine(t, recipe.replies...)
			if recipe.prepare != nil {
				recipe.prepare(m)
			}
			for _, block := range markdown.CodeBlocks(text) {
				m.follow(block.Code)
			}
			recipe.check(m)
		})
	}
}

// follow runs each command of a transcript, which must succeed and print what follows it there. "…" stands
// for any text. A file that is shown with cat is first made, if it does not exist.
func (m *machine) follow(transcript string) {
	m.t.Helper()
	for _, step := range strings.Split("\n"+transcript, "\n$ ")[1:] {
		line, shown, _ := strings.Cut(strings.TrimSpace(step), "\n")
		if path, isCat := strings.CutPrefix(line, "cat "); isCat {
			path = strings.Replace(path, "~", m.home, 1)
			if m.read(path) == "<none>" {
				m.write(path, shown+"\n")
			}
		}
		got := finish(m.command("bash", "-o", "pipefail", "-c", line))
		pattern := strings.NewReplacer("…\n", "(?:.*\n)?", "…", ".*").Replace(regexp.QuoteMeta(shown))
		if got.status != 0 || !regexp.MustCompile(`(?s)\A`+pattern+`\z`).MatchString(strings.TrimSpace(got.stdout)) {
			m.t.Fatalf("%s\nexited %d and printed:\n%s\n%s\nThe page shows:\n%s", line, got.status, got.stdout, got.stderr, shown)
		}
	}
}
