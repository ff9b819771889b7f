//go:build unix

package risk

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"nacre/internal/gate/change"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// target returns what command is foreseen to do to name, which is in the working folder.
func (s *scene) target(t *testing.T, command, name string) change.Target {
	t.Helper()
	targets := s.Foresee(command).Targets
	at := slices.IndexFunc(targets, func(target change.Target) bool { return target.Path == s.Dir+"/"+name })
	if at < 0 {
		t.Fatalf("%s is not among %+v", name, targets)
	}
	return targets[at]
}

// expectEach checks that holds is true of the assessment of each of yes, and of none of no.
func (s *scene) expectEach(t *testing.T, holds func(Assessment) bool, yes, no []string) {
	for _, command := range slices.Concat(yes, no) {
		t.Run(command, func(t *testing.T) { want.Equal(t, holds(s.Foresee(command)), slices.Contains(yes, command)) })
	}
}

// newRepository returns a scene whose working folder is a git repository, with a linked work tree at ../trees/topic.
func newRepository(t *testing.T) *scene {
	need.Program(t, "git")
	s := newScene(t)
	build := exec.Command("sh", "-ec", `rm -r .git; git init -q; git add a.txt
		git -c user.name=test -c user.email=test@example.com commit -qm first; git worktree add -q ../trees/topic`)
	build.Dir = s.Dir
	build.Env = []string{"HOME=" + s.root + "/home", "PATH=" + os.Getenv("PATH")}
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return s
}

func TestFate(t *testing.T) {
	s := newScene(t)
	for command, fate := range map[string]change.Fate{
		"echo x > a.txt":                change.Written,
		"chmod 600 a.txt":               change.Written,
		"sed -i s/a/b/ a.txt":           change.Written,
		"mv b.txt a.txt":                change.Written,
		"mv a.txt new":                  change.MovedAway,
		"gzip a.txt":                    change.Removed,
		"echo x >> a.txt; mv a.txt new": change.MovedAway,
		"rm a.txt":                      change.Removed,
		"find . -name a.txt -delete":    change.Removed,
		"rm a.txt; touch a.txt":         change.Removed,
		"mv a.txt new || rm a.txt":      change.Removed,
		"zip -m all a.txt":              change.Removed,
	} {
		t.Run(command, func(t *testing.T) { want.Equal(t, s.target(t, command, "a.txt").Fate, fate) })
	}
}

// Undo keeps an unlinked file by giving it a second name, which saves nothing if the file is then opened.
func TestOnlyWhatIsNeverOpenedIsUnlinked(t *testing.T) {
	s := newScene(t)
	for _, c := range []struct {
		name     string
		unlinked bool
		commands []string
	}{
		{"sub", true, []string{
			"rm -r sub", "mv sub new", "rm -r sub && mkdir sub", "rm -r sub; make", "echo >> a.txt; rm -r sub",
		}},
		{"sub", false, []string{
			"echo >> sub/c.txt; rm -r sub", "make; rm -r sub", "mv sub new; echo >> new/c.txt", "mv sub new; make",
			"chmod 600 sub/c.txt; rm -r sub", "srm -r sub", "tar cf x.tar --remove-files sub",
			"shred sub/c.txt; rm -r sub", "trash sub/c.txt; rm -r sub", "srm sub/c.txt; rm -r sub",
			"shred -u sub/c.txt; mv sub new", "mv sub new; srm new/c.txt",
		}},
		{"a.txt", true, []string{
			"rm a.txt", "unlink a.txt", "/bin/rm a.txt", "nice rm a.txt", "echo a.txt | xargs rm",
			"find . -name a.txt -delete", "find . -name a.txt -exec rm {} +", "rm a.txt; ls | gzip",
		}},
		{"a.txt", false, []string{
			"gzip a.txt", "gzip b.txt; rm a.txt", "xz b.txt; mv a.txt new", "compress b.txt; rm a.txt",
			"stat a.txt; rm a.txt", "rm a.txt; stat b.txt", "find . -name a.txt -links 1 -delete",
			"find . -name a.txt -exec srm {} +", "trash a.txt", "srm a.txt", "shred -u a.txt",
			"rm a.txt; srm a.txt", "srm a.txt; rm a.txt", "rm a.txt $UNSET",
		}},
	} {
		for _, command := range c.commands {
			t.Run(command, func(t *testing.T) { want.Equal(t, s.target(t, command, c.name).Unlinked, c.unlinked) })
		}
	}
}

