package programs

import (
	"cmp"
	"slices"
	"strings"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
)

// ssh takes flags after the host too, and gives the rest of its words to a shell there.
func (a *Analyzer) ssh(c *Call) {
	defer a.Pass("onlySends", c.Name)
	if len(c.Operands) == 0 {
		return
	}
	rest := a.parseCall(c.Name, c.program, c.Operands[1:])
	for _, option := range slices.Concat(c.Values("-o"), rest.Values("-o")) {
		name, value, _ := strings.Cut(strings.Replace(option, " ", "=", 1), "=")
		if strings.HasSuffix(strings.ToLower(name), "command") { // ProxyCommand and LocalCommand run here
			a.use(c, "script", value, c.Name+" -o "+hole.Shown(name))
		}
	}
	place := "on " + hole.Shown(c.Operands[0])
	if c.Has("-N") || rest.Has("-N") {
		a.DoesElsewhere("opens a tunnel to " + hole.Shown(c.Operands[0]))
		return
	}
	source := strings.Join(rest.Operands, " ")
	there := a.shell.RunRemote(RemoteCommand{Script: cmp.Or(source, c.Input.Text), Input: c.Input})
	a.AddRemote(there, place, source)
}

// enter is for a program whose first operand is a container, and whose others are a command to run in it.
func (a *Analyzer) enter(c *Call) {
	if len(c.Operands) == 0 {
		a.Pass("onlyRemote", c.Name)
		return
	}
	place := placeEntered(c.Name) + hole.Shown(c.Operands[0])
	command := c.Operands[1:]
	if len(command) > 0 && command[0] == "--" {
		command = command[1:]
	}
	command = slices.Concat(c.Values("--entrypoint"), command)
	there := a.shell.RunRemote(RemoteCommand{Args: command, Dir: c.value("-w", "."), Input: c.Input})
	a.AddRemote(there, place, cmp.Or(strings.Join(command, " "), "its own command"))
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
	return hole.Shown(host), hole.Shown(cmp.Or(strings.TrimPrefix(file, ":"), "~"))
}

// copyAcross is for rsync, scp and their kin, any of whose operands may be on another machine.
func (a *Analyzer) copyAcross(c *Call) {
	if slices.ContainsFunc(c.Operands, isRemote) || c.Has("-e") {
		defer a.Pass("onlySends", c.Name)
	}
	if len(c.Operands) < 2 {
		a.Pass("opaque", c.Name)
		return
	}
	sources, destination := c.Operands[:len(c.Operands)-1], c.Operands[len(c.Operands)-1]
	prunes := c.Has("--delete") || c.Name == "rclone sync"
	moves := c.Has("--remove-source-files") || c.Name == "rclone move"
	switch host, folder := splitRemote(destination); {
	case !isRemote(destination):
		a.Pass("edits", c.Name)
		a.Fills(destination)
		if !c.Has("-n") {
			a.LosesIn(destination, prunes)
		}
		if prunes {
			a.Pass("deletes", c.Name+" --delete")
		}
	case c.Has("-n"):
	case prunes:
		a.DoesElsewhere("writes to " + folder + " on " + host + ", and deletes what else is there")
	default:
		a.DoesElsewhere("writes to " + folder + " on " + host)
	}
	for _, source := range sources {
		switch host, file := splitRemote(source); {
		case !isRemote(source) && moves:
			a.packs(c, []string{source}, true)
		case !isRemote(source):
			a.Read(source)
		case moves:
			a.DoesElsewhere("deletes " + file + " on " + host)
		}
	}
}

// deleteAcross is for a program that deletes its operands, wherever they are.
func (a *Analyzer) deleteAcross(c *Call) {
	a.deletion(c)
	for _, operand := range c.Operands {
		if isRemote(operand) {
			host, file := splitRemote(operand)
			a.DoesElsewhere("deletes " + file + " on " + host)
		} else {
			a.ChangeTree(report.Removing, operand)
		}
	}
}
