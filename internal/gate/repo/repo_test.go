//go:build unix

package repo

import (
	"crypto/sha1"
	"fmt"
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

// scratch is a folder to run git in.
type scratch struct {
	testing.TB
	dir string
}

func newScratch(t testing.TB, script string) scratch {
	need.Program(t, "git")
	dir, err := filepath.EvalSymlinks(t.TempDir())
	want.NoError(t, err)
	s := scratch{t, dir}
	s.sh(script)
	return s
}

func (s scratch) sh(script string) string {
	s.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = s.dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com",
	}
	output, err := command.CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

const (
	files = `mkdir -p a/deep/folder; for f in a/deep/folder/one a/deep/folder/two a.b a0 'é x'; do echo "$f" > "$f"; done
		ln -s a link; git add .; git commit -qm one`
	resolvedConflict = `git switch -qc other; echo 1 > a0; git commit -qam 1; git switch -q main; echo 2 > a0; git commit -qam 2
		git merge -q other > /dev/null || true; echo 3 > a0; git add a0`
)

func TestTheIndexIsReadAsGitReadsIt(t *testing.T) {
	for name, script := range map[string]string{
		"version 2":           "git init -qb main; " + files,
		"version 3":           "git init -qb main; " + files + "; touch new; git add -N new",
		"version 4":           "git init -qb main; " + files + "; git update-index --index-version 4",
		"SHA-256":             "git init -qb main --object-format=sha256; " + files,
		"a resolved conflict": "git init -qb main; " + files + "; " + resolvedConflict,
	} {
		t.Run(name, func(t *testing.T) {
			s := newScratch(t, script)
			found, _ := At(s.dir)
			index, err := found.ReadIndex()
			want.NoError(t, err)
			var listed strings.Builder
			for _, entry := range index.Entries {
				fmt.Fprintf(&listed, "%o %s 0\t%s\x00", entry.mode, entry.ID, entry.Name)
			}
			want.Equal(t, listed.String(), s.sh("git ls-files -sz"))
			want.Equal(t, len(index.Under("a/").Entries), 2)

			var objects []string
			for _, id := range index.objects() {
				objects = append(objects, id.String())
			}
			for _, id := range strings.Fields(s.sh("git rev-list --objects --indexed-objects --no-object-names")) {
				want.Equal(t, slices.Contains(objects, id), true)
			}
		})
	}
}

func TestTheStateIsTheSameHoweverGitStoresIt(t *testing.T) {
	s := newScratch(t, "git init -qb main; "+files+"; git tag -am v v1; git branch fix/x; git worktree add -q --detach tree")
	common := s.dir + "/.git"
	before := ReadState(common, nil)
	want.Equal(t, before.Commit("HEAD")+"\n", s.sh("git rev-parse HEAD"))
	s.sh("touch a0; git status; git update-index --index-version 4; git gc -q")
	want.Equal(t, ReadState(common, nil), before)

	s.sh("git branch -qD fix/x; git -C tree rm -q a0; git switch -qc new")
	after := ReadState(common, nil)
	var told []string
	for _, name := range before.Differing(after) {
		told = append(told, ChangeOf(name, before, after).String())
	}
	id := before.Commit("HEAD")[:7]
	want.Equal(t, told, []string{"fix/x: deleted, was " + id, "new: new, at " + id, "HEAD: main → new", "index of the work tree tree: changed"})
}

func TestTheRepositorysOwnSettingsRunNothing(t *testing.T) {
	s := newScratch(t, "git init -qb main; "+files+`; printf '#!/bin/sh\ntouch %s/ran' "$PWD" > spy; chmod +x spy
		for key in core.fsmonitor core.pager diff.external uploadpack.packObjectsHook; do git config $key "$PWD/spy"; done`)
	common := s.dir + "/.git"
	state := ReadState(common, nil)
	objects, err := OpenObjects(common, t.TempDir()+"/scratch", sha1.Size)
	want.NoError(t, err)
	defer objects.Close()
	want.NoError(t, objects.Check(t.Context(), Need{Tips: state.Tips(sha1.Size)}))
	want.Error(t, objects.Check(t.Context(), Need{Tips: []ID{ID(strings.Repeat("x", sha1.Size))}}), "no longer has the object 7878787")
	want.Lacks(t, s.sh("ls"), "ran")
}

func TestAProjectIsTheEnclosingWorkTreeButNeverTheHomeFolder(t *testing.T) {
	s := newScratch(t, "git init -q; mkdir -p notes/old code/deep; cd code; git init -q; git commit -q --allow-empty -m 1; git worktree add -q ../tree")
	for dir, project := range want.Cases(t, map[string]string{"code/deep": "code", "code": "code", "tree": "tree", "notes/old": "notes/old"}) {
		want.Equal(t, Project(change.Places{Dir: s.dir + "/" + dir, Home: s.dir}), s.dir+"/"+project)
	}
	tree, _ := At(s.dir + "/tree")
	want.Equal(t, tree, Repository{s.dir + "/tree", s.dir + "/code/.git/worktrees/tree", s.dir + "/code/.git"})
	want.Equal(t, tree.WorkTrees(), []string{s.dir + "/tree"})
}

func TestRefsInTablesAreReadAsGitReadsThem(t *testing.T) {
	newGit := need.GitWithTables(t)
	for _, hash := range []string{"sha1", "sha256"} {
		t.Run(hash, func(t *testing.T) {
			s := newScratch(t, newGit+"git init -qb main --ref-format=reftable --object-format="+hash+"; "+files+`
				seq -f 'create refs/heads/branch-%g HEAD' 500 | git update-ref --stdin
				git tag -am v v1; git branch -qD branch-7; git reset -q HEAD; git worktree add -q tree`)
			expected := State{"HEAD": "ref: refs/heads/main", "worktrees/tree/HEAD": "ref: refs/heads/tree"}
			for line := range strings.Lines(s.sh(newGit + "git for-each-ref --format='%(refname) %(objectname)'")) {
				name, id, _ := strings.Cut(strings.TrimSpace(line), " ")
				expected[name] = id
			}
			want.Equal(t, expected.Differing(ReadState(s.dir+"/.git", nil)), []string{"index", "worktrees/tree/index"})
		})
	}
}

func FuzzFiles(f *testing.F) {
	entry := strings.Repeat("\x00", 24) + "\x00\x00\x81\xa4" + strings.Repeat("\x01", 32)
	id := strings.Repeat("s", sha1.Size)
	mutate.Fuzz(f, []string{
		"DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + entry + "\x00\x01a\x00TREE\x00\x00\x00\x06\x00-1 0\n" + id,
		"DIRC\x00\x00\x00\x04\x00\x00\x00\x01" + entry + "\x00\x01\x00a\x00REUC\x00\x00\x00\x08a\x000\x000\x000\x00" + id,
		"REFT\x01\x00\x10\x00" + strings.Repeat("\x00", 16) + "r\x00\x00\x3c\x00\x21HEAD\x00" + id + "\x00\x00\x1c\x00\x01",
		"# pack-refs with: peeled \n" + ID(id).String() + " refs/tags/v1\n^" + ID(id).String() + "\n",
	}, 2000, func(t *testing.T, data string, _ *rand.Rand) {
		for _, value := range parseTable(data, sha1.Size) {
			want.Equal(t, value == "" || len(value) == 2*sha1.Size || strings.HasPrefix(value, symbolic), true)
		}
		for _, name := range []string{"index", PackedRefs} {
			want.Equal(t, len(Dropped(name, []byte(data), []byte(data), sha1.Size)), 0)
		}
		repacked := Repack([]byte(data), State{"refs/heads/new": "1"})
		want.Equal(t, repacked == nil || parsePacked(repacked)["refs/heads/new"] == "1", true)
	})
}
