package report

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/gate/change"
	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/world"
	"nacre/internal/secret"
)

// complaint is a reason with the paths that it is about left out.
type complaint struct {
	level     Level
	verb, why string
}

// judgeEffects turns the effects into findings, one for all the paths that share a complaint.
func (r *Report) judgeEffects() {
	var (
		order []complaint
		names = map[complaint][]string{}
	)
	for _, e := range r.effects {
		spelt := e.path
		if strings.Contains(spelt, hole.SomeNumber) { // a variable that was never set leaves nothing there
			bare := strings.ReplaceAll(spelt, hole.SomeNumber, "")
			why := r.World.Delicate(path.Clean(bare), false)
			if why != "" && (e.Access != Reading || why == world.MayHoldCredentials) {
				r.Raise(Unknown, "may use "+r.World.Name(bare)+", "+why)
			}
		}
		for _, e.path = range r.resolved(e) {
			var found complaint
			if e.Access == Reading {
				found = r.weighRead(e.path, spelt)
			} else {
				found = r.weighChange(e, spelt)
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
		reason := found.verb + " " + r.listed(names[found])
		if found.why != "" {
			reason += ", " + found.why
		}
		r.Raise(found.level, reason)
	}
}

func (r *Report) listed(files []string) string {
	const mostNamed = 3
	slices.Sort(files)
	all := slices.Compact(files)
	// A destination that is not there yet may turn out to be a folder. Naming what would then be in it adds nothing.
	files = slices.DeleteFunc(slices.Clone(all), func(file string) bool {
		folder := path.Dir(file)
		_, isListed := slices.BinarySearch(all, folder)
		return isListed && folder != file && !r.World.IsFolder(folder)
	})
	for i, file := range files[:min(len(files), mostNamed)] {
		files[i] = r.World.Name(file)
	}
	return amount.List(slices.Compact(files), mostNamed)
}

var usualCredentials = []string{"id_rsa", "id_ed25519", "credentials", ".netrc", ".pgpass", ".bash_history"}

func (r *Report) weighRead(file, spelt string) complaint {
	why := r.World.Guarded(file)
	if why == "" && spelt != file && path.Clean(spelt) != file && secret.SensitivePath(spelt) {
		why = world.MayHoldCredentials
	}
	if why != "" {
		r.found.Lasting = r.found.Lasting || change.Within(file, "/dev")
		return complaint{Risky, Reading.verb(), why}
	}
	folder, rest, holed := strings.Cut(file, "/"+hole.SomePath)
	if folder != "" && !change.Within(r.World.Home, folder) && folder != r.World.Home+"/.config" {
		return complaint{}
	}
	glob := hole.Fill(path.Base(hole.SomePath+rest), '*')
	if !holed || slices.ContainsFunc(usualCredentials, func(name string) bool { return r.World.Match(glob, name, 0) }) {
		return complaint{Unknown, Reading.verb(), "which includes any credentials in the home folder"}
	}
	return complaint{}
}

func (r *Report) weighChange(e effect, spelt string) complaint {
	if e.Access == Writing && world.IsSink(e.path) {
		return complaint{}
	}
	found := complaint{Writes, e.verb(), ""}
	if e.Access == Removing {
		found.level = Risky
	}
	// With a hole, only the folder before it is sure; a hole that spans folders may also climb out.
	sure := e.path
	if at := hole.Index(e.path, hole.All); at >= 0 {
		sure = e.path[:max(strings.LastIndexByte(e.path[:at], '/'), 0)]
	}
	why := ""
	if strings.HasPrefix(e.path, "/") {
		why = r.World.Delicate(e.path, e.tree)
	}
	if why == "" && world.IsStartUpFile(spelt) {
		why = "a start-up or settings file"
	}
	if why == "" && e.Access == MovingAway && change.Within(r.World.Dir, e.path) {
		why = "with all that is in it"
	}

	switch {
	case why != "":
		found.level, found.why = Risky, why
		r.found.Lasting = r.found.Lasting || world.IsKernelFile(e.path)
	case hole.Wild(spelt), hole.Wild(e.path), !hole.Known(e.path) && r.mayMeet(sure, e.path, fs.ModeSymlink):
		found.level = max(found.level, Unknown)
		found.why = "not known until it runs"
	case e.Access < MovingAway && strings.HasPrefix(path.Base(e.path), "-"):
		found.level, found.why = Unknown, "whose name looks like a flag"
	}

	switch {
	case world.IsKernelFile(e.path):
	case hole.Known(e.path) && !hole.Wild(spelt):
		r.settled = append(r.settled, e)
	case strings.Contains(e.path, hole.ScratchName) && r.World.InTemp(e.path) && !hole.Wild(e.path):
		// New, so nothing is lost.
	case !hole.Wild(e.path+spelt) && r.World.IsFolder(sure) && !r.mayMeet(sure, e.path, fs.ModeDir|fs.ModeSymlink):
		r.vague = true
		if !slices.Contains(r.found.Shallow, sure) {
			r.found.Shallow = append(r.found.Shallow, sure)
		}
		if e.mayLose() {
			addOnce(&r.found.Loss.Shallow, sure)
		}
	default:
		if sure != "" {
			r.watch(sure)
		}
		if e.mayLose() {
			r.losesIn(cmp.Or(sure, r.World.Dir), e.Access == Removing)
		}
		if sure == "" || hole.Index(spelt, hole.AnyText) >= 0 {
			r.watch(r.World.Dir)
		}
		r.vague = true
	}
	// Once this name has gone, what was written through it can only be put right under another.
	if e.Access == Writing && r.vacated[path.Clean(spelt)] && r.World.Stat(e.path).Exists {
		r.watch(r.World.Dir)
	}
	return found
}

// mayMeet reports whether something of those kinds that is in folder could fill the first hole in file.
func (r *Report) mayMeet(folder, file string, kinds fs.FileMode) bool {
	element, _, _ := strings.Cut(file[len(folder)+1:], "/")
	before := element[:hole.Index(element, hole.All)]
	if strings.Contains(element, hole.ScratchName) {
		return false
	}
	fits := func(there world.Entry) bool { return there.Kind&kinds != 0 && strings.HasPrefix(there.Name, before) }
	return r.placesIn(folder, before) || slices.ContainsFunc(r.World.List(folder), fits)
}

func (r *Report) placesIn(folder, prefix string) bool {
	for file, placed := range r.placements {
		if placed.IsLink && strings.HasPrefix(file, folder+"/"+prefix) {
			return true
		}
	}
	return false
}
