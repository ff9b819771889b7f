//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/change"
	"nacre/internal/gate/restrict"
)

// zone is what a command may do with a path.
type zone uint8

const (
	hidden zone = iota
	readable
	// device is for /dev/null and its like, which may be written to but not changed.
	device
	// scratch is the temporary folder and the caches, where nothing is the user's.
	scratch
	journalled
)

// layout gives some paths a zone. Any other is in the zone of the nearest of them above it, or is hidden.
type layout map[string]zone

func (l layout) zoneOf(path string) zone {
	for ; path != ""; path = path[:max(strings.LastIndexByte(path, '/'), 0)] {
		if found, isListed := l[path]; isListed {
			return found
		}
	}
	return hidden
}

// systemFolders leaves out those where people and services keep their data.
const systemFolders = `/usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /opt /proc /sys /nix /gnu /snap /home/linuxbrew
	/var/log /var/lib/dpkg /var/lib/apt /var/lib/rpm /var/lib/pacman /var/lib/gems /var/lib/texmf /var/lib/snapd/snap
	/var/lib/ca-certificates /var/cache/apt /var/cache/fontconfig /var/cache/man /etc/resolv.conf`

const devices = "/dev/null /dev/zero /dev/full /dev/random /dev/urandom /dev/tty"

// secretsOfRoot are the folders in which root could read the system's credentials. Their modes say which those are.
const secretsOfRoot = `/etc /etc/ssh /etc/ssl /etc/pki/tls /etc/apt /etc/apt/auth.conf.d /etc/security /etc/mysql
	/etc/NetworkManager/system-connections /etc/netplan /etc/letsencrypt /etc/kubernetes /etc/rancher /etc/docker`

// credentials stay hidden even in a home folder that may be written to.
const credentials = `.ssh .gnupg .aws .azure .oci .kube .docker .password-store .netrc .git-credentials .npmrc .pypirc
	.pgpass .my.cnf .vault-token .config/gcloud .config/gh .config/rclone .local/share/keyrings .gem/credentials
	.cargo/credentials .cargo/credentials.toml .m2/settings.xml .gradle/gradle.properties .mozilla`

func newLayout(rules Rules, tools toolchains, scratchFolders []string) layout {
	l := layout{}
	for _, path := range slices.Concat(strings.Fields(systemFolders), tools.folders(), rules.Readable) {
		if unix.Access(path, unix.F_OK) != nil { // as most are not there, and that is quicker to find out
			continue
		}
		real, err := filepath.EvalSymlinks(path)
		if err == nil && real != "/" && !change.Within(real, rules.Writable...) {
			l[real] = readable
		}
	}
	for path := range strings.FieldsSeq(devices) {
		l[path] = device
	}
	if os.Geteuid() == 0 {
		l.hideWhatOnlyRootMayRead()
	}
	if home := rules.Places.Home; home != "" && home != "/" {
		l[home] = hidden
		for name := range strings.FieldsSeq(credentials) {
			l[filepath.Join(home, name)] = hidden
		}
	}
	for _, path := range rules.Own {
		l[path] = hidden
	}
	for _, folder := range rules.Writable {
		l[folder] = journalled
	}
	for _, folder := range scratchFolders {
		l[folder] = scratch
	}
	return l
}

func (l layout) hideWhatOnlyRootMayRead() {
	for folder := range strings.FieldsSeq(secretsOfRoot) {
		if l.zoneOf(folder) != readable {
			continue
		}
		entries, _ := os.ReadDir(folder) // most systems have only a few of them
		for _, entry := range entries {
			var stat unix.Stat_t
			path := folder + "/" + entry.Name()
			if entry.Type()&os.ModeSymlink == 0 && unix.Lstat(path, &stat) == nil && stat.Mode&unix.S_IROTH == 0 {
				l[path] = hidden
			}
		}
	}
}

// carved returns the folders that the command may read, and that have something hidden beneath them.
// Landlock only grants, so such a folder must be given entry by entry.
func (l layout) carved() map[string]bool {
	folders := map[string]bool{}
	for path, zone := range l {
		if zone != hidden || l.zoneOf(filepath.Dir(path)) == hidden || unix.Access(path, unix.F_OK) != nil {
			continue
		}
		for above := filepath.Dir(path); above != "/"; above = filepath.Dir(above) {
			folders[above] = l.zoneOf(above) != hidden
		}
	}
	return folders
}

// grant adds the layout to Landlock's rules. inProject is the rights in the journalled zone.
func (l layout) grant(rules restrict.Ruleset, carved map[string]bool, inProject restrict.Access) error {
	rightsIn := [...]restrict.Access{
		readable: restrict.Read, device: restrict.ReadFiles | restrict.WriteFiles,
		scratch: restrict.Read | restrict.Write, journalled: inProject,
	}
	for path, zone := range l {
		if zone == hidden {
			continue
		}
		if err := l.grantAround(rules, carved, path, rightsIn[zone]); err != nil {
			return &os.PathError{Op: "granting", Path: path, Err: err}
		}
	}
	return nil
}

// grantAround gives rights to path, but not to what is hidden beneath it.
func (l layout) grantAround(rules restrict.Ruleset, carved map[string]bool, path string, rights restrict.Access) error {
	if !carved[path] {
		return grantWhole(rules, path, rights)
	}
	// The right to list reaches all beneath, which is too much only where the user's own names are.
	if change.Within(path, "/etc") {
		if err := grantWhole(rules, path, restrict.ListFolders); err != nil {
			return err
		}
	}
	entries, _ := os.ReadDir(path) // what cannot be listed is not granted
	for _, entry := range entries {
		inside := path + "/" + entry.Name()
		if _, hasOwnZone := l[inside]; hasOwnZone || entry.Type()&os.ModeSymlink != 0 {
			continue
		}
		inIt := rights
		if !entry.IsDir() {
			inIt &= fileRights
		}
		if err := l.grantAround(rules, carved, inside, inIt); err != nil {
			return err
		}
	}
	return nil
}

// fileRights are those that can be given to anything but a folder.
const fileRights = restrict.ReadFiles | restrict.WriteFiles

// grantWhole passes over a path that cannot be reached, since the command could not reach it either.
func grantWhole(rules restrict.Ruleset, path string, rights restrict.Access) error {
	const flags = unix.O_PATH | unix.O_NOFOLLOW | unix.O_CLOEXEC
	fd, err := -1, error(unix.ENOTDIR)
	if rights&^fileRights != 0 {
		fd, err = unix.Open(path, flags|unix.O_DIRECTORY, 0)
	}
	if err != nil {
		rights &= fileRights
		fd, err = unix.Open(path, flags, 0)
	}
	if err != nil {
		return nil
	}
	defer closeFD(fd)
	return rules.Grant(fd, rights)
}

// closeFD is for a descriptor whose closing can lose nothing.
func closeFD(fd int) { _ = unix.Close(fd) }
