package main

import (
	"errors"
	"fmt"
	"path"
	"strings"
)

// appArmorProfile lifts Ubuntu's ban on user namespaces, which previews and a confined command's loopback need.
const appArmorProfile = `abi <abi/4.0>,
include <tunables/global>

profile nacre /usr/bin/nacre flags=(unconfined) {
  userns,

  include if exists <local/nacre>
}
`

const appArmorPlace = "etc/apparmor.d/nacre"

// afterInstalling loads the profile. AppArmor 3 has no ban, and would fail to read it, so there it is turned off.
const afterInstalling = `#!/bin/sh
set -e
[ "$1" = configure ] || exit 0
cd "$DPKG_ROOT/etc/apparmor.d"
if [ -e abi/3.0 ] && [ ! -e abi/4.0 ]; then
	mkdir -p disable
	ln -sf ../nacre disable/nacre
	exit 0
fi
[ "$(readlink disable/nacre)" != ../nacre ] || rm disable/nacre
if [ -z "$DPKG_ROOT" ] && aa-enabled --quiet 2>/dev/null; then
	apparmor_parser --replace --write-cache nacre || true
fi
`

const afterRemoving = `#!/bin/sh
set -e
[ "$1" != purge ] || rm -f "$DPKG_ROOT/etc/apparmor.d/disable/nacre"
`

var debianPlaces = map[string]string{
	"nacre":                  "bin/nacre",
	manPageName:              "share/man/man1/nacre.1.gz",
	"LICENSE":                "share/doc/nacre/copyright",
	"completions/nacre.bash": "share/bash-completion/completions/nacre",
	"completions/_nacre":     "share/zsh/vendor-completions/_nacre",
	"completions/nacre.fish": "share/fish/vendor_completions.d/nacre.fish",
}

const debianControl = `Package: nacre
Version: %s
Architecture: %s
Maintainer: The nacre authors
Installed-Size: %d
Recommends: ca-certificates
Suggests: poppler-utils
Section: utils
Priority: optional
Description: language model in the terminal
 It chats, turns a task into a command and repairs what fails in your shell.
 It shows what a command will do, masks secrets, and can undo the command.
`

func (b build) deb(files []file) ([]byte, error) {
	placed := []file{{name: appArmorPlace, content: []byte(appArmorProfile)}}
	size := 0
	for _, f := range files {
		place, special := debianPlaces[f.name]
		if !special {
			place = "share/doc/nacre/" + f.name
		}
		f.name = "usr/" + place
		if path.Ext(place) == ".gz" {
			f.content = gzipped(f.content)
		}
		placed = append(placed, f)
		size += len(f.content)
	}
	// Debian sorts a pre-release before its release only after a tilde.
	version := strings.ReplaceAll(b.version, "-", "~")
	fields := fmt.Appendf(nil, debianControl, version, b.architecture, size>>10)
	control, controlErr := b.tar("./", []file{
		{name: "control", content: fields},
		{name: "conffiles", content: []byte("/" + appArmorPlace + "\n")},
		{name: "postinst", content: []byte(afterInstalling), program: true},
		{name: "postrm", content: []byte(afterRemoving), program: true},
	})
	data, dataErr := b.tar("./", placed)
	archive := []byte("!<arch>\n")
	members := []file{
		{name: "debian-binary", content: []byte("2.0\n")},
		{name: "control.tar.gz", content: control},
		{name: "data.tar.gz", content: data},
	}
	for _, member := range members {
		archive = fmt.Appendf(archive, "%-16s%-12d%-6d%-6d%-8o%-10d`\n%s",
			member.name, b.time.Unix(), 0, 0, 0o100644, len(member.content), member.content)
		if len(archive)%2 == 1 {
			archive = append(archive, '\n')
		}
	}
	return archive, errors.Join(controlErr, dataErr)
}
