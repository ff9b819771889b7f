package fix

import (
	"path"
	"slices"
	"strings"
)

// format is a kind of archive or of compressed file.
type format struct {
	name, magic string
	offset      int      // of the magic number
	endings     []string // the first is that of a lone compressed file
	tarLetter   string
	programs    []string // by role
}

// The roles of a format's programs.
const (
	unpacks = iota // with no flag
	packs
	prints
)

var formats = []format{
	{"gzip", "\x1f\x8b", 0, []string{".gz", ".tgz"}, "z", []string{"gunzip", "gzip", "zcat"}},
	{"bzip2", "BZh", 0, []string{".bz2", ".tbz2", ".tbz"}, "j", []string{"bunzip2", "bzip2", "bzcat"}},
	{"xz", "\xfd7zXZ\x00", 0, []string{".xz", ".txz"}, "J", []string{"unxz", "xz", "xzcat"}},
	{"zstd", "\x28\xb5\x2f\xfd", 0, []string{".zst", ".tzst"}, "", []string{"unzstd", "zstd", "zstdcat"}},
	{"zip", "PK\x03\x04", 0, []string{".zip"}, "", []string{"unzip"}},
	{"tar", "ustar", 257, []string{".tar"}, "", []string{"tar"}},
}

func (f format) explain(file word) string { return file.text + " is in " + f.name + " format" }

func findFormat(fits func(format) bool) (format, bool) {
	if at := slices.IndexFunc(formats, fits); at >= 0 {
		return formats[at], true
	}
	return format{}, false
}

func formatByName(file string) (format, bool) {
	return findFormat(func(f format) bool { return slices.Contains(f.endings, lower(path.Ext(file))) })
}

func isArchiveName(file string) bool {
	_, found := formatByName(file)
	return found
}

func isTarName(file string) bool {
	return isArchiveName(file) && (strings.Contains(file, ".tar.") || strings.HasPrefix(path.Ext(file), ".t"))
}

// formatOf goes by a file's first bytes. Its name serves only if there are none, and the program rejected the format.
func (a *attempt) formatOf(file word) (format, bool) {
	head := a.head(file.text, 512)
	if head == "" && a.output.says("wrong-format") && (a.secondhand() || !a.missing(file.text)) {
		return formatByName(file.text)
	}
	return findFormat(func(f format) bool { return strings.HasPrefix(head[min(f.offset, len(head)):], f.magic) })
}

// fixArchive mends tar's flags, and picks the program that suits an archive.
func fixArchive(a *attempt, c call) Suggestion {
	operands := c.operands()
	switch {
	case c.moved || len(operands) == 0:
		return Suggestion{}
	case c.name() == "tar":
		return a.fixTar(c)
	case c.name() == "zip":
		return a.archiveFirst(operands)
	}
	used, isPacker := findFormat(func(f format) bool { return slices.Contains(f.programs, c.name()) })
	if !isPacker {
		return Suggestion{}
	}
	actual, known := a.formatOf(operands[0])
	isTarball := actual.name == "tar" || (used.name == "zip" && isTarName(operands[0].text))
	role := slices.Index(used.programs, c.name())
	switch {
	case !known || actual.name == used.name || (role == packs && !c.has("-d", "--decompress")):
		return Suggestion{}
	case role != unpacks && len(actual.programs) > prints:
		return because(actual.explain(operands[0]), a.replace(c.program, actual.programs[role]))
	case role == prints || c.has("-c", "-t", "-p"):
		return Suggestion{}
	}
	var folder word
	if used.name == "zip" {
		folder = c.value("-d")
	}
	return a.unpack(c, unpacking{actual, operands[0], folder, isTarball, c.has("-l")}, operands[1:])
}

// unpacking is what a command was to do with an archive.
type unpacking struct {
	format
	file, folder     word
	isTarball, lists bool
}

// unpack replaces c with the command that suits the archive, unless c has other operands that this would lose.
func (a *attempt) unpack(c call, u unpacking, others []word) Suggestion {
	if slices.ContainsFunc(others, func(w word) bool { return w != u.folder }) {
		return Suggestion{}
	}
	extract := u.programs[unpacks]
	var list, folderFlag string
	switch {
	case u.name == "zip":
		list, folderFlag = "unzip -l", " -d "
	case u.isTarball:
		extract = "tar xf"
		list, folderFlag = "tar tf", " -C "
	}
	command := extract
	if u.lists {
		command = list
	}
	if command == "" || (u.folder.text != "" && folderFlag == "") {
		return Suggestion{}
	}
	command += " " + a.source(u.file.span)
	if u.folder.text != "" {
		command += folderFlag + a.source(u.folder.span)
	}
	return because(u.explain(u.file), a.splice(span{c.program.start, c.last().end}, command))
}

// archiveFirst moves the name of the archive to create from the end to the front. Had the first been a file, tar
// would have overwritten it, and that must not pass for a slip.
func (a *attempt) archiveFirst(operands []word) Suggestion {
	first, last := operands[0], operands[len(operands)-1]
	spared := a.isFolder(first.text) || (a.output.says("zip-refusal") && !a.missing(first.text))
	if !spared || isArchiveName(first.text) || !isArchiveName(last.text) || !a.missing(last.text) {
		return Suggestion{}
	}
	return because("the archive goes first", a.moveBefore(last, first))
}
