//go:build unix

package checkpoint

import (
	"os"
	"strings"
	"testing"
	"time"

	"nacre/internal/gate/change"
	"nacre/internal/testkit/want"
)

// The store in testdata/version1 must never be made again: it stands for those that users have. It was
// made in /project by these, with a second checkpoint whose process was then killed.
const (
	fixtureSetup   = `mkdir d; echo old > a; echo moved > d/m; echo odd > $'\xff\n'; ln -s a l; chmod 640 a`
	fixtureCommand = `echo new > a; mv d e; rm l $'\xff\n'; echo made > made`
)

func TestAVersion1StoreStillOpens(t *testing.T) {
	s := newScratch(t, fixtureSetup+";"+fixtureCommand)
	s.Lifetime = 200 * 365 * 24 * time.Hour
	want.NoError(t, os.CopyFS(s.Folder, os.DirFS("testdata/version1")))
	records := s.list()
	want.Equal(t, len(records), 2)
	killed, record := records[0], records[1]
	want.Equal(t, killed.Late, true)
	want.Equal(t, record, Record{ID: record.ID, Time: record.Time, Until: record.Time.Add(s.Lifetime), Command: fixtureCommand, Dir: "/project", Status: 3, Counts: change.Counts{Created: 1, Modified: 1, Deleted: 2, Renamed: 1}})

	h, err := s.readHeader(killed.ID)
	want.NoError(t, err)
	nodes, err := readList(s.Store, h, (*codec).node)
	want.NoError(t, err)
	want.Equal(t, h.scope().Watch, []string{"/project"})
	want.Equal(t, nodes[len(nodes)-1].path, "/project/e/m")
	s.removeRecord(killed.ID)

	h, err = s.readHeader(record.ID)
	want.NoError(t, err)
	differences, err := readList(s.Store, h, (*codec).difference)
	want.NoError(t, err)
	here, err := look(s.dir)
	want.NoError(t, err)
	for _, d := range differences {
		for _, path := range []*string{&d.before.path, &d.after.path, &d.movedTo} {
			*path = strings.Replace(*path, "/project", s.dir, 1)
		}
		d.before.owner, d.after.owner = here.owner, here.owner
	}
	want.NoError(t, s.writeDifferences(h, differences))
	s.bash("chmod 755 e; chmod 644 made") // whatever the umask
	s.undo(record.ID)
	want.Equal(t, s.bash(`cat l d/m $'\xff\n'; find . -perm 640 -o -name e -o -name made`), "old\nmoved\nodd\n./a\n")
}
