package checkpoint

import (
	"os/exec"
	"path/filepath"
	"testing"

	"nacre/internal/gate/change"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestAttributesAndACLsComeBack(t *testing.T) {
	need.Program(t, "setfacl")
	need.Program(t, "setfattr")
	const listing = "getfacl -Rn . | sort; getfattr -Rd . | sort"
	const setup = `mkdir -m 700 d; echo 1 | tee a d/b d/c; setfattr -n user.note -v 0x780079 a d d/c
		setfacl -m u:1234:rwx d d/b; setfacl -d -m g:55:rx d; chmod 400 a`
	for _, command := range []string{
		"rm -rf a d",
		"rm d/c", // which must not inherit the folder's default
		"setfacl -Rb d",
		"setfacl -m u:77:r d/c .",
		"setfattr -x user.note d d/c; setfattr -n user.other -v 1 d/b",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			s := newScratch(t, "")
			if exec.Command("setfacl", "-m", "u:1:r", s.root).Run() != nil {
				t.Skip("this file system has no ACLs")
			}
			s.bash(setup)
			before := s.bash(listing)
			s.roundTrip(s.watch(), command)
			want.Equal(t, s.bash(listing), before)
		})
	}
}

func TestASparseFileStaysSparse(t *testing.T) {
	const setup = "truncate -s 300M empty; truncate -s 50G disk; echo data | dd of=disk bs=1M seek=999 conv=notrunc status=none"
	const listing = "stat -c '%n %s %b %Y' empty disk; dd if=disk bs=1M skip=999 count=1 status=none | cksum"
	for _, command := range []string{"rm empty disk", ": > empty; echo x | dd of=disk bs=1M seek=999 conv=notrunc status=none", "touch -d 2001-01-01 disk"} {
		t.Run(command, func(t *testing.T) {
			s := newScratch(t, setup)
			before := s.bash(listing)
			want.Equal(t, s.run(s.watch(), command).Gaps, nil)
			s.undo("")
			want.Equal(t, s.bash(listing), before)
			want.Equal(t, s.bash("du -sm ../store | cut -f1"), "1\n")
		})
	}
}

// onExFAT puts the tree on a disk that ignores case.
func (s *scratch) onExFAT() {
	need.Superuser(s)
	need.Program(s, "mkfs.exfat")
	need.Program(s, "mount.exfat-fuse")
	image := filepath.Join(s.root, "image")
	need.Command(s, "sh", "-ec", `truncate -s 16M "$1"; mkfs.exfat "$1"; mount -t exfat-fuse -o loop "$1" "$2"`, "sh", image, s.dir)
	s.Cleanup(func() { want.NoError(s, exec.Command("umount", s.dir).Run()) })
}

func TestOnADiskThatIgnoresCaseANameComesBackAsItWasSpelt(t *testing.T) {
	t.Parallel()
	s := newScratch(t, "")
	s.onExFAT()
	s.bash("mkdir Docs; echo 1 > IMG.JPG; echo 2 > Docs/Notes")
	const listing = "find . | sort; cat IMG.JPG Docs/Notes"
	before := s.bash(listing)
	for command, names := range want.Cases(t, map[string][]string{
		"mv IMG.JPG t; mv t img.jpg":   {"IMG.JPG", "img.jpg"},
		"mv Docs t; mv t docs":         {"Docs", "docs"},
		"rm IMG.JPG; echo 3 > Img.Jpg": {"IMG.JPG", "Img.Jpg"},
		"rm img.jpg":                   {"img.jpg"},
	}) {
		var named Scope
		for _, name := range names {
			named.Targets = append(named.Targets, change.Target{Path: s.in(name), Tree: true})
		}
		for _, scope := range want.Each(t, []Scope{named, s.watch()}) {
			t.Log(command, scope.Watch)
			// FUSE remembers names for a second, which confuses the shell too.
			s.run(scope, "sleep 1.1; "+command+"; sleep 1.1")
			s.undo("")
			want.Equal(t, s.bash(listing), before)
		}
	}
}
