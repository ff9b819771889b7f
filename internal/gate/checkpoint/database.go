package checkpoint

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// sideSuffixes end the names of the files that SQLite and DuckDB keep beside a database.
var sideSuffixes = []string{"-wal", "-journal", sharedMemorySuffix, ".wal"}

// sharedMemorySuffix ends SQLite's index of its log. Readers write to it too, and it is made again at need.
const sharedMemorySuffix = "-shm"

// folderMarks are the names by which the folder of a database is known: those of LevelDB and RocksDB,
// LMDB, PostgreSQL, InnoDB and WiredTiger. Such a folder has each name in one of the rows.
var folderMarks = [][]string{{"CURRENT", "LOCK"}, {"data.mdb"}, {"PG_VERSION", "base"}, {"ibdata1"}, {"WiredTiger"}}

// mayBeDatabase reports whether n is made of whole pages, as every database in one file is.
func (n *node) mayBeDatabase() bool { return n.kind == regular && n.size%512 == 0 }

// mainFileOf returns the database that path would be a side file of, or else path.
func mainFileOf(path string) (main string, isSideFile bool) {
	for _, suffix := range sideSuffixes {
		main, isSideFile = strings.CutSuffix(path, suffix)
		if isSideFile && !os.IsPathSeparator(main[len(main)-1]) {
			return main, true
		}
	}
	return path, false
}

// databaseFiles returns every name that the database in one file may use, beginning with its own.
func databaseFiles(main string) []string {
	paths := []string{main}
	for _, suffix := range sideSuffixes {
		paths = append(paths, main+suffix)
	}
	return paths
}

// database is the path of one, and says whether that is a folder.
type database struct {
	path     string
	isFolder bool
}

// databaseFinder tells which database a file belongs to.
type databaseFinder struct {
	// exists reports whether something is at a path, or was at any of the moments that matter.
	exists func(path string) bool
	// inFolder holds, for each folder that has been asked about, the database's folder that it is in, or "".
	inFolder map[string]string
}

func newDatabaseFinder(exists func(path string) bool) databaseFinder {
	return databaseFinder{exists, map[string]string{}}
}

// of returns the database that holds the file at path, which has the given versions. A file with no
// side files needs no special care, and so counts as none.
func (f databaseFinder) of(path string, versions ...*node) (database, bool) {
	if folder := f.folderAbove(path); folder != "" {
		return database{folder, true}, true
	}
	main, isSideFile := mainFileOf(path)
	if isSideFile {
		return database{path: main}, f.exists(main)
	}
	hasPages := slices.ContainsFunc(versions, (*node).mayBeDatabase)
	return database{path: main}, hasPages && slices.ContainsFunc(databaseFiles(main)[1:], f.exists)
}

func (f databaseFinder) folderAbove(path string) string {
	parent := parentOf(path)
	found, known := f.inFolder[parent]
	if known || parent == path {
		return found
	}
	found = f.folderAbove(parent)
	isMissing := func(name string) bool { return !f.exists(join(parent, name)) }
	hasAll := func(names []string) bool { return !slices.ContainsFunc(names, isMissing) }
	if found == "" && slices.ContainsFunc(folderMarks, hasAll) {
		found = parent
	}
	f.inFolder[parent] = found
	return found
}

// databasesIn returns the files of each database in a snapshot.
func databasesIn(found *snapshot) map[database][]*node {
	finder := newDatabaseFinder(found.has)
	members := map[database][]*node{}
	for _, n := range found.nodes {
		if n.kind != regular {
			continue
		}
		if db, belongs := finder.of(n.path, n); belongs {
			members[db] = append(members[db], n)
		}
	}
	return members
}

// holdsNoData reports whether a database can do without the file.
func (n *node) holdsNoData() bool {
	_, isSideFile := mainFileOf(n.path)
	return n.kind == absent || (isSideFile && (n.size == 0 || strings.HasSuffix(n.path, sharedMemorySuffix)))
}

// steadyDatabases makes sure that the saved files of each database are all from one moment. It saves
// again those that have changed meanwhile, and gives up on a database that never holds still.
func (s *saver) steadyDatabases(ctx context.Context, found *snapshot) error {
	for _, files := range databasesIn(found) {
		stale := staleCopies(files)
		for attempt := 0; len(stale) > 0 && attempt < copyAttempts; attempt++ {
			if err := s.save(ctx, stale); err != nil {
				return err
			}
			stale = staleCopies(files)
		}
		// Part of a database is worse than none.
		gap := ""
		if len(stale) > 0 {
			gap = gapChanging
		}
		for _, n := range files {
			if !n.holdsNoData() {
				gap = cmp.Or(gap, n.gap)
			}
		}
		for _, n := range files {
			if gap != "" && n.hasCopy() {
				n.content, n.gap = content{}, gap
			}
		}
	}
	return nil
}

