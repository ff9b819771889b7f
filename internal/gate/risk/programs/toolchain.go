package programs

import (
	"go/version"
	"path"
	"slices"
	"strings"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/world"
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
func (a *Analyzer) launch(program string) {
	switch {
	case a.World.Blank:
		return
	case program == "go":
		a.launchGo()
	case slices.Contains(checkForUpdates, program):
		a.Pass("contacts", program)
	}
	for _, p := range pins {
		if slices.Contains(p.programs, program) && a.projectHas(p.file, p.keys...) {
			a.Doubt(program + " may download or run what " + p.file + " names")
		}
	}
}

// launchGo follows go.dev/doc/toolchain.
func (a *Analyzer) launchGo() {
	setting, _ := a.World.Getenv("GOTOOLCHAIN")
	if setting == "local" {
		return
	}
	installed := a.installedGo()
	if named, _, _ := strings.Cut(setting, "+"); version.IsValid(named) && named != installed {
		a.Doubt("go may download and run the toolchain that GOTOOLCHAIN names")
	}
	for _, file := range []string{"go.work", "go.mod"} {
		isNewer := func(text string) bool { return !hole.Known(text) || version.Compare(wantedGo(text), installed) > 0 }
		if slices.ContainsFunc(a.projectFiles(file), isNewer) {
			a.Doubt("go may download and run the newer toolchain that " + file + " asks for")
		}
	}
}

// installedGo returns the version of the go on the PATH, or else the last that never changes toolchain.
func (a *Analyzer) installedGo() string {
	for _, folder := range a.World.Path() {
		if program := a.World.Real(folder + "/go"); a.World.Stat(program).Exists {
			first, _, _ := strings.Cut(a.World.Text(path.Dir(path.Dir(program))+"/VERSION"), "\n")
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
func (a *Analyzer) npmQuery(c *Call) {
	if a.projectHas(".npmrc", "registry", "proxy", "cache", "logs-dir") {
		a.Doubt(c.Name + " may contact the registry, or write to the folder, that the project's .npmrc names")
	}
}

// projectHas reports whether the project has the file, with one of keys in it if any are given.
func (a *Analyzer) projectHas(file string, keys ...string) bool {
	return slices.ContainsFunc(a.projectFiles(file), func(text string) bool {
		holds := func(key string) bool { return strings.Contains(text, key) }
		return len(keys) == 0 || !hole.Known(text) || slices.ContainsFunc(keys, holds)
	})
}

// projectFiles returns the text of the nearest file of that name, for each folder that the command may
// be in. The hidden files of the home folder are the user's own settings, and so are left out.
func (a *Analyzer) projectFiles(name string) (texts []string) {
	isWritten := func(file string, _ bool) bool { return path.Base(file) == name }
	if a.HasChanged(isWritten) || !hole.Known(strings.Join(a.At().Dirs, "")) {
		return []string{hole.AnyText}
	}
	for _, dir := range a.At().Dirs {
		for folder := a.World.Real(dir); folder != "/"; folder = path.Dir(folder) {
			isSetting := folder == a.World.Home && name[0] == '.'
			if file := world.Under(folder, name); a.World.Stat(file).Exists && !isSetting {
				texts = append(texts, a.World.Text(file))
				break
			}
		}
	}
	return texts
}
