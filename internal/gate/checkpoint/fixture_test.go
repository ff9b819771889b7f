//go:build unix

package checkpoint

import (
	"os"
	"strings"
	"testing"
	"time"

	"nacre/internal/gate/change"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// The stores in testdata must never be made again: they stand for those that users have.

// openFixture makes a store from testdata the scratch's own.
func (s *scratch) openFixture(name string) []Record {
	s.Lifetime = 200 * 365 * 24 * time.Hour
	want.NoError(s, os.CopyFS(s.Folder, os.DirFS("testdata/"+name)))
	return s.list()
}

// moveHere rewrites the list of a record that was made in the folder from, as if it had been made in the
// scratch's tree by this user. The header stays in its version.
func (s *scratch) moveHere(id, from string) differences {
	h, err := s.readHeader(id)
	want.NoError(s, err)
	all, err := readList(s.Store, h, (*codec).difference)
	want.NoError(s, err)
	here, err := look(s.dir)
	want.NoError(s, err)
	for _, d := range all {
		d.path = strings.Replace(d.path, from, s.dir, 1)
		d.movedTo = strings.Replace(d.movedTo, from, s.dir, 1)
		for _, n := range []*node{d.before, d.after} {
			if n != nothing {
				n.owner = here.owner
			}
		}
	}
	want.NoError(s, os.WriteFile(s.blobPath(h.List), encode(all, (*codec).difference), privateFile))
	return all
}

// version1 was made in /project by these, with a second checkpoint whose process was then killed.
const (
	fixtureSetup   = `mkdir d; echo old > a; echo moved > d/m; echo odd > $'\xff\n'; ln -s a l; chmod 640 a`
	fixtureCommand = `echo new > a; mv d e; rm l $'\xff\n'; echo made > made`
)

func TestAVersion1StoreStillOpens(t *testing.T) {
	s := newScratch(t, fixtureSetup+";"+fixtureCommand)
	records := s.openFixture("version1")
	want.Equal(t, len(records), 2)
	killed, record := records[0], records[1]
	want.Equal(t, killed.Late, true)
	want.Equal(t, record, Record{
		ID: record.ID, Time: record.Time, Until: record.Time.Add(s.Lifetime), Command: fixtureCommand, Dir: "/project",
		Status: 3, Counts: change.Counts{Created: 1, Modified: 1, Deleted: 2, Renamed: 1},
	})

	h, err := s.readHeader(killed.ID)
	want.NoError(t, err)
	nodes, err := readList(s.Store, h, (*codec).node)
	want.NoError(t, err)
	want.Equal(t, h.scope().Watch, []string{"/project"})
	want.Equal(t, nodes[len(nodes)-1].path, "/project/e/m")
	s.removeRecord(killed.ID)

	s.moveHere(record.ID, "/project")
	s.bash("chmod 755 e; chmod 644 made") // whatever the umask
	s.undo(record.ID)
	want.Equal(t, s.bash(`cat l d/m $'\xff\n'; find . -perm 640 -o -name e -o -name made`), "old\nmoved\nodd\n./a\n")
	want.Equal(t, s.bash("cat ../store/version"), "2\n")
}

// version1-git has two records from /mnt/project: the last commit here, and `rm linked`, which was kept
// by a hard link.
const fixtureRepository = `export GIT_AUTHOR_DATE=2001-01-01T00:00:00Z GIT_COMMITTER_DATE=2001-01-01T00:00:00Z
	git init -qb main --template=; echo 1 > a; git add a; git commit -qm one; echo 2 > a; git add a; git commit -qm two
	find .git -exec touch -t 200101010101 {} +`

func TestAVersion1RecordOfACommitRemovesNoObjectAndMindsLaterWork(t *testing.T) {
	need.Program(t, "git")
	s := newScratch(t, fixtureRepository)
	commit := s.openFixture("version1-git")[1]
	want.Equal(t, len(s.moveHere(commit.ID, "/mnt/project").beneath(s.in(".git/objects"))), 4)
	want.Lacks(t, s.describe(s.plan(commit.ID).Steps), "objects", "later work")

	s.bash("git branch later; touch -t 210001010101 .git/refs/heads/later")
	want.Contains(t, s.describe(s.apply(commit.ID, nil).Left), "there is later work in it (later has changed)")
	s.apply(commit.ID, force)
	want.Equal(t, s.bash("git fsck --no-dangling 2>&1; git log --format=%s main; git log -1 --format=%s later"), "one\ntwo\n")
}

func TestAVersion1LinkComesBack(t *testing.T) {
	s := newScratch(t, "")
	removal := s.openFixture("version1-git")[0]
	kept := s.moveHere(removal.ID, "/mnt/project").at(s.in("linked")).before
	want.Equal(t, kept.storage, linked)
	want.NoError(t, setTime(s.blobPath(kept.blob), kept.mtime)) // which a checkout does not keep
	want.Equal(t, s.undo(removal.ID).Inexact, nil)
	want.Equal(t, s.bash("cat linked"), "kept\n")
}
