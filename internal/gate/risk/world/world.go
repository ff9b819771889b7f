// Package world is a read-only, cached view of the machine that a command will run on: its files, its environment,
// and which of its places are delicate.
package world

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/gate/change"
	"nacre/internal/gate/risk/hole"
	"nacre/internal/secret"
)

// World is the disk, with what its places mean. Its paths have their links followed.
type World struct {
	disk
	// Getenv looks up the environment that the command will get.
	Getenv func(name string) (string, bool)
	// Start is the working folder as it was given.
	Start     string
	Dir, Home string
	Temp      []string // the temporary folders
	own       []string
	path      []string // the absolute folders of programs, as they are written
	realPath  []string // the same with their links followed, once Path has been called
	LocalPath []string // the folders of programs that the working folder supplies, as they are written
}

// Survey returns the world of a command that starts in dir. ownFiles is nacre's own files and folders.
func Survey(dir string, getenv func(string) (string, bool), ownFiles []string) *World {
	x := &World{disk: newDisk(), Getenv: getenv, Start: dir}
	variable := func(name string) string {
		value, _ := getenv(name)
		return value
	}
	x.Dir = x.Real(dir)
	if home := variable("HOME"); path.IsAbs(home) {
		x.Home = x.Real(home)
	}
	x.Temp = []string{x.Real("/tmp")}
	if private := variable("TMPDIR"); path.IsAbs(private) {
		private = x.Real(private)
		if change.Within(private, x.Temp[0]) {
			x.Temp = nil // the user has been given a part of it
		}
		x.Temp = append(x.Temp, private)
	}
	for _, own := range ownFiles {
		own = x.Real(own)
		if !change.Within(x.Dir, own) {
			x.own = append(x.own, own)
		}
	}
	for _, folder := range filepath.SplitList(variable("PATH")) {
		if !path.IsAbs(folder) || (change.Within(folder, dir) && !change.Within(x.Home, x.Dir) && !IsSystem(x.Dir)) {
			x.LocalPath = append(x.LocalPath, folder)
		}
		if path.IsAbs(folder) {
			x.path = append(x.path, folder)
		}
	}
	return x
}

// Path returns the folders of programs. Their links are followed on the first call, which most commands never make.
func (x *World) Path() []string {
	if x.realPath == nil {
		for _, folder := range x.path {
			x.realPath = append(x.realPath, x.Real(folder))
		}
	}
	return x.realPath
}

// SubstitutedFile stands for the pipe of any process substitution.
const SubstitutedFile = "/dev/fd/63"

var (
	systemFolders = []string{
		"/bin", "/boot", "/dev", "/etc", "/lib", "/lib32", "/lib64", "/proc", "/run", "/sbin", "/sys", "/usr",
		"/var/lib", "/var/spool", "/private/etc", "/Library", "/System",
	}
	notSystem = []string{"/dev/shm", "/run/media", "/usr/home", "/usr/src", "/usr/local/src"}

	streams = []string{
		"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/stdout", "/dev/stderr",
		"/dev/fd/1", "/dev/fd/2", SubstitutedFile,
	}

	startUpFiles = []string{
		".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases", ".profile", ".zshrc", ".zshenv",
		".zprofile", ".zlogin", ".zlogout", ".kshrc", ".cshrc", ".tcshrc", "config.fish", ".inputrc", ".xinitrc",
		".xprofile", ".xsession", ".vimrc", ".exrc", ".tmux.conf", ".gitconfig", ".envrc", "authorized_keys",
	}
	startUpFolders = []string{
		".config/autostart", ".config/systemd", ".config/fish", ".config/git", "Library/LaunchAgents",
	}
)

// IsSystem reports whether file belongs to the operating system.
func IsSystem(file string) bool {
	return file == "/" || (change.Within(file, systemFolders...) && !change.Within(file, notSystem...))
}

// IsKernelFile reports whether file is a device or a control of the kernel, and so not something to save.
func IsKernelFile(file string) bool {
	return IsSystem(file) && change.Within(file, "/dev", "/proc", "/sys")
}

// IsStream reports whether file is a device that it is harmless to read or write.
func IsStream(file string) bool {
	return strings.HasPrefix(file, "/dev/") && (IsSink(file) || file == "/dev/stdin" || change.Within(file, "/dev/fd"))
}

// Near reports whether file is under the working folder or the temporary one.
func (x *World) Near(file string) bool {
	inServicesHome := change.Within(file, x.Home) && strings.HasPrefix(x.Home, "/var/")
	isUsers := !IsSystem(file) || inServicesHome
	inWorkingFolder := isUsers && x.Dir != "/" && change.Within(file, x.Dir)
	return inWorkingFolder || x.InTemp(file)
}

// InTemp reports whether file is under a temporary folder.
func (x *World) InTemp(file string) bool {
	return slices.ContainsFunc(x.Temp, func(temp string) bool {
		inHome := change.Within(x.Home, temp) && change.Within(file, x.Home)
		return file != temp && change.Within(file, temp) && !inHome
	})
}

