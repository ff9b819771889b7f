//go:build linux

package e2e

import (
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestPreview(t *testing.T) {
	need.Namespaces(t)
	m := offline(t)
	before := m.sh("ls -lRA --time-style=full-iso")
	const command = `rm -r build/deep; sed -i s/one/uno/ a.txt; touch "$(printf 'new\033[2J\nx')"`

	got := m.run("preview", "--diff", command)
	want.Equal(t, got.status, 0)
	want.Contains(t, got.stdout, "modified  a.txt", "deleted   build/deep/c.o", `created   new\x1b[2J\nx`, "1 created, 1 modified, 2 deleted", "-one\n+uno\n")
	want.Lacks(t, got.stdout, "\x1b")
	want.Contains(t, m.run("preview", "--json", command).stdout, `{"conclusive":true,"reason":"","changes":[{"path":"a.txt","change":"modified"},`)
	want.Equal(t, m.run("preview", "ls"), result{stdout: "  │ a.txt\n  │ build\npreview: no changes to files\n"})

	failed := m.run("preview", "touch x; ls missing")
	want.Equal(t, failed.status, 1)
	want.Contains(t, failed.stdout, "created  x", "│ ls: ", "inconclusive: the command failed with status 2")
	want.Contains(t, m.run("preview", "--json", "pkill -0 nothing-of-this-name; true").stdout, `"conclusive":false`, `"changes":[]`)

	for command, reason := range want.Cases(t, map[string]string{"rm -i a.txt": "asks a question", "xargs -r rm": "reads standard input"}) {
		want.Contains(t, m.run("preview", command).stdout, "inconclusive", reason)
	}

	want.Equal(t, m.sh("ls -lRA --time-style=full-iso"), before)
	want.Equal(t, m.stored(), "")
}

func TestAPreviewShowsARenameAtAnySize(t *testing.T) {
	need.Namespaces(t)
	m := newMachine(t)
	m.configure("[preview]\ndisk_mb = 1")
	m.sh("mkdir -p work/films; yes | head -c 5000000 | tee work/disk.img > work/films/a")
	m.env = append(m.env, "TMPDIR="+m.home)
	m.dir += "/work"
	want.Equal(t, m.run("preview", "mv disk.img ..; mv films old").status, 0)
	want.Contains(t, m.run("preview", "mv disk.img b.img; mv films old").stdout,
		"renamed  disk.img → b.img  4.8 MB\n", "renamed  films/ → old/\n", "preview: 2 renamed")
	want.Contains(t, m.run("preview", "--json", "mv disk.img b.img").stdout, `[{"path":"b.img","change":"renamed","from":"disk.img"}]`)
}

func TestAPreviewOnATerminalPutsSourcesFirstAndSumsUpLitter(t *testing.T) {
	need.Namespaces(t)
	m := newMachine(t)
	const build = "seq 30; mkdir -p dist __pycache__; seq 40 | split -l 1 - dist/; touch __pycache__/a z.py"
	brief := m.start("preview", build).
		expect("20 earlier lines", "│ 21", "│ 30", "z.py", "__pycache__/a", "dist/", "40 files", "44 created").exits(0)
	want.Lacks(t, brief, "dist/aa")
	want.Contains(t, m.run("preview", build).stdout, "│ 1\n", "dist/aa")
}

func TestPreviewAtThePrompt(t *testing.T) {
	need.Namespaces(t)
	m := newMachine(t, offers("cat private >> a.txt"))
	m.sh("echo one > a.txt; echo unseen > private")
	s := m.do().answer(runIt, "p").expect("modified", "a.txt", "none of it was kept").answer("with diffs?", "y")
	s.expect("+unseen").answer(runIt, "n").exits(3)
	want.Equal(t, m.read("a.txt"), "one\n")
	want.Lacks(t, m.stored(), "unseen")
}
