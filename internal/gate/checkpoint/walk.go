package checkpoint

import (
	"context"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"nacre/internal/base/worker"
)

// walker lists folders into a snapshot, shallow before deep, until it runs out of room or time. The
// order of the nodes depends on the tree alone, so an unchanged tree gives an unchanged manifest.
type walker struct {
	ctx    context.Context
	found  *snapshot
	reach  *reach
	budget Budget
	// files and folders count what has been found. Each is bounded by the budget's Files.
	files, folders int
	progress       *Progress
	// rankEntries, if it is set, ranks a folder's entries before they are admitted.
	rankEntries func(parent *node, entries []*node)
	// earlier, if it is set, lends its nodes for the files that have not changed, to save memory.
	earlier *snapshot
}

// foldersAtOnce bounds the work that is wasted when the room runs out.
const foldersAtOnce = 128

type listing struct {
	entries []*node
	gap     string // why there may be more
}

// walk lists the folders in queue, and those beneath them that enter accepts.
func (w *walker) walk(queue []*node, enter func(*node) bool) {
	for len(queue) > 0 {
		batch := queue[:min(len(queue), foldersAtOnce)]
		queue = queue[len(batch):]
		listings := make([]listing, len(batch))
		inParallel(len(batch), func(_, i int) {
			if !batch[i].listed {
				listings[i] = w.list(batch[i].path, w.roomFor(batch[i]))
			}
		})
		for i, parent := range batch {
			if !parent.listed {
				queue = w.admit(parent, listings[i], queue, enter)
			}
		}
	}
}

// roomFor returns how many entries of a folder are worth listing.
func (w *walker) roomFor(parent *node) int {
	switch {
	case parent.rank.isUnlimited():
		return math.MaxInt32 - 1
	case w.files >= w.budget.Files:
		return 0 // all that is worth knowing is whether it is empty
	}
	return max(2*w.budget.Files-w.files-w.folders, 0)
}

// admit adds a folder's entries to the snapshot, and to queue those that are to be listed in turn.
func (w *walker) admit(parent *node, l listing, queue []*node, enter func(*node) bool) []*node {
	if w.rankEntries != nil {
		w.rankEntries(parent, l.entries)
	}
	w.progress.add(len(l.entries), 0)
	for _, entry := range l.entries {
		count := &w.files
		if entry.kind == folder {
			count = &w.folders
		}
		if slices.Contains(w.reach.excluded, entry.path) {
			continue
		}
		if *count >= w.budget.Files && !entry.rank.isUnlimited() && w.found.at[entry.path] == nil {
			l.gap = w.budget.overFiles()
			continue
		}
		child := w.found.add(entry)
		if child == entry && entry.rank.isCounted() {
			*count++
		}
		switch {
		case child.kind != folder || child.listed:
		case child.device != parent.device:
			child.gap = gapMount
		case enter(child):
			queue = append(queue, child)
		}
	}
	parent.gap, parent.listed = l.gap, l.gap == ""
	return queue
}

// list returns about limit of a folder's entries at most, sorted.
func (w *walker) list(path string, limit int) (l listing) {
	if w.ctx.Err() != nil {
		return listing{gap: w.budget.overTime()}
	}
	since := time.Now()
	file, stat, err := openFolder(path)
	if err != nil {
		return listing{gap: gapUnreadable}
	}
	defer func() { _ = file.Close() }()
	names, err := file.Readdirnames(limit + 1)
	if err != nil && !errors.Is(err, io.EOF) {
		l.gap = gapUnreadable
	} else if len(names) > limit {
		l.gap = w.budget.overFiles()
	}
	slices.Sort(names)
	l.entries = make([]*node, 0, len(names))
	for i, name := range names {
		if i%256 == 255 && w.ctx.Err() != nil {
			l.gap = w.budget.overTime()
			break
		}
		entry, err := stat(name)
		if err == nil {
			err = entry.complete(since)
		}
		if err == nil {
			l.entries = append(l.entries, w.share(entry))
		} else if !isMissing(err) {
			l.gap = gapUnreadable
		}
	}
	return l
}

// share returns the earlier node for a file whose stamp proves it unchanged, and otherwise a new one.
func (w *walker) share(now node) *node {
	if w.earlier != nil && now.kind == regular {
		if was := w.earlier.at[now.path]; was != nil && was.stamp == now.stamp && was.mode == now.mode && !was.racy {
			return was
		}
	}
	return now.clone()
}

func lanes() int { return min(runtime.GOMAXPROCS(0), 8) }

// inParallel calls do for each index below count, starting them in order, on up to lanes() goroutines.
func inParallel(count int, do func(lane, index int)) {
	var next atomic.Int64
	var group worker.Group
	for lane := range min(lanes(), count) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				do(lane, i)
			}
		})
	}
	group.Wait()
}
