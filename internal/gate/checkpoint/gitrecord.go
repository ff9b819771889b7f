package checkpoint

import (
	"cmp"
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"nacre/internal/base/store"
	"nacre/internal/gate/change"
	"nacre/internal/gate/repo"
)

// lender is a repository that holds the content of files in a checkpoint.
type lender struct {
	WorkTree verbatim `json:"work_tree"`
	Common   verbatim `json:"common"`
}

// repositoryNote is what a record knows of a repository whose state it changed.
type repositoryNote struct {
	Folder verbatim `json:"folder"`
	// State names the blob with the state that the command left.
	State string `json:"state"`
	// Earlier names the blob with the earlier values of what differed, where "" stands for no ref.
	Earlier string `json:"earlier,omitzero"`
	// Pack names the blob with the objects that only the earlier state needs, which git may prune.
	Pack string `json:"pack,omitzero"`
	// Changes is empty if the files changed but not what they mean, as after `git status`.
	Changes []repo.Change `json:"changes,omitempty"`
}

// The bounds on the changes that are described, and on those whose files are counted.
const (
	changesKept    = 50
	changesCounted = 3
)

// withObjects calls use with the objects of the repository in the folder common. If that fails and the
// command has deleted objects, it tries again with those put back from the nodes that were saved.
func (s Store) withObjects(
	ctx context.Context, common string, idSize int, saved []*node, use func(*repo.Objects) error,
) error {
	objects, err := repo.OpenObjects(common, s.blobPath(newBlobName()), idSize)
	if err != nil {
		return err
	}
	defer objects.Close()
	if err = use(objects); err == nil || isDiskFull(err) {
		return err
	}
	folder, rescued := join(common, "objects"), false
	for _, n := range saved {
		if n.kind == regular && change.Within(n.path, folder) && !isThere(n.path) {
			rescued = s.rescue(ctx, n, objects.Extra()+n.path[len(folder):]) || rescued
		}
	}
	if !rescued {
		return err
	}
	return use(objects)
}

// rescue puts the saved content of n at path, and reports whether it could.
func (s Store) rescue(ctx context.Context, n *node, path string) bool {
	saved, err := s.openSaved(n)
	if err != nil {
		return false
	}
	defer func() { _ = saved.Close() }()
	if os.MkdirAll(filepath.Dir(path), privateFolder) != nil {
		return false
	}
	if n.storage != packed && os.Link(s.contentPath(n.content), path) == nil {
		return true
	}
	return duplicate(ctx, saved, n.size, path, nil) == nil
}

// takeFromGit saves in the store the content that git holds for any of files. saved is all that the
// checkpoint has. What git has lost gets a gap; after an error, the rest is still in git.
func (s Store) takeFromGit(ctx context.Context, lenders []lender, files, saved []*node) error {
	byWorkTree := map[string]*lender{}
	for i := range lenders {
		byWorkTree[string(lenders[i].WorkTree)] = &lenders[i]
	}
	lent := map[*lender][]*node{}
	for _, n := range files {
		if n.storage == inGit {
			from := trackerOf(byWorkTree, parentOf(n.path))
			lent[from] = append(lent[from], n)
		}
	}
	for from, nodes := range lent {
		if err := s.takeFrom(ctx, string(from.Common), nodes, saved); err != nil {
			return err
		}
	}
	return nil
}

func (s Store) takeFrom(ctx context.Context, common string, files, saved []*node) error {
	s.Progress.begin("taking from git", len(files))
	ids := make([]repo.ID, len(files))
	for i, n := range files {
		ids[i] = repo.ID(n.blob)
	}
	saver := s.newSaver()
	p := &saver.packers[0]
	taken := make([]content, len(files))
	err := s.withObjects(ctx, common, len(ids[0]), saved, func(objects *repo.Objects) error {
		err := objects.Read(ctx, ids, func(i int, blob io.Reader) error {
			if taken[i].storage == unsaved {
				taken[i], _ = p.take(ctx, blob, files[i].size)
				s.Progress.add(1, 0)
			}
			return p.err
		})
		if err == nil && slices.ContainsFunc(taken, func(c content) bool { return c.storage == unsaved }) {
			return errDamaged
		}
		return err
	})
	if failure := cmp.Or(saver.flush(), ctx.Err()); failure != nil || isDiskFull(err) {
		saver.discard()
		return cmp.Or(failure, err)
	}
	for i, n := range files {
		n.content = taken[i]
		if n.storage == unsaved {
			n.gap = gapPruned
		}
	}
	return nil
}

// contentsBefore returns what each of a repository's changed files held, with nil for one that did not exist.
func (s Store) contentsBefore(changed map[string]*difference) map[string][]byte {
	contents := map[string][]byte{}
	for name, d := range changed {
		contents[name] = nil
		if d.before.kind != regular {
			continue
		}
		data, err := s.readSaved(d.before)
		if err != nil && d.movedTo != "" {
			data, err = os.ReadFile(d.movedTo)
		}
		if err == nil {
			contents[name] = data
		}
	}
	return contents
}

