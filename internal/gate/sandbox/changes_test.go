//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestChanges(t *testing.T) {
	const tree = "mkdir -p d/e; echo a >f; echo b >d/g; echo c >d/e/h; ln -s f l; touch -d 2020-01-01 f d d/e d/g d/e/h"
	const allOfD = "deleted d/; deleted d/e/; deleted d/e/h; deleted d/g"
	for _, c := range []struct{ name, setUp, source, changes string }{
		{"reading", "", "ls -lR; cat f; id", ""},
		{"each kind", "", "echo x >>f; rm d/g; mkdir -p n/m; touch n/m/o", "deleted d/g; modified f; created n/; created n/m/; created n/m/o"},
		{"same size and time", "", "echo b >f; touch -d 2020-01-01 f", "modified f"},
		{"opened but unchanged", "", ": >>f", ""},
		{"scratch files", "", "touch d/t; mkdir u; rm -r d/t u; ls d", ""},
		{"deleted tree", "", "rm -r d", allOfD},
		{"opaque folder", "", "rm -r d; mkdir -p d/e; touch d/e/i", "modified d/ (made anew); modified d/e/ (made anew); deleted d/e/h; created d/e/i; deleted d/g"},
		{"file to folder", "", "rm f; mkdir f; touch f/x", "modified f/ (file → folder); created f/x"},
		{"folder to link", "", "rm -r d/e; ln -s .. d/e", "modified d/e (folder → link to ..); deleted d/e/h"},
		{"link to folder", "ln -s d k", "rm k; mkdir k; echo b >k/g", "modified k/ (link to d → folder); created k/g"},
		{"modes", "", "chmod 755 f; chmod 700 d .", "modified ./ (mode 755 → 700); modified d/ (mode 755 → 700); modified f (mode 644 → 755)"},
		{"times", "", "touch f d", "modified d/ (time only); modified f (time only)"},
		{"links", "", "ln -sfn d l; ln -s nowhere m", "modified l (link to f → link to d); created m (link to nowhere)"},
		{"new hard link", "", "ln f h", "created h (hard link)"},
		{"old hard link", "ln f h", "echo x >>f", "modified f (hard link: all 2 of its names may change)"},
		{"special files", "", `mkfifo p; printf 'a\0b' >b`, "created b (binary); created p (FIFO)"},
		{"attributes", "", `"$SELF" probe attribute f`, "modified f (extended attributes)"},
		{"unreadable", "", "mkdir n; echo x >n/o; chmod 0 n/o n f", "modified f (mode 644 → 000); created n/; created n/o"},
		{"sparse", "", "truncate -s 1T big", "created big (too large for a diff)"},
		{"old sparse", "truncate -s 100G big; touch -d 2020-01-01 big", "touch big", "modified big (time only)"},
		{"odd names", "", `touch "$(printf 'a\377\n,:')"`, "created a\xff\n,:"},
		{"child that finishes", "", "touch late &", "created late"},
	} {
		t.Run(c.name, func(t *testing.T) { newScene(t, tree+"\n"+c.setUp).forecasts(c.source, c.changes) })
	}
}

func TestGitMovesAFolder(t *testing.T) {
	need.Program(t, "git")
	s := newScene(t, "git init -q; mkdir d; echo a >d/f; git add d")
	s.forecasts("git mv d n", "modified .git/index (binary); renamed d → n/")
}