// staleCopies returns the jobs of copying again those of files that have changed since they were copied.
func staleCopies(files []*node) (jobs []job) {
	for _, n := range files {
		if !n.hasCopy() || strings.HasSuffix(n.path, sharedMemorySuffix) {
			continue
		}
		now, _ := lstat(n.path)
		if now.inode == n.inode && now.size == n.size && now.mtime == n.mtime {
			continue
		}
		if now.kind == regular {
			n.restat(now)
		}
		jobs = append(jobs, job{node: n, mayCopy: true})
	}
	return jobs
}

// addWitnesses adds a difference for each file that did not change in a database that did. An undo
// needs them to tell whether the database has been written to since, and to put all of it back if so.
func (c *comparison) addWitnesses() {
	finder := newDatabaseFinder(func(path string) bool { return c.before.has(path) || c.after.has(path) })
	changed := map[database]bool{}
	for _, d := range c.differences {
		if db, belongs := finder.of(d.path, d.before, d.after); belongs && d.concernsFile() {
			changed[db] = true
		}
	}
	if len(changed) == 0 {
		return
	}
	known := c.differences
	for _, n := range c.before.nodes {
		if n.kind != regular || known.at(n.path) != nil || !c.after.has(n.path) {
			continue
		}
		if db, belongs := finder.of(n.path, n); belongs && changed[db] {
			d := newDifference(n.path, n, c.after.at[n.path])
			d.witness = true
			c.differences = append(c.differences, d)
		}
	}
	slices.SortFunc(c.differences, byPath)
}

// dropMereReading leaves out the traces that reading a database leaves, if there are no others.
func (c *comparison) dropMereReading() {
	isTrace := func(d *difference) bool {
		main, isSideFile := mainFileOf(d.path)
		return isSideFile && d.incidental && d.before.holdsNoData() && d.after.holdsNoData() && c.before.has(main)
	}
	written := map[string]bool{}
	for _, d := range c.differences {
		if d.concernsFile() && !isTrace(d) {
			main, _ := mainFileOf(d.path)
			written[main] = true
		}
	}
	c.differences = slices.DeleteFunc(c.differences, func(d *difference) bool {
		main, _ := mainFileOf(d.path)
		return isTrace(d) && !written[main]
	})
}

// files returns the paths of the database's files as they are now.
func (db database) files() (paths []string) {
	if !db.isFolder {
		return slices.DeleteFunc(databaseFiles(db.path), func(path string) bool { return !isThere(path) })
	}
	_ = filepath.WalkDir(db.path, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			paths = append(paths, path)
		}
		return nil // what cannot be listed cannot be put back either
	})
	return paths
}

func isThere(path string) bool {
	_, err := lstat(path)
	return err == nil
}

// isOpenDatabase reports whether a program uses the file as a database, although it has no side files now.
func (p *planner) isOpenDatabase(t *task) bool {
	readsToo := func(w writer) bool { return !w.streams && !w.appends }
	return t.seen.mayBeDatabase() && t.seen.size > 0 && slices.ContainsFunc(p.writers()[t.seen.inode], readsToo)
}

// assessDatabase holds a database's unit against all of its files, and not only those that changed.
func (p *planner) assessDatabase(u *unit, db database) {
	isWhole := p.header.Witnessed || (!db.isFolder && p.differences.at(db.path) != nil)
	for _, path := range db.files() {
		seen, _, _ := p.look(path) // what cannot be examined counts as gone
		if writers := p.writers()[seen.inode]; len(writers) > 0 {
			// The program remembers the pages that it has read, so it would ruin any others.
			u.block(writers[0].String() + "; stop that program first")
		}
		if seen.kind != regular || p.differences.at(path) != nil {
			continue
		}
		// Only a record with witnesses lists every file that the database had.
		if p.header.Witnessed || seen.mtime >= p.header.Time.UnixNano() || seen.holdsNoData() {
			t := &task{difference: newDifference(path, nothing, nothing), seen: seen, want: nothing}
			t.Step = Step{Path: path, Action: Remove, Conflict: conflictChanged}
			p.added = append(p.added, t)
			u.join(t)
		}
	}
	for _, t := range u.tasks {
		switch {
		case t.seen.holdsNoData() && t.after.holdsNoData():
			t.Conflict = "" // a reader's doing
		case t.Action == None && !t.before.holdsNoData():
			u.block(u.nameOf(t) + t.Unsaved + ", and the rest is no use without it")
		case t.Conflict != "" && !isWhole:
			u.block("it has been written to since, and not all of it was saved")
		}
	}
}
