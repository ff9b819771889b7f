package risk

import (
	"slices"
	"strings"
)

func (w *walker) compress(c *call) {
	expands := c.has("-d") || strings.Contains(c.name, "un")
	suffix := ".gz"
	for _, kind := range [][2]string{{"zip2", ".bz2"}, {"xz", ".xz"}, {"lzma", ".lzma"}, {"compress", ".Z"}} {
		if strings.HasSuffix(c.name, kind[0]) {
			suffix = kind[1]
		}
	}
	for _, file := range c.operands {
		if w.read(file); c.has("-c", "-t") || file == "-" {
			continue
		}
		result := file + suffix
		switch {
		case c.has("-r"):
			file, result = under(file, somePath), under(file, somePath)
		case expands && strings.HasSuffix(file, suffix):
			result = strings.TrimSuffix(file, suffix)
		case expands && strings.HasSuffix(file, ".tgz"):
			result = strings.TrimSuffix(file, "gz") + "ar"
		case expands: // it tries several endings
			w.pass("edits", c.name)
			result = file
		}
		if w.change(replaces, result); !c.has("-k") {
			w.change(movesAway, file)
		}
	}
}

// tar rewrites the old form, "tar czf FILE", into flags.
func (w *walker) tar(c *call) stream {
	program, args := w.judge.programs.find("tar flags"), c.args
	if len(args) > 0 && known(args[0]) && !strings.HasPrefix(args[0], "-") {
		var flags []string
		letters, rest := args[0], args[1:]
		for _, letter := range letters {
			flags = append(flags, "-"+string(letter))
			if program.flags["-"+string(letter)].value == requiredValue && len(rest) > 0 {
				flags, rest = append(flags, rest[0]), rest[1:]
			}
		}
		args = slices.Concat(flags, rest)
	}
	return w.call(c.name, program, args)
}

func (w *walker) archive(c *call) {
	for _, file := range c.values("-f") {
		switch {
		case isRemote(file):
			w.pass("sends", c.name)
		case strings.HasPrefix(file, anyText):
			w.doubt("gives " + c.name + " an archive that is not known until it runs, and could be on another machine")
		}
		if w.read(file); c.has("-c", "-r", "--delete") && !c.has("-x", "-t") && file != "-" {
			w.change(writes, file)
		}
	}
	for _, folder := range append(c.values("-C"), "") {
		if c.has("-c", "-r") {
			w.packs(c, c.operands, c.has("--remove-files"))
			if c.value("-T", "") == "-" {
				w.packs(c, c.input.items("\n\x00"), c.has("--remove-files"))
			}
		}
		if folder != "" {
			w.dirs = w.locate(folder)
		}
	}
	if c.has("-x") && !c.has("-O") {
		w.unpack(c.name, ".")
		if c.has("-P") {
			w.Raise(Risky, c.name+" -P writes wherever the archive says")
		}
	}
}

// packs is for the files that go into an archive, and are perhaps deleted then.
func (w *walker) packs(c *call, files []string, deletes bool) {
	if w.readAll(files); !deletes {
		return
	}
	for _, file := range files {
		w.changeTree(removes, file)
	}
	w.pass("deletes", c.name)
}

func (w *walker) unpack(program, folder string) {
	w.report(Unknown, program+" writes whatever files are in the archive")
	w.fills(folder)
}

// fills is for a folder that gets files whose names are not known.
func (w *walker) fills(folder string) {
	for _, place := range w.locate(folder) {
		if known(place) && w.world.delicate(under(w.world.real(place), "file"), false) == "" {
			w.watch(w.world.real(place))
		} else {
			w.change(writes, under(place, somePath))
		}
	}
}

func (w *walker) zip(c *call) {
	if len(c.operands) == 0 {
		return
	}
	if list := slices.IndexFunc(c.args, func(arg string) bool { return arg == "-x" || arg == "-i" }); list >= 0 && list < slices.Index(c.args, c.operands[0]) {
		w.doubt("nacre cannot tell which of zip's words is the archive")
	}
	archive := c.operands[0]
	if name := archive[strings.LastIndexByte(archive, '/')+1:]; !strings.Contains(name, ".") {
		archive += ".zip"
	}
	if c.operands[0] != "-" {
		w.change(writes, archive)
	}
	w.packs(c, c.operands[1:], c.has("-m"))
}

func (w *walker) unzip(c *call) {
	if w.readAll(c.operands[:min(len(c.operands), 1)]); !c.has("-l") || len(c.operands) == 0 || slices.Index(c.args, c.operands[0]) != 1 || !strings.HasPrefix(c.flags[0].name, "-l") {
		w.unpack(c.name, c.value("-d", "."))
	}
}

func (w *walker) cpio(c *call) {
	if slices.ContainsFunc(slices.Concat(c.values("-F"), c.values("-I")), isRemote) {
		w.pass("sends", c.name)
	}
	switch {
	case c.has("-p") && len(c.operands) > 0:
		w.unpack(c.name, c.operands[0])
	case !c.has("-t", "-o") || slices.ContainsFunc(c.flags, func(f flag) bool { return f.name == "" }):
		w.unpack(c.name, ".")
	}
	if c.has("-o", "-p") {
		w.readAll(c.input.items("\n\x00"))
	}
}
