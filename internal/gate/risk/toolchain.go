package risk

import (
	"go/version"
	"io"
	"os"
	"path"
	"slices"
	"strings"
)

// Many tools start as a launcher, which lets the project choose what is run, even for --version.

// pin is a file of a project that has a launcher download or run something else.
type pin struct {
	programs []string
	file     string
	keys     []string // it counts only if it holds one of these, if there are any
}

var pins = []pin{
	{[]string{"cargo", "rustc"}, "rust-toolchain.toml", nil},
	{[]string{"cargo", "rustc"}, "rust-toolchain", nil},
	{[]string{"yarn"}, ".yarnrc.yml", []string{"yarnPath", "plugins"}},
	{[]string{"yarn"}, ".yarnrc", []string{"yarn-path"}},
	{[]string{"yarn", "pnpm"}, "package.json", []string{`"packageManager"`}},
	{[]string{"pnpm"}, ".pnpmfile.cjs", nil},
	{[]string{"composer"}, "composer.json", nil}, // its plugins
	{[]string{"poetry"}, ".poetry/plugins", nil},
	{[]string{"dotnet"}, "global.json", []string{`"paths"`}},
}

// checkForUpdates holds the programs that ask their maker for a newer version, whatever they are told.
var checkForUpdates = []string{"terraform", "az", "heroku", "vercel"}

// launch judges what a program does before it looks at its arguments.
func (w *walker) launch(program string) {
	switch {
	case w.world.blank:
		return
	case program == "go":
		w.launchGo()
	case slices.Contains(checkForUpdates, program):
		w.pass("contacts", program)
	}
	for _, p := range pins {
		if slices.Contains(p.programs, program) && w.projectHas(p.file, p.keys...) {
			w.doubt(program + " may download or run what " + p.file + " names")
		}
	}
}

// launchGo follows go.dev/doc/toolchain.
func (w *walker) launchGo() {
	setting, _ := w.judge.Getenv("GOTOOLCHAIN")
	if setting == "local" {
		return
	}
	installed := w.installedGo()
	if named, _, _ := strings.Cut(setting, "+"); version.IsValid(named) && named != installed {
		w.doubt("go may download and run the toolchain that GOTOOLCHAIN names")
	}
	for _, file := range []string{"go.work", "go.mod"} {
		isNewer := func(text string) bool { return !known(text) || version.Compare(wantedGo(text), installed) > 0 }
		if slices.ContainsFunc(w.projectFiles(file), isNewer) {
			w.doubt("go may download and run the newer toolchain that " + file + " asks for")
		}
	}
}

// installedGo returns the version of the go on the PATH, or else the last that never changes toolchain.
func (w *walker) installedGo() string {
	for _, folder := range w.world.path {
		if program := w.world.real(folder + "/go"); w.world.stat(program).exists {
			first, _, _ := strings.Cut(w.world.text(path.Dir(path.Dir(program))+"/VERSION"), "\n")
			if version.IsValid(first) {
				return first
			}
			break
		}
	}
	return "go1.20"
}

// wantedGo returns the later of the versions in the go and toolchain lines of a go.mod or a go.work.
func wantedGo(text string) (wanted string) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "//")
		words := strings.Fields(line)
		if len(words) != 2 || (words[0] != "go" && words[0] != "toolchain") {
			continue
		}
		if named := "go" + strings.TrimPrefix(words[1], "go"); version.Compare(named, wanted) > 0 {
			wanted = named
		}
	}
	return wanted
}

// npmQuery is for npm's commands that only look. npm still writes a log and checks for updates,
// and the project can say where.
func (w *walker) npmQuery(c *call) {
	if w.projectHas(".npmrc", "registry", "proxy", "cache", "logs-dir") {
		w.doubt(c.name + " may contact the registry, or write to the folder, that the project's .npmrc names")
	}
}

// projectHas reports whether the project has the file, with one of keys in it if any are given.
func (w *walker) projectHas(file string, keys ...string) bool {
	return slices.ContainsFunc(w.projectFiles(file), func(text string) bool {
		holds := func(key string) bool { return strings.Contains(text, key) }
		return len(keys) == 0 || !known(text) || slices.ContainsFunc(keys, holds)
	})
}

// projectFiles returns the text of the nearest file of that name, for each folder that the command may
// be in. The hidden files of the home folder are the user's own settings, and so are left out.
func (w *walker) projectFiles(name string) (texts []string) {
	isWritten := func(e effect) bool { return e.access != reads && path.Base(e.path) == name }
	if slices.ContainsFunc(w.effects, isWritten) || !known(strings.Join(w.dirs, "")) {
		return []string{anyText}
	}
	for _, dir := range w.dirs {
		for folder := w.world.real(dir); folder != "/"; folder = path.Dir(folder) {
			isSetting := folder == w.world.home && name[0] == '.'
			if file := under(folder, name); w.world.stat(file).exists && !isSetting {
				texts = append(texts, w.world.text(file))
				break
			}
		}
	}
	return texts
}

// text returns the start of a regular file, or "".
func (d *disk) text(file string) string {
	const most = 1 << 20
	if found := d.stat(d.real(file)); !found.exists || !found.mode.IsRegular() {
		return ""
	}
	opened, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer func() { _ = opened.Close() }()
	data, _ := io.ReadAll(io.LimitReader(opened, most)) // what was read is all that the program could read too
	return string(data)
}
