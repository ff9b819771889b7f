package fix

import (
	"slices"
	"strings"
)

// bundles are the arguments of tar that are made of its usual one-letter flags, as xzf and -v are.
type bundles []word

func bundlesOf(c call) (found bundles) {
	for i, arg := range c.args {
		if (i == 0 || arg.isFlag()) && strings.Trim(strings.TrimPrefix(arg.text, "-"), "acfjJkptvxz") == "" {
			found = append(found, arg)
		}
	}
	return found
}

// with returns the bundle that holds one of the letters, or else the last.
func (b bundles) with(letters string) word {
	if at := slices.IndexFunc(b, func(w word) bool { return strings.ContainsAny(w.text, letters) }); at >= 0 {
		return b[at]
	}
	return b[len(b)-1]
}

func (b bundles) has(letters string) bool { return strings.ContainsAny(b.with(letters).text, letters) }

// fixTar handles the usual forms, in which the archive follows the bundle that holds f.
func (a *attempt) fixTar(c call) Suggestion {
	const lacksMode = "tar must be told to extract"
	if len(c.args) == 1 && isTarName(c.last().text) && !a.missing(c.last().text) {
		return because(lacksMode, a.insertAfter(c.program, "xf"))
	}
	flags := bundlesOf(c)
	if len(flags) == 0 || c.has("--file") {
		return Suggestion{}
	}
	bundle := flags.with("f")
	operands := c.args[slices.Index(c.args, bundle)+1:]
	if len(operands) == 0 || operands[0].isFlag() {
		return Suggestion{}
	}
	// An archive to create must be new, so that no correction overwrites one.
	isArchive := isArchiveName(operands[0].text) && a.missing(operands[0].text) == flags.has("c")
	takesOtherName := bundle.isFlag() && !strings.HasSuffix(bundle.text, "f") // -xfz reads the archive "z"
	switch {
	case isArchive && (takesOtherName || !flags.has("f")):
		mended := strings.ReplaceAll(bundle.text, "f", "") + "f"
		return because("f goes just before the archive", a.replace(bundle, mended))
	case flags.has("c"):
		return a.archiveFirst(operands)
	case flags.has("xt"):
		return a.fixTarFormat(c, flags, operands)
	case isArchive && flags.has("zjJ") && len(c.args) == 2:
		letters := strings.TrimPrefix(bundle.text, "-")
		return because(lacksMode, a.replace(bundle, strings.TrimSuffix(bundle.text, letters)+"x"+letters))
	}
	return Suggestion{}
}

// fixTarFormat suits a command that reads an archive to the archive's format.
func (a *attempt) fixTarFormat(c call, flags bundles, operands []word) Suggestion {
	file := operands[0]
	actual, known := a.formatOf(file)
	named, namesOne := findFormat(func(f format) bool { return flags.has(f.tarLetter) })
	isLoneFile := !isTarName(file.text) && isArchiveName(file.text) && a.output.says("not-tar")
	switch {
	case !known:
	case actual.name == "zip" || (isLoneFile && actual.name != "tar"):
		isUnderstood := func(w word) bool { return w.text == "-C" || w.text == "-v" }
		others := slices.DeleteFunc(slices.Clone(operands[1:]), isUnderstood)
		return a.unpack(c, unpacking{format: actual, file: file, folder: c.value("-C"), lists: flags.has("t")}, others)
	case namesOne && named.name != actual.name:
		wrong := flags.with(named.tarLetter)
		mended := strings.ReplaceAll(wrong.text, named.tarLetter, actual.tarLetter)
		if mended == "-" { // tar finds the format itself
			return because(actual.explain(file), a.splice(span{wrong.start - 1, wrong.end}, ""))
		}
		return because(actual.explain(file), a.replace(wrong, mended))
	}
	return Suggestion{}
}
