package risk

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/secret"
)

// The folders of a machine that cannot be looked at.
const (
	remoteHome = "/~"
	remoteDir  = "/(working folder)"
)

// runElsewhere judges a command that runs in place, which is a phrase such as "on box". Nothing that
// it does there is compared with this disk, or is for undo to cover.
func (w *walker) runElsewhere(place, command string, input stream, walk func(there *walker)) {
	judge := &Judge{Shell: "bash", Dir: remoteDir, programs: w.judge.programs}
	judge.Getenv = func(name string) (string, bool) { return remoteHome, name == "HOME" }
	unseen := &world{disk: newDisk(), dir: remoteDir, home: remoteHome, temp: []string{"/tmp"}}
	unseen.blank = true
	there := judge.newWalker(unseen, gnu)
	there.input = input
	there.steps = w.steps
	there.depth = w.depth + 1
	walk(there)
	w.steps = there.steps

	changes := false
	for _, how := range []access{removes, movesAway, writes, alters, makesFolder, reads} {
		var names []string
		for _, e := range there.effects {
			if e.verb() == how.verb() && !isStream(e.path) && (how != reads || secret.SensitivePath(e.path)) {
				names = append(names, remoteName(e.path))
			}
		}
		if names != nil {
			w.doesElsewhere(how.verb() + " " + listNames(names) + " " + place)
			changes = true
		}
	}
	for _, found := range there.findings {
		if found.level >= Unknown {
			w.Raise(found.level, place+", "+found.reason)
		}
	}
	if !changes || there.Level >= Unknown {
		w.doesElsewhere("runs " + shown(cmp.Or(command, "a shell")) + " " + place)
	}
}

// doesElsewhere records what a command does on another machine or in a container.
func (w *walker) doesElsewhere(what string) {
	w.Raise(Risky, what)
	w.escapesUndo(what)
}

func remoteName(file string) string {
	file = path.Clean(file)
	switch {
	case file == remoteDir:
		return "."
	case strings.HasPrefix(file, remoteHome):
		return shown(file[1:])
	}
	return shown(strings.TrimPrefix(file, remoteDir+"/"))
}

func listNames(names []string) string {
	const mostNamed = 3
	return amount.List(slices.Compact(slices.Sorted(slices.Values(names))), mostNamed)
}

// ssh takes flags after the host too, and gives the rest of its words to a shell there.
func (w *walker) ssh(c *call) {
	defer w.pass("onlySends", c.name)
	if len(c.operands) == 0 {
		return
	}
	rest := w.parseCall(c.name, c.program, c.operands[1:])
	for _, option := range slices.Concat(c.values("-o"), rest.values("-o")) {
		name, value, _ := strings.Cut(strings.Replace(option, " ", "=", 1), "=")
		if strings.HasSuffix(strings.ToLower(name), "command") { // ProxyCommand and LocalCommand run here
			w.use(c, "script", value, c.name+" -o "+shown(name))
		}
	}
	place := "on " + shown(c.operands[0])
	if c.has("-N") || rest.has("-N") {
		w.doesElsewhere("opens a tunnel to " + shown(c.operands[0]))
		return
	}
	source := strings.Join(rest.operands, " ")
	w.runElsewhere(place, source, c.input, func(there *walker) { there.script(cmp.Or(source, c.input.text)) })
}

// enter is for a program whose first operand is a container, and whose others are a command to run in it.
func (w *walker) enter(c *call) {
	if len(c.operands) == 0 {
		w.pass("onlyRemote", c.name)
		return
	}
	place, command := placeEntered(c.name)+shown(c.operands[0]), c.operands[1:]
	if len(command) > 0 && command[0] == "--" {
		command = command[1:]
	}
	command = slices.Concat(c.values("--entrypoint"), command)
	w.runElsewhere(place, cmp.Or(strings.Join(command, " "), "its own command"), c.input, func(there *walker) {
		there.dirs = there.locate(c.value("-w", "."))
		there.run(command)
	})
}

func placeEntered(program string) string {
	switch first, _, _ := strings.Cut(program, " "); {
	case first == "kubectl", first == "oc":
		return "in the pod "
	case first == "multipass":
		return "on "
	case strings.HasSuffix(program, " run"):
		return "in a new container of "
	}
	return "in the container "
}

// splitRemote returns the parts of HOST:PATH, or of a URL such as rsync://HOST/PATH.
func splitRemote(word string) (host, file string) {
	host, file, _ = strings.Cut(word, ":")
	if address, isURL := strings.CutPrefix(file, "//"); isURL {
		host, file, _ = strings.Cut(address, "/")
	}
	return shown(host), shown(cmp.Or(strings.TrimPrefix(file, ":"), "~"))
}

// copyAcross is for rsync, scp and their kin, any of whose operands may be on another machine.
func (w *walker) copyAcross(c *call) {
	if slices.ContainsFunc(c.operands, isRemote) || c.has("-e") {
		defer w.pass("onlySends", c.name)
	}
	if len(c.operands) < 2 {
		w.pass("opaque", c.name)
		return
	}
	sources, destination := c.operands[:len(c.operands)-1], c.operands[len(c.operands)-1]
	prunes := c.has("--delete") || c.name == "rclone sync"
	moves := c.has("--remove-source-files") || c.name == "rclone move"
	switch host, folder := splitRemote(destination); {
	case !isRemote(destination):
		w.pass("edits", c.name)
		w.fills(destination)
		if prunes {
			w.pass("deletes", c.name+" --delete")
		}
	case c.has("-n"):
	case prunes:
		w.doesElsewhere("writes to " + folder + " on " + host + ", and deletes what else is there")
	default:
		w.doesElsewhere("writes to " + folder + " on " + host)
	}
	for _, source := range sources {
		switch host, file := splitRemote(source); {
		case !isRemote(source) && moves:
			w.packs(c, []string{source}, true)
		case !isRemote(source):
			w.read(source)
		case moves:
			w.doesElsewhere("deletes " + file + " on " + host)
		}
	}
}

// deleteAcross is for a program that deletes its operands, wherever they are.
func (w *walker) deleteAcross(c *call) {
	w.deletion(c)
	for _, operand := range c.operands {
		if host, file := splitRemote(operand); isRemote(operand) {
			w.doesElsewhere("deletes " + file + " on " + host)
		} else {
			w.changeTree(removes, operand)
		}
	}
}
