package risk

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/gate/change"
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
		if strings.Contains(spelt, someNumber) { // a variable that was never set leaves nothing there
			if why := w.world.delicate(path.Clean(strings.ReplaceAll(spelt, someNumber, "")), false); why != "" && (e.access != reads || why == mayHoldCredentials) {
				w.Raise(Unknown, "may use "+w.world.name(strings.ReplaceAll(spelt, someNumber, ""))+", "+why)
			}
		}
		for _, e.path = range w.resolved(e) {
			var found complaint
			if e.access == reads {
				found = w.weighRead(e.path, spelt)
			} else {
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

var usualCredentials = []string{"id_rsa", "id_ed25519", "credentials", ".netrc", ".pgpass", ".bash_history"}

func (w *walker) weighRead(file, spelt string) complaint {
	why := w.world.guarded(file)
	if why == "" && spelt != file && path.Clean(spelt) != file && secret.SensitivePath(spelt) {
		why = mayHoldCredentials
	}
	if why != "" {
		w.Lasting = w.Lasting || change.Within(file, "/dev")
		return complaint{Risky, reads.verb(), why}
	}
	folder, rest, holed := strings.Cut(file, "/"+somePath)
	if folder != "" && !change.Within(w.world.home, folder) && folder != w.world.home+"/.config" {
		return complaint{}
	}
	glob := fill(path.Base(somePath+rest), '*')
	if !holed || slices.ContainsFunc(usualCredentials, func(name string) bool { return w.world.match(glob, name, 0) }) {
		return complaint{Unknown, reads.verb(), "which includes any credentials in the home folder"}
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
	case wild(spelt), wild(e.path), !known(e.path) && w.mayMeet(sure, e.path, fs.ModeSymlink):
		found.level, found.why = max(found.level, Unknown), "not known until it runs"
	case e.access < movesAway && strings.HasPrefix(path.Base(e.path), "-"):
		found.level, found.why = Unknown, "whose name looks like a flag"
	}

	switch {
	case isKernels(e.path):
	case known(e.path) && !wild(spelt):
		w.settled = append(w.settled, e)
	case strings.Contains(e.path, scratchName) && w.world.inTemp(e.path) && !wild(e.path): // new, so nothing is lost
	case !wild(e.path+spelt) && w.world.isFolder(sure) && !w.mayMeet(sure, e.path, fs.ModeDir|fs.ModeSymlink):
		if w.vague = true; !slices.Contains(w.Shallow, sure) {
			w.Shallow = append(w.Shallow, sure)
		}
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

// mayMeet reports whether something of those kinds that is in folder could fill the first hole in file.
func (w *walker) mayMeet(folder, file string, kinds fs.FileMode) bool {
	element, _, _ := strings.Cut(file[len(folder)+1:], "/")
	before := element[:holeAt(element, holes)]
	return !strings.Contains(element, scratchName) && (len(w.placements) > 0 && w.placesIn(folder, before) ||
		slices.ContainsFunc(w.world.list(folder), func(there entry) bool {
			return there.kind&kinds != 0 && strings.HasPrefix(there.name, before)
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
