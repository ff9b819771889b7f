package risk

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/gate/change"
	"nacre/internal/secret"
)

// world is the disk, with what its places mean. Its paths have their links followed.
type world struct {
	disk
	dir, home string
	temp      []string
	own       []string
	path      []string // the folders of programs
	localPath []string // those of them that the working folder supplies, as they are written
}

func (j *Judge) survey() *world {
	x := &world{disk: newDisk()}
	variable := func(name string) string {
		value, _ := j.Getenv(name)
		return value
	}
	x.dir = x.real(j.Dir)
	if home := variable("HOME"); path.IsAbs(home) {
		x.home = x.real(home)
	}
	x.temp = []string{x.real("/tmp")}
	if private := variable("TMPDIR"); path.IsAbs(private) {
		if private = x.real(private); change.Within(private, x.temp[0]) {
			x.temp = nil // the user has been given a part of it
		}
		x.temp = append(x.temp, private)
	}
	for _, own := range j.Own {
		if own = x.real(own); !change.Within(x.dir, own) {
			x.own = append(x.own, own)
		}
	}
	for _, folder := range filepath.SplitList(variable("PATH")) {
		if !path.IsAbs(folder) || (change.Within(folder, j.Dir) && !change.Within(x.home, x.dir) && !isSystem(x.dir)) {
			x.localPath = append(x.localPath, folder)
		}
		if path.IsAbs(folder) {
			x.path = append(x.path, x.real(folder))
		}
	}
	return x
}

// substitutedFile stands for the pipe of any process substitution.
const substitutedFile = "/dev/fd/63"

var (
	systemFolders = []string{"/bin", "/boot", "/dev", "/etc", "/lib", "/lib32", "/lib64", "/proc", "/run", "/sbin", "/sys", "/usr",
		"/var/lib", "/var/spool", "/private/etc", "/Library", "/System"}
	notSystem = []string{"/dev/shm", "/run/media", "/usr/home", "/usr/src", "/usr/local/src"}

	streams = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/stdout", "/dev/stderr",
		"/dev/fd/1", "/dev/fd/2", substitutedFile}

	startUpFiles = []string{".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases", ".profile", ".zshrc", ".zshenv",
		".zprofile", ".zlogin", ".zlogout", ".kshrc", ".cshrc", ".tcshrc", "config.fish", ".inputrc", ".xinitrc", ".xprofile", ".xsession",
		".vimrc", ".exrc", ".tmux.conf", ".gitconfig", ".envrc", "authorized_keys"}
	startUpFolders = []string{".config/autostart", ".config/systemd", ".config/fish", ".config/git", "Library/LaunchAgents"}
)

func isSystem(file string) bool {
	return file == "/" || change.Within(file, systemFolders...) && !change.Within(file, notSystem...)
}

// isKernels reports whether file is a device or a control of the kernel, and so not something to save.
func isKernels(file string) bool {
	return isSystem(file) && change.Within(file, "/dev", "/proc", "/sys")
}

// isStream reports whether file is a device that it is harmless to read or write.
func isStream(file string) bool {
	return strings.HasPrefix(file, "/dev/") && (slices.Contains(streams, file) || file == "/dev/stdin" || change.Within(file, "/dev/fd"))
}

// near reports whether file is under the working folder or the temporary one.
func (x *world) near(file string) bool {
	own := !isSystem(file) || change.Within(file, x.home) && strings.HasPrefix(x.home, "/var/") // a service's home
	return own && x.dir != "/" && change.Within(file, x.dir) || x.inTemp(file)
}

func (x *world) inTemp(file string) bool {
	return slices.ContainsFunc(x.temp, func(temp string) bool {
		inHome := change.Within(x.home, temp) && change.Within(file, x.home)
		return file != temp && change.Within(file, temp) && !inHome
	})
}

const mayHoldCredentials = "which may hold credentials"

// guarded says why merely reading file is risky, or returns "".
func (x *world) guarded(file string) string {
	switch {
	case isStream(file):
	case change.Within(file, "/dev/tcp"), change.Within(file, "/dev/udp"):
		return "a network connection"
	case change.Within(file, "/dev") && !change.Within(file, "/dev/shm"), file == "/proc/kcore", change.Within(file, "/proc") && path.Base(file) == "mem":
		return "a device"
	case change.Within(file, "/proc") && (strings.Contains(file, "/root/") || strings.Contains(file, "/cwd/") || strings.Contains(file, "/fd/")):
		return "another process's file"
	case change.Within(file, x.own...):
		return "one of nacre's own files"
	case secret.SensitivePath(file):
		return mayHoldCredentials
	}
	return ""
}

// delicate says why changing file, or with tree all that is beneath it, is risky, or returns "".
func (x *world) delicate(file string, tree bool) string {
	holds := func(inner string) bool { return tree && change.Within(inner, file) }
	switch lower, guarded := strings.ToLower(file), x.guarded(file); {
	case strings.Contains(lower, "/.git/"), strings.HasSuffix(lower, "/.git"):
		return "part of a repository's configuration, hooks or history"
	case guarded != "":
		return guarded
	case x.stat(file).mode&(fs.ModeDevice|fs.ModeNamedPipe|fs.ModeSocket) != 0, isStream(file):
		return "a device, pipe or socket"
	case slices.Contains(startUpFiles, path.Base(lower)), x.isSetting(file):
		return "a start-up or settings file"
	case slices.Contains(x.path, path.Dir(file)):
		return "in a folder of programs"
	case holds(x.home):
		return "which holds the whole home folder"
	case slices.ContainsFunc(x.own, holds):
		return "which holds nacre's own files"
	case !x.near(file):
		return "outside the working folder"
	}
	return ""
}

// isSetting reports whether file is hidden in the home folder, and the user is not working there.
func (x *world) isSetting(file string) bool {
	inHome, found := strings.CutPrefix(file, x.home+"/")
	if !found || x.home == "" {
		return false
	}
	top, _, _ := strings.Cut(inHome, "/")
	return change.Within(inHome, startUpFolders...) || top[0] == '.' && !change.Within(x.dir, x.home+"/"+top) && !x.inTemp(file)
}

// name returns file as the user would write it.
func (x *world) name(file string) string {
	if folder, _, absent := strings.Cut(file, "/"+absentName); absent {
		return "what it finds in " + x.name(cmp.Or(folder, "/"))
	}
	if folder, name := path.Split(file); wild(name) && strings.Trim(name, holes) == "" {
		if folder == "" {
			return "files"
		}
		return "files in " + x.name(path.Clean(folder))
	}
	return shown(change.Places{Dir: x.dir, Home: x.home}.Name(file))
}