func TestRenames(t *testing.T) {
	const tree = "mkdir -p d/e; echo a >f; echo b >d/g; echo c >d/e/h; ln -s f l; touch -d 2020-01-01 f d d/e d/g d/e/h"
	for _, c := range []struct{ name, setUp, source, changes string }{
		{"file", "", "mv f n", "renamed f → n"},
		{"link", "", "mv l n", "renamed l → n"},
		{"folder", "", "mv d n", "renamed d → n/"},
		{"by absolute path", "", `"$SELF" probe rename "$WORK/d/,n"`, "renamed d → n/"},
		{"twice", "", "mv d m; mkdir k; mv m k/n", "created k/; renamed d → k/n/"},
		{"and back", "", "mv d n; mv f m; mv n d; mv m f", ""},
		{"refused", "touch n", "mv -n f n 2>/dev/null; true", ""},
		{"over a file", "", "mv f d/g", "deleted d/g; renamed f → d/g"},
		{"over a tree", "mkdir n", "rm -r d; mv n d", "deleted d/; renamed n → d/; deleted d/e/; deleted d/e/h; deleted d/g"},
		{"swapped", "echo x >n", "mv f t; mv n f; mv t n", "renamed n → f; renamed f → n"},
		{"exchanged", "mkdir n; touch n/o", `"$SELF" probe exchange n,d/e`, "renamed n → d/e/; renamed d/e → n/"},
		{"then deleted", "", "mv d n; rm -r n", "deleted d/; deleted d/e/; deleted d/e/h; deleted d/g"},
		{"then edited", "", "mv f n; echo x >>n", "renamed f → n (and modified)"},
		{"then overwritten", "", "mv f n; echo a >n; touch -d 2020-01-01 n", "renamed f → n"},
		{"edited first", "", "echo x >>d/g; mv d n", "renamed d → n/; modified n/g"},
		{"then changed inside", "", "mv d n; rm n/g; chmod 600 n/e/h; touch n/o", "deleted d/g; renamed d → n/; modified n/e/h (mode 644 → 600); created n/o"},
		{"out of a renamed folder", "", "mv d n; mv n/g g; rm -r n", "deleted d/; deleted d/e/; deleted d/e/h; renamed d/g → g"},
		{"into a folder that is renamed", "mkdir m", "mv d m/; mv m n", "renamed m → n/; renamed d → n/d/"},
		{"then read", "", "mv d n; mv f m; ln -s n/e k; test $(cat m n/g k/h | tr -d '\n') = abc; rm k", "renamed f → m; renamed d → n/"},
		{"then run", `printf '#!/bin/sh\ntouch ran' >x; chmod +x x`, "mv x y; ./y", "created ran; renamed x → y"},
		{"then linked", "", "mv f m; ln m n", "renamed f → m; created n (hard link)"},
		{"with attributes", `"$SELF" probe attribute f`, "mv f n; cat n", "renamed f → n"},
		{"a backup", "", "sed -i.bak s/a/x/ f", "modified f; renamed f → f.bak"},
		{"a folder made again", "", "mv d n; mkdir d; touch d/g", "modified d/ (made anew); created d/g; renamed d → n/"},
		{"a new file", "", "echo x >t; mv t n", "created n"},
	} {
		for _, hollows := range []bool{false, true} {
			t.Run(fmt.Sprint(c.name, " hollows=", hollows), func(t *testing.T) {
				s := newScene(t, tree+"\n"+c.setUp)
				s.hollows = hollows
				s.forecasts(c.source, c.changes)
			})
		}
	}
}

func TestARenameNeedsNoRoom(t *testing.T) {
	s := newScene(t, "mkdir d; yes | head -c 9000000 | tee big >d/big; echo a >d/small; cd d; seq 500 | split -l 1 -a 3")
	s.Limits.Disk = 1 << 20
	want.Equal(t, s.forecasts("mv big n", "renamed big → n").Changes[0].Size, int64(9000000))
	want.Equal(t, s.forecasts("echo once; mv d n; cat n/small; stat -c %s n/big", "renamed d → n/").Output, "once\na\n9000000\n")
	s.forecasts("mv big n; : >n", "renamed big → n (and modified, too large for a diff)")
}

func TestSourcesComeBeforeLitter(t *testing.T) {
	s := newScene(t, "mkdir src; echo old >src/z.c")
	report := s.try("mkdir build; for i in $(seq 10 50); do printf '%060000d\n' 0 >build/$i; done; touch a.o; echo new >src/z.c")
	want.Contains(t, s.summary(report), "modified src/z.c; created a.o; created build/; created build/10;")
	want.Contains(t, report.Changes[0].Diff, "+new")
	want.Equal(t, []string{report.Changes[0].Litter, report.Changes[3].Litter}, []string{"", s.path("build")})

	s.really("mkdir -p target/p")
	s.Dir, s.Writable = s.path("target/p"), []string{s.dir}
	want.Equal(t, s.forecasts("touch a", "created target/p/a").Changes[0].Litter, "")
}

func TestDiffsAreBounded(t *testing.T) {
	s := newScene(t, "echo old >f; echo gone >g")
	report := s.forecasts("echo newer >f; rm g; seq 50000 >h", "modified f; deleted g; created h")
	want.Equal(t, report.Changes[0].Diff, "--- f\n+++ f\n@@ -1 +1 @@\n-old\n+newer\n")
	want.Equal(t, []int64{report.Changes[0].Size, report.Changes[1].Size}, []int64{6, 5})
	want.Contains(t, report.Changes[1].Diff, "+++ /dev/null", "-gone")
	want.Contains(t, report.Changes[2].Diff, "+1\n", "\n[the rest of this diff is left out]\n")

	var total int
	report = s.try("for i in $(seq 10 50); do printf '%060000d\n' 0 >n$i; done")
	for _, c := range report.Changes {
		total += len(c.Diff)
	}
	want.Equal(t, total < maxDiffs+100, true)
	want.Contains(t, s.summary(report), "created n50 (no diff, as there are too many)")
}