// MayHoldCredentials is one of the reasons that a file is guarded.
const MayHoldCredentials = "which may hold credentials"

// Guarded says why merely reading file is risky, or returns "".
func (x *World) Guarded(file string) string {
	inProc := change.Within(file, "/proc")
	isMemory := file == "/proc/kcore" || (inProc && path.Base(file) == "mem")
	has := func(element string) bool { return strings.Contains(file, element) }
	switch {
	case IsStream(file):
	case change.Within(file, "/dev/tcp"), change.Within(file, "/dev/udp"):
		return "a network connection"
	case change.Within(file, "/dev") && !change.Within(file, "/dev/shm"), isMemory:
		return "a device"
	case inProc && (has("/root/") || has("/cwd/") || has("/fd/")):
		return "another process's file"
	case change.Within(file, x.own...):
		return "one of nacre's own files"
	case secret.SensitivePath(file):
		return MayHoldCredentials
	}
	return ""
}

// Delicate says why changing file, or with tree all that is beneath it, is risky, or returns "".
func (x *World) Delicate(file string, tree bool) string {
	holds := func(inner string) bool { return tree && change.Within(inner, file) }
	switch lower, guarded := strings.ToLower(file), x.Guarded(file); {
	case strings.Contains(lower, "/.git/"), strings.HasSuffix(lower, "/.git"):
		return "part of a repository's configuration, hooks or history"
	case guarded != "":
		return guarded
	case x.Stat(file).Mode&(fs.ModeDevice|fs.ModeNamedPipe|fs.ModeSocket) != 0, IsStream(file):
		return "a device, pipe or socket"
	case IsStartUpFile(lower), x.isSetting(file):
		return "a start-up or settings file"
	case slices.Contains(x.Path(), path.Dir(file)):
		return "in a folder of programs"
	case holds(x.Home):
		return "which holds the whole home folder"
	case slices.ContainsFunc(x.own, holds):
		return "which holds nacre's own files"
	case !x.Near(file):
		return "outside the working folder"
	}
	return ""
}

// isSetting reports whether file is hidden in the home folder, and the user is not working there.
func (x *World) isSetting(file string) bool {
	inHome, found := strings.CutPrefix(file, x.Home+"/")
	if !found || x.Home == "" {
		return false
	}
	top, _, _ := strings.Cut(inHome, "/")
	if change.Within(inHome, startUpFolders...) {
		return true
	}
	return top[0] == '.' && !change.Within(x.Dir, x.Home+"/"+top) && !x.InTemp(file)
}

// IsStartUpFile reports whether a shell or another program runs a file of that name by itself.
func IsStartUpFile(file string) bool { return slices.Contains(startUpFiles, path.Base(file)) }

// IsStartUp reports whether file, which is in the home folder, is one of those or in a folder of them.
func IsStartUp(file, home string) bool {
	inHome, found := strings.CutPrefix(file, home+"/")
	return found && (slices.Contains(startUpFiles, inHome) || change.Within(inHome, startUpFolders...))
}

// IsSink reports whether writing to file changes nothing.
func IsSink(file string) bool { return slices.Contains(streams, file) }

// Name returns file as the user would write it.
func (x *World) Name(file string) string {
	if folder, _, absent := strings.Cut(file, "/"+AbsentName); absent {
		return "what it finds in " + x.Name(cmp.Or(folder, "/"))
	}
	if folder, name := path.Split(file); hole.Wild(name) && strings.Trim(name, hole.All) == "" {
		switch folder = path.Clean(folder); {
		case folder == ".":
			return "files"
		case hole.Wild(folder) && strings.Trim(folder, hole.All+"/") == "":
			return "files in some folder"
		}
		return "files in " + x.Name(folder)
	}
	return hole.Shown(change.Places{Dir: x.Dir, Home: x.Home}.Name(file))
}

// AbsentName stands in where a search finds nothing.
const AbsentName = "(nothing)"

// The folders of a machine that cannot be looked at.
const (
	remoteHome = "/~"
	remoteDir  = "/(working folder)"
)

// Remote returns the world of another machine or of a container, in which nothing can be seen.
func Remote() *World {
	x := &World{disk: newDisk(), Start: remoteDir, Dir: remoteDir, Home: remoteHome, Temp: []string{"/tmp"}}
	x.Getenv = func(name string) (string, bool) { return remoteHome, name == "HOME" }
	x.Blank = true
	return x
}

// RemoteName is Name for a file of another machine.
func RemoteName(file string) string {
	file = path.Clean(file)
	switch {
	case file == remoteDir:
		return "."
	case strings.HasPrefix(file, remoteHome):
		return hole.Shown(file[1:])
	}
	return hole.Shown(strings.TrimPrefix(file, remoteDir+"/"))
}
