package programs

import (
	"os"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
	"nacre/internal/gate/risk/world"
)

// allowed returns the entry of the user's list that args begin with. It holds only where undo does.
func (a *Analyzer) allowed(args []string) (found report.Vouch) {
	for _, words := range a.rules.Allow {
		if len(args) < len(words) || !slices.Equal(args[:len(words)], words) {
			continue
		}
		rest := args[len(words):]
		if !a.StaysHere() || slices.ContainsFunc(rest, a.leadsAway) {
			continue
		}
		found = report.Vouch{Prefix: strings.Join(words, " "), Except: a.namesProgram(words, rest)}
		if found.Except == "" {
			break
		}
	}
	return found
}

// leadsAway reports whether an argument, or the value of a flag, is a path outside the working folder.
func (a *Analyzer) leadsAway(arg string) bool {
	if strings.HasPrefix(arg, "-") && len(arg) > 2 && !strings.Contains(arg, "=") {
		arg = arg[2:]
	}
	file := a.World.Real(a.Here(arg[strings.IndexByte(arg, '=')+1:]))
	return !a.World.Near(file) && !world.IsStream(file) && !slices.Contains(a.World.Temp, file)
}

// namesProgram returns the first of args that may choose a program or code for prefix to run, or "".
func (a *Analyzer) namesProgram(prefix, args []string) string {
	for i, arg := range args {
		name, value, attached := strings.Cut(arg, "=")
		if !strings.HasPrefix(arg, "-") {
			choosesToolchain := i == 0 && strings.HasPrefix(arg, "+") // as in cargo +nightly
			if (attached && isSetting(name) && !isSwitchValue(value)) || choosesToolchain || isPluginGoal(prefix, arg) {
				return name
			}
			continue
		}
		if !attached && i+1 < len(args) {
			value = args[i+1]
		}
		if hole.Wild(name) || isProgramFlag(prefix, name) || a.isExecutable(value) {
			return name
		}
	}
	return ""
}

// isSetting reports whether name is that of a variable or a setting, as in CC:=cc and core.pager=less.
func isSetting(name string) bool {
	return syntax.ValidName(strings.NewReplacer(".", "_", "-", "_").Replace(strings.TrimRight(name, ":+?!")))
}

// isSwitchValue reports whether value only turns something on or off, as in "make V=1".
func isSwitchValue(value string) bool {
	return hole.Numeric(value) || slices.Contains(strings.Fields("true false yes no on off"), strings.ToLower(value))
}

// isPluginGoal reports whether arg has Maven fetch and run a plugin, as exec:exec does.
func isPluginGoal(prefix []string, arg string) bool {
	return strings.HasPrefix(path.Base(prefix[0]), "mvn") && strings.Contains(arg, ":")
}

func (a *Analyzer) isExecutable(word string) bool {
	info, err := os.Stat(a.Here(word))
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

// programWords are what the names of such flags are made of, in any tool.
var programWords = []string{
	"exec", "eval", "shell", "script", "command", "cmd", "program", "plugin", "require", "import", "loader", "preload",
	"wrapper", "runner", "hook", "config", "editor", "pager", "compiler", "linker", "interpreter", "tool", "agent",
	"node-options", "setup", "makefile",
}

// programFlags holds the others, for each group of tools: whole names, and letters that may be in a cluster.
var programFlags = []struct{ tools, names, letters string }{
	{"go", "ldflags gcflags asmflags gccgoflags overlay modfile", ""},
	{"make gmake", "file include-dir environment-overrides ev eva", "fEIe"},
	{"cargo", "manifest-path", "Z"},
	{"rustc rustdoc", "extern sysroot", "CZ"},
	{"npm pnpm yarn", "registry git browser call prefix use-yarnrc", "cr"},
	{"node nodejs mocha bun", "file print reporter test-reporter env-file", "erp"},
	{"jest vitest", "reporter reporters transform preset resolver env environment testEnvironment", "c"},
	{"eslint", "rulesdir parser format", "cf"},
	{"pytest", "pdbcls override-ini pyargs tx", "pco"},
	{"tox", "override conf", "cx"},
	{"gcc g++ cc c++ clang clang++", "specs fuse-ld Xclang", "B"},
	{"cmake ctest", "preset", "CDEP"},
	{"ninja just", "justfile set chooser", "cft"},
	{"gradle gradlew mvn mvnw ant", "build-file settings settings-file file lib", "DIPbfs"},
	{"rake rspec ruby", "rakefile libdir rakelib", "EIRefpr"},
	{"java javac", "processor processorpath cp classpath", "J"},
	{"dotnet", "property logger test-adapter-path", "p"},
}

// isProgramFlag reports whether flag takes a program, code, or settings that can name a program.
func isProgramFlag(prefix []string, flag string) bool {
	name := strings.TrimLeft(flag, "-")
	holds := func(word string) bool { return strings.Contains(strings.ToLower(name), word) }
	turnsOff := strings.HasPrefix(name, "no-") || strings.HasPrefix(name, "ignore-")
	if slices.ContainsFunc(programWords, holds) && !turnsOff {
		return true
	}
	for _, group := range programFlags {
		isTool := func(word string) bool { return slices.Contains(strings.Fields(group.tools), path.Base(word)) }
		if slices.ContainsFunc(prefix, isTool) &&
			(slices.Contains(strings.Fields(group.names), name) || hasLetter(flag, group.letters)) {
			return true
		}
	}
	return false
}

// hasLetter reports whether flag is a short one of letters, or a small cluster with one. In a longer
// word, as in -Wall or -fPIC, only the first letter is a flag.
func hasLetter(flag, letters string) bool {
	const longestCluster = len("-abc")
	if len(flag) < 2 || flag[1] == '-' {
		return false
	}
	if len(flag) > longestCluster {
		flag = flag[:2]
	}
	return strings.ContainsAny(flag, letters)
}
