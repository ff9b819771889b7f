package programs

import (
	"slices"
	"strings"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
	"nacre/internal/gate/risk/world"
)

func (a *Analyzer) compress(c *Call) {
	expands := c.Has("-d") || strings.Contains(c.Name, "un")
	suffix := ".gz"
	for _, kind := range [][2]string{{"zip2", ".bz2"}, {"xz", ".xz"}, {"lzma", ".lzma"}, {"compress", ".Z"}} {
		if strings.HasSuffix(c.Name, kind[0]) {
			suffix = kind[1]
		}
	}
	for _, file := range c.Operands {
		a.MindsLinks = true // compressors refuse a file with other names
		a.Read(file)
		if c.Has("-c", "-t") || file == "-" {
			continue
		}
		result := file + suffix
		switch {
		case c.Has("-r"):
			file, result = world.Under(file, hole.SomePath), world.Under(file, hole.SomePath)
		case expands && strings.HasSuffix(file, suffix):
			result = strings.TrimSuffix(file, suffix)
		case expands && strings.HasSuffix(file, ".tgz"):
			result = strings.TrimSuffix(file, "gz") + "ar"
		case expands: // it tries several endings
			a.Pass("edits", c.Name)
			result = file
		}
		a.Change(report.Replacing, result)
		if !c.Has("-k") {
			a.Change(report.MovingAway, file)
		}
	}
}

// tar rewrites the old form, "tar czf FILE", into flags.
func (a *Analyzer) tar(c *Call) hole.Data {
	program := a.rules.Table.find("tar flags")
	args := c.Args
	if len(args) > 0 && hole.Known(args[0]) && !strings.HasPrefix(args[0], "-") {
		var flags []string
		letters, rest := args[0], args[1:]
		for _, letter := range letters {
			flags = append(flags, "-"+string(letter))
			if program.flags["-"+string(letter)].value == requiredValue && len(rest) > 0 {
				flags = append(flags, rest[0])
				rest = rest[1:]
			}
		}
		args = slices.Concat(flags, rest)
	}
	return a.call(c.Name, program, args)
}

func (a *Analyzer) archive(c *Call) {
	for _, file := range c.Values("-f") {
		switch {
		case isRemote(file):
			a.Pass("sends", c.Name)
		case strings.HasPrefix(file, hole.AnyText):
			a.Doubt("gives " + c.Name + " an archive that is not known until it runs, and could be on another machine")
		}
		a.Read(file)
		if c.Has("-c", "-r", "--delete") && !c.Has("-x", "-t") && file != "-" {
			a.Change(report.Writing, file)
		}
	}
	for _, folder := range append(c.Values("-C"), "") {
		if c.Has("-c", "-r") {
			a.packs(c, c.Operands, c.Has("--remove-files"))
			if c.value("-T", "") == "-" {
				a.packs(c, c.Input.Items("\n\x00"), c.Has("--remove-files"))
			}
		}
		if folder != "" {
			a.shell.Chdir(folder)
		}
	}
	if c.Has("-x") && !c.Has("-O") {
		a.unpack(c.Name, ".")
		if c.Has("-P") {
			a.Raise(report.Risky, c.Name+" -P writes wherever the archive says")
		}
	}
}

// packs is for the files that go into an archive, and are perhaps deleted then.
func (a *Analyzer) packs(c *Call, files []string, deletes bool) {
	a.ReadAll(files)
	if !deletes {
		return
	}
	for _, file := range files {
		a.ChangeTree(report.Removing, file)
	}
	a.Pass("deletes", c.Name)
}

func (a *Analyzer) unpack(program, folder string) {
	a.Note(report.Unknown, program+" writes whatever files are in the archive")
	a.Fills(folder)
}

func (a *Analyzer) zip(c *Call) {
	if len(c.Operands) == 0 {
		return
	}
	list := slices.IndexFunc(c.Args, func(arg string) bool { return arg == "-x" || arg == "-i" })
	if list >= 0 && list < slices.Index(c.Args, c.Operands[0]) {
		a.Doubt("nacre cannot tell which of zip's words is the archive")
	}
	archive := c.Operands[0]
	if name := archive[strings.LastIndexByte(archive, '/')+1:]; !strings.Contains(name, ".") {
		archive += ".zip"
	}
	if c.Operands[0] != "-" {
		a.Change(report.Writing, archive)
	}
	a.packs(c, c.Operands[1:], c.Has("-m"))
}

func (a *Analyzer) unzip(c *Call) {
	a.ReadAll(c.Operands[:min(len(c.Operands), 1)])
	onlyLists := c.Has("-l") && len(c.Operands) > 0 && slices.Index(c.Args, c.Operands[0]) == 1 &&
		strings.HasPrefix(c.flags[0].name, "-l")
	if !onlyLists {
		a.unpack(c.Name, c.value("-d", "."))
	}
}

func (a *Analyzer) cpio(c *Call) {
	if slices.ContainsFunc(slices.Concat(c.Values("-F"), c.Values("-I")), isRemote) {
		a.Pass("sends", c.Name)
	}
	switch {
	case c.Has("-p") && len(c.Operands) > 0:
		a.unpack(c.Name, c.Operands[0])
	case !c.Has("-t", "-o") || slices.ContainsFunc(c.flags, func(f flag) bool { return f.name == "" }):
		a.unpack(c.Name, ".")
	}
	if c.Has("-o", "-p") {
		a.ReadAll(c.Input.Items("\n\x00"))
	}
}