// needOf returns the objects that a repository's files would refer to with those contents, and do not now.
func needOf(folder string, contents map[string][]byte, now repo.State) repo.Need {
	idSize := repo.IDSize(folder)
	need := repo.Need{Held: now.Tips(idSize), Head: now.Commit("HEAD")}
	tips := map[repo.ID]bool{}
	for name, data := range contents {
		current, _ := os.ReadFile(filepath.Join(folder, name)) // one that has gone refers to nothing
		for _, id := range repo.Dropped(name, data, current, idSize) {
			tips[id] = true
		}
	}
	// A new table leaves the old ones as they are, and only hides their values.
	if slices.ContainsFunc(slices.Collect(maps.Keys(contents)), repo.IsTable) {
		for _, id := range repo.ReadState(folder, contents).Tips(idSize) {
			tips[id] = true
		}
	}
	for _, id := range need.Held {
		delete(tips, id)
	}
	need.Tips = slices.Sorted(maps.Keys(tips))
	return need
}

// noteRepositories describes the differences in each repository, and saves what it takes to undo them.
func (s Store) noteRepositories(ctx context.Context, all differences, saved []*node) ([]repositoryNote, error) {
	layout := newGitLayout(all)
	changedIn := layout.byRepository()
	var notes []repositoryNote
	for _, folder := range slices.Sorted(maps.Keys(changedIn)) {
		note := repositoryNote{Folder: verbatim(folder)}
		after := repo.ReadState(folder, nil)
		var err error
		note.State, err = s.keepState(after)
		if err == nil && !layout.comesOrGoes(folder) {
			err = s.describeRepository(ctx, &note, s.contentsBefore(changedIn[folder]), after, saved)
		}
		if err != nil {
			return nil, err
		}
		notes = append(notes, note)
	}
	return notes, ctx.Err()
}

// describeRepository fills in the rest of a note. If git fails there is no pack, and the undo finds out
// whether one was needed.
func (s Store) describeRepository(
	ctx context.Context, note *repositoryNote, contents map[string][]byte, after repo.State, saved []*node,
) (err error) {
	folder := string(note.Folder)
	before := repo.ReadState(folder, contents)
	earlier := repo.State{}
	for _, name := range before.Differing(after) {
		earlier[name] = before[name]
	}
	if note.Earlier, err = s.keepState(earlier); err != nil {
		return err
	}
	names := worthTelling(before.Differing(after))
	for _, name := range names {
		note.Changes = append(note.Changes, repo.ChangeOf(name, before, after))
	}
	if len(names) == 0 { // the index stages the same, so reading it again would find nothing
		maps.DeleteFunc(contents, func(name string, _ []byte) bool { return repo.RoleOf(name) == repo.IndexFile })
	}
	need := needOf(folder, contents, after)
	if !repo.Installed() || len(need.Tips)+len(names) == 0 {
		return nil
	}
	_ = s.withObjects(ctx, folder, repo.IDSize(folder), saved, func(objects *repo.Objects) (err error) {
		for i, name := range names[:min(len(names), changesCounted)] {
			if from, to := before.Commit(name), after.Commit(name); from != "" && to != "" && from != to {
				note.Changes[i].Files = objects.FilesBetween(ctx, from, to)
			}
		}
		if len(need.Tips) > 0 {
			note.Pack, err = s.keepPack(ctx, objects, need)
		}
		return err
	})
	return nil
}

// worthTelling leaves out the index and the stash's log, unless no ref tells the story.
func worthTelling(names []string) []string {
	refs := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return repo.RoleOf(name) != repo.Ref })
	if len(refs) > 0 {
		names = refs
	}
	return names[:min(len(names), changesKept)]
}

// keepPack returns the blob that it made, or "" if none was needed.
func (s Store) keepPack(ctx context.Context, objects *repo.Objects, need repo.Need) (string, error) {
	name := newBlobName()
	file, err := create(s.blobPath(name))
	if err != nil {
		return "", err
	}
	err = objects.Pack(ctx, need, file)
	size, _ := file.Seek(0, io.SeekEnd)
	if size > 0 {
		err = cmp.Or(err, file.Sync())
	}
	if err = cmp.Or(err, file.Close()); err != nil || size == 0 {
		s.removeBlobs([]string{name})
		return "", err
	}
	return name, nil
}

// keepState returns the blob that it made.
func (s Store) keepState(state repo.State) (string, error) {
	var entries []*namedValue
	for _, name := range slices.Sorted(maps.Keys(state)) {
		entries = append(entries, &namedValue{name, state[name]})
	}
	name := newBlobName()
	return name, store.Save(s.blobPath(name), encode(entries, (*codec).namedValue))
}

func (s Store) readState(blob string) (repo.State, error) {
	data, err := os.ReadFile(s.blobPath(blob))
	if err != nil {
		return nil, err
	}
	state := repo.State{}
	return state, decodeEach(data, (*codec).namedValue, func(entry *namedValue) { state[entry.name] = entry.value })
}