func TestOnlyRenames(t *testing.T) {
	newScene(t).expectEach(t, func(a Assessment) bool { return a.OnlyRenames }, []string{
		"mv a.txt new", "mv sub new", "mv a.txt b.txt other", "mv a.txt x; mv b.txt y",
		`for f in *.txt; do mv "$f" "$f.old"; done`,
	}, []string{
		"ls", "rm a.txt", "cp a.txt new", "gzip a.txt", "mv a.txt b.txt", "mv a.txt x; mv b.txt x", "mv -n a.txt new",
		"mv a.txt new; touch c", "mv a.txt new; make", "mv a.txt $UNSET", "test -s b.txt && mv a.txt new",
		"mv a.txt x; mv b.txt x; mv x y",
	})
}

func TestUnbounded(t *testing.T) {
	newScene(t).expectEach(t, func(a Assessment) bool { return a.Unbounded }, []string{
		`rm "$UNSET"`, `rm -r "$(cat a.txt)"`, "cat a.txt | xargs rm", `cd "$UNSET" && rm a.txt`,
	}, []string{
		"rm a.txt", "rm *.txt", `rm "sub/$UNSET"`, "find . -name '*.log' -delete", `touch "$UNSET"`, "make clean",
	})
}

func TestGitsObjectsAreSparedOnlyByTameCommands(t *testing.T) {
	s := newRepository(t)
	spares := func(a Assessment) bool { return slices.Contains(a.Spared, s.Dir+"/.git/objects") }
	s.expectEach(t, spares, []string{
		"git commit -m x", "git reset --hard", "git stash drop", "git add . && git commit -m x", "git -C sub add .",
		"cd ../trees/topic && git add .",
	}, []string{
		"git status", "git gc", "git prune", "git repack -ad", "git reflog expire --all", "git frobnicate",
		"git add . && git gc", "git gc && git add .", "git add .; frobnicate", "frobnicate; git add .",
		"git rebase -x 'git gc' main", "git rebase -x frobnicate main", "git -c core.editor=frobnicate commit",
		"git add .; rm -r .git/objects",
	})
}

func TestTheWholeRepositoryIsWatched(t *testing.T) {
	s := newRepository(t)
	project, topic := s.Dir, s.root+"/home/trees/topic"
	s.Dir = project + "/sub"
	want.Equal(t, s.Foresee("git reset --hard").Watch, []string{s.Dir, project})
	s.Dir = topic
	want.Equal(t, s.Foresee("git reset --hard").Watch, []string{topic, project + "/.git"})
}

func TestGitsTargets(t *testing.T) {
	s := newRepository(t)
	removed := []change.Target{{Path: "~/trees/topic", Tree: true, Fate: change.Removed}}
	movedTo := func(place string) []change.Target {
		return []change.Target{{Path: "~/trees/topic", Tree: true, Fate: change.MovedAway}, {Path: place, Tree: true}}
	}
	global := []change.Target{{Path: "~/.gitconfig"}, {Path: "~/.config/git/config"}}
	for command, targets := range map[string][]change.Target{
		"git worktree remove ../trees/topic":       removed,
		"git worktree remove --force topic":        removed,
		"git worktree remove trees/topic":          removed,
		"git -C sub worktree remove topic":         removed,
		"git worktree move topic ../moved":         movedTo("~/moved"),
		"git worktree move topic ../away":          movedTo("~/away/topic"),
		"git worktree list":                        nil,
		"git config --global user.name x":          global,
		"git config set --global user.name x":      global,
		"git config --global --unset user.name":    global,
		"git config --global --add safe.x y":       global,
		"git config --global --remove-section a.b": global,
		"git config --global --edit":               global,
		"git config --global user.name":            nil,
		"git config --global --list":               nil,
		"git config --global --get-regexp a b":     nil,
		"git config --system user.name x":          {{Path: "/etc/gitconfig"}},
	} {
		t.Run(command, func(t *testing.T) {
			got := s.Foresee(command).Targets
			for i := range got {
				got[i].Path = strings.Replace(got[i].Path, s.root+"/home", "~", 1)
			}
			want.Equal(t, got, targets)
		})
	}
}

func TestJudgesAtWorkTogetherShareNoText(t *testing.T) {
	s := newScene(t)
	var judges sync.WaitGroup
	for _, letter := range []string{"a", "b", "c", "d"} {
		judge, name := s.Judge, strings.Repeat(letter, 200)
		command := strings.Repeat(fmt.Sprintf(`touch $'%s' "$(printf %[1]s)"; `, name), 20)
		judges.Go(func() {
			for range 20 {
				var paths []string
				for _, target := range judge.Foresee(command).Targets {
					paths = append(paths, target.Path)
				}
				want.Equal(t, slices.Compact(paths), []string{s.Dir + "/" + name})
			}
		})
	}
	judges.Wait()
}
