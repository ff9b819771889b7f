package risk

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"nacre/internal/amount"
	"nacre/internal/change"
	"nacre/internal/secret"
)

// complaint is a reason with the paths that it is about left out.
type complaint struct {
	level     Level
	verb, why string
}

// judgeEffects turns the effects into findings, one for all the paths that share a complaint.
func (w *walker) judgeEffects() {
	var (
		order []complaint
		names = map[complaint][]string{}
	)
	for _, e := range w.effects {
		spelt := e.path
		for _, e.path = range w.resolved(e) {
			found := w.weighRead(e.path, spelt)
			if e.access != reads {
				found = w.weighChange(e, spelt)
			}
			if found.level == ReadOnly {
				continue
			}
			if names[found] == nil {
				order = append(order, found)
			}
			names[found] = append(names[found], e.path)
		}
	}
	for _, found := range order {
		reason := found.verb + " " + w.listed(names[found])
		if found.why != "" {
			reason += ", " + found.why
		}
		w.Raise(found.level, reason)
	}
}

func (w *walker) listed(files []string) string {
	const mostNamed = 3
	slices.Sort(files)
	files = slices.Compact(files)
	for i, file := range files[:min(len(files), mostNamed)] {
		files[i] = w.world.name(file)
	}
	return amount.List(slices.Compact(files), mostNamed)
}

const anyNameInHome = "which includes any credentials in the home folder"

func (w *walker) weighRead(file, spelt string) complaint {
	why := w.world.guarded(file)
	if why == "" && spelt != file && path.Clean(spelt) != file && secret.SensitivePath(spelt) {
		why = "which may hold credentials"
	}
	if why != "" {
		w.Lasting = w.Lasting || change.Within(file, "/dev")
		return complaint{Risky, reads.verb(), why}
	}
	if folder := strings.TrimSuffix(file, "/"+somePath); change.Within(w.world.home, folder) || folder == "" {
		return complaint{Unknown, reads.verb(), anyNameInHome}
	}
	return complaint{}
}

func (w *walker) weighChange(e effect, spelt string) complaint {
	if e.access == writes && slices.Contains(streams, e.path) {
		return complaint{}
	}
	found := complaint{Writes, e.verb(), ""}
	if e.access == removes {
		found.level = Risky
	}
	// With a hole, only the folder before it is sure; a hole that spans folders may also climb out.
	sure := e.path
	if at := holeAt(e.path, holes); at >= 0 {
		sure = e.path[:max(strings.LastIndexByte(e.path[:at], '/'), 0)]
	}
	why := ""
	if strings.HasPrefix(e.path, "/") {
		why = w.world.delicate(e.path, e.tree)
	}
	if why == "" && slices.Contains(startUpFiles, path.Base(spelt)) {
		why = "a start-up or settings file"
	}
	if why == "" && e.access == movesAway && change.Within(w.world.dir, e.path) {
		why = "with all that is in it"
	}

	switch {
	case why != "":
		found.level, found.why = Risky, why
		w.Lasting = w.Lasting || isKernels(e.path)
	case wild(spelt), wild(e.path), !known(e.path) && w.mayMeetLink(sure, e.path):
		found.level, found.why = max(found.level, Unknown), "which is not known until it runs"
	case e.followsLinks() && w.staleNames:
		found.level, found.why = max(found.level, Unknown), "perhaps through a link that it makes"
	case e.access < movesAway && strings.HasPrefix(path.Base(e.path), "-"):
		found.level, found.why = Unknown, "whose name looks like a flag"
	}

	switch {
	case isKernels(e.path):
	case known(e.path) && !wild(spelt):
		w.settled = append(w.settled, e)
	case strings.Contains(e.path, scratchName) && w.world.inTemp(e.path) && !wild(e.path): // new, so nothing is lost
	default:
		if sure != "" {
			w.watch(sure)
		}
		if sure == "" || holeAt(spelt, anyText) >= 0 {
			w.watch(w.world.dir)
		}
		w.vague = true
	}
	// Once this name has gone, what was written through it can only be put right under another.
	if e.access == writes && w.vacated[path.Clean(spelt)] && w.world.stat(e.path).exists {
		w.watch(w.world.dir)
	}
	return found
}

// scratchName is in the names that mktemp makes.
const scratchName = someName + someNumber + someName

// mayMeetLink reports whether a link that is in folder now could fill the first hole in file.
func (w *walker) mayMeetLink(folder, file string) bool {
	element, _, _ := strings.Cut(file[len(folder)+1:], "/")
	before := element[:holeAt(element, holes)]
	return !strings.Contains(element, scratchName) && (len(w.placements) > 0 && w.placesIn(folder, before) ||
		slices.ContainsFunc(w.world.list(folder), func(entry fs.DirEntry) bool {
			return entry.Type()&fs.ModeSymlink != 0 && strings.HasPrefix(entry.Name(), before)
		}))
}

func (w *walker) placesIn(folder, prefix string) bool {
	for file, placed := range w.placements {
		if placed.isLink && strings.HasPrefix(file, folder+"/"+prefix) {
			return true
		}
	}
	return false
}