func TestWritableFolders(t *testing.T) {
	s := newScene(t, "mkdir d ../out/a; ln -s ../out link")
	s.Writable = []string{s.path("d"), s.path("link"), s.outside + "/a/not/yet", s.dir, "/proc", ""}
	s.forecasts("touch d/f link/a/g", "created ../out/a/g; created d/f")

	s.Writable = []string{s.path("..")}
	s.forecasts(`"$SELF" probe rename d,../out/d`, "renamed d → ../out/d/")
}

func TestAFolderWithAnAwkwardName(t *testing.T) {
	s, name := newScene(t, ""), "a,b:c\\d e\n\"f=\xff"
	s.Dir = s.path(name)
	want.NoError(t, os.Mkdir(s.Dir, 0o755))
	s.forecasts("touch x", "created "+name+"/x")
}

func TestWorkingInABigFolder(t *testing.T) {
	s := newScene(t, "echo a >f")
	for _, s.Dir = range want.Each(t, []string{"/", os.TempDir()}) {
		s.Writable = []string{s.dir}
		report := s.forecasts(`pwd -P; rm "$WORK/f"; ls /proc/self/fd /dev/null >/dev/null; test -w . && echo writable; :`, "deleted f")
		real, err := s.command(`cd "` + s.Dir + `"; pwd -P; test -w . && echo writable; :`).Output()
		want.NoError(t, err)
		want.Equal(t, report.Output, string(real))
	}
}

// mount mounts a tmpfs, in a test that has a mount namespace of its own.
func (s *scene) mount(path string, flags uintptr) {
	want.NoError(s.t, unix.Mount("tmpfs", path, "tmpfs", flags, "mode=755"))
	s.t.Cleanup(func() { want.NoError(s.t, unix.Unmount(path, unix.MNT_DETACH)) })
}

func TestMountsBeneathTheFolder(t *testing.T) {
	if rerunInNamespace(t) {
		return
	}
	s := newScene(t, "mkdir -p 'a/m n' plain ro; echo a >f; echo b >a/g; echo c >plain/h; ln -s f l; truncate -s 2M big")
	s.mount(s.path("a/m n"), 0)
	s.mount(s.path("ro"), unix.MS_RDONLY)
	s.really("echo d >'a/m n/i'")
	want.Equal(t, s.forecasts("cat l a/g plain/h a/*/i; wc -c <big", "").Output, "a\nb\nc\nd\n2097152\n")
	s.forecasts("echo x >>f; touch new; rm l a/g plain/h a/*/i", "deleted a/g; deleted a/m n/i; modified f; deleted l (link to f); created new; deleted plain/h")
	s.doubts("echo x >>big", "read-only")
	s.doubts("touch ro/x", "read-only")
	s.doubts("rm -r plain", "mount point")
}

func TestRootActsOnWhatOthersOwn(t *testing.T) {
	need.Superuser(t)
	s := newScene(t, "mkdir -m 700 d; echo a >d/f; touch g; chown -R 1234:1234 d")
	s.forecasts("echo b >>d/f; chown 5:6 g", "modified d/f; modified g (owner 0:0 → 5:6)")
}

func TestAnotherUsersFileInAStickyFolderIsNotSaidToGo(t *testing.T) {
	need.Superuser(t)
	s := newScene(t, `chmod 755 .. ../..; cp "$SELF" ../test; chmod 755 ../test; chmod 1777 .; touch theirs mine; chown 1234:1234 mine`)
	for source, isDoubted := range want.Cases(t, map[string]bool{"rm -f theirs": true, "touch n; mv -f n theirs": true, "rm mine": false}) {
		command := s.command(`exec "$OUT/../test" probe preview '` + source + `'`)
		command.SysProcAttr = &unix.SysProcAttr{Credential: &syscall.Credential{Uid: 1234, Gid: 1234}}
		output, err := command.Output()
		want.NoError(t, err)
		want.Equal(t, strings.Contains(string(output), "another user's"), isDoubted)
	}
}

func TestAnOrdinaryUserAmongWhatOthersOwn(t *testing.T) {
	need.Superuser(t)
	s := newScene(t, `chmod 755 .. ../..; cp "$SELF" ../test; chmod 755 ../test; mkdir -m 777 open; touch open/theirs; chmod 666 open/theirs`)
	for _, c := range want.Each(t, []struct{ dir, source, output string }{
		{".", "touch new", "Permission denied"},
		{"open", "touch new && rm theirs && echo done", "done"},
		{"open", "echo x >>theirs", "Value too large"},
	}) {
		command := s.command(`exec "$OUT/../test" probe preview '` + c.source + `'`)
		command.Dir, command.SysProcAttr = s.path(c.dir), &unix.SysProcAttr{Credential: &syscall.Credential{Uid: need.Nobody, Gid: need.Nobody}}
		output, err := command.Output()
		want.NoError(t, err)
		want.Contains(t, string(output), c.output)
	}
}
