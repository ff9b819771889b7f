package files

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// tree makes a folder of files, each given as its name and then its content.
func tree(t testing.TB, namesAndContents ...string) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	want.NoError(t, err)
	for pair := range slices.Chunk(namesAndContents, 2) {
		path := filepath.Join(root, pair[0])
		want.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		want.NoError(t, os.WriteFile(path, []byte(pair[1]), 0o600))
	}
	return root
}

func TestIgnoringAgreesWithGit(t *testing.T) {
	git := need.Program(t, "git")
	content := []string{
		".gitignore", "\ufeff*.log\r\n!keep.log\n/top\nbuild/\ndoc/*.html\n**/gen/**\n!**/gen/kept\na/**/z\n\\#hash\n# comment\n" +
			"spaced \nends\\ \n[Tt]mp?\n*.[!ch]x\nv[[:digit:]]\n\\!bang\n[\n{x,y}\n+(p)\nun**ed\n*~\n",
		"sub/.gitignore", "!*.log\n/only\n*\n!*/\n!*.go\n!.gitignore\n!b.log\n",
		"home/.gitconfig", "[core]\n\texcludesFile = ~/mine\n", "home/mine", "*.mine\n",
	}
	all := strings.Split("a.log,.b.log,keep.log,x/keep.log,top,x/top,build/o,x/build/o,y/build,doc/a.html,doc/d/a.html,x/doc/a.html,"+
		"gen/a,gen/kept,x/gen/d/a,y/gen,a/z,a/b/c/z,a/zz,#hash,# comment,spaced,ends ,ends,Tmp1,tmp,f.ax,f.cx,v1,vx,!bang,{x,+(p),p,"+
		"unused,un/ed,é~,sub/a.go,sub/d/a.go,sub/a.txt,sub/b.log,sub/build/a.go,a.mine,excluded", ",")
	for _, name := range all {
		content = append(content, name, "text")
	}
	root := tree(t, content...)
	t.Setenv("HOME", filepath.Join(root, "home"))
	t.Setenv("XDG_CONFIG_HOME", "")
	want.NoError(t, exec.Command(git, "init", "-q", root).Run())
	want.NoError(t, os.WriteFile(filepath.Join(root, ".git/info/exclude"), []byte("excluded\n"), 0o600))

	var ignorer Ignorer
	for _, folder := range want.Each(t, []string{"", "x", "sub"}) {
		listed, err := exec.Command(git, "-C", filepath.Join(root, folder), "ls-files", "-oz", "--exclude-standard").Output()
		want.NoError(t, err)
		kept := strings.Split(strings.TrimSuffix(string(listed), "\x00"), "\x00")
		want.Equal(t, slices.Sorted(Walk(t.Context(), filepath.Join(root, folder), nil)), kept)
		for _, name := range all {
			if folder == "" && ignorer.Ignores(filepath.Join(root, name)) == slices.Contains(kept, name) {
				t.Errorf("git disagrees about %s", name)
			}
		}
	}
}

func TestWhatAWalkSkips(t *testing.T) {
	root := tree(t, ".gitignore", "out\n", "out/a", "x", ".env", "A=1", "a.go", "package a", "empty", "", "latin", "M\xfcller;12\n",
		"wide", "\xff\xfeh\x00i\x00", "a.out", "\x7fELF\x02\x01\x01\x00\x00\x00", "deploy", privateKey, "credentials/a.go", "package a")
	want.NoError(t, os.Symlink("/", filepath.Join(root, "link")))
	skipped := map[string]Reason{}
	note := func(path string, why Reason) { skipped[path] = why }
	entries := TextFiles(t.Context(), root, slices.Collect(Walk(t.Context(), root, note)), note)
	want.Equal(t, entries, []Entry{{".gitignore", 4}, {"a.go", 9}, {"credentials/a.go", 9}, {"empty", 0}, {"latin", 10}, {"wide", 6}})
	want.Equal(t, skipped, map[string]Reason{"out/": Ignored, ".env": Sensitive, "a.out": Binary, "deploy": Sensitive, "link": Irregular})
}

func TestAListingOpensFoldersFromTheTop(t *testing.T) {
	names := []string{"README.md", "cmd/main.go", "cmd/flags.go"}
	for i := range 500 {
		names = append(names, "data/"+strings.Repeat("x", i%9+1)+".json")
	}
	want.Equal(t, Listing(names, 100), "README.md\ncmd/: main.go, flags.go\ndata/ (500 files)\n")
	crowded := Listing(names[3:], 100)
	want.Contains(t, crowded, "data/: x.json, xx.json", " more files\n")
	want.Equal(t, tokensOf(crowded) < 120, true)
}
