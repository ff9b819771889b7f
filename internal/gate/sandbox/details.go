//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"fmt"
	"maps"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// nature says what is unusual about something that was created or deleted.
func nature(v *version) []string {
	switch {
	case v.is(unix.S_IFDIR):
		return nil
	case !v.is(unix.S_IFREG):
		return []string{v.noun()}
	case v.Nlink > 1:
		return []string{"hard link"}
	}
	return nil
}

// differences says how two versions of a path differ, beyond the content of a file.
func differences(before, after *version, newContent, replaced bool) (details []string) {
	if was, is := before.noun(), after.noun(); was != is {
		return []string{was + " → " + is}
	}
	if was, is := before.Mode&0o7777, after.Mode&0o7777; was != is {
		details = append(details, fmt.Sprintf("mode %03o → %03o", was, is))
	}
	if before.Uid != after.Uid || before.Gid != after.Gid {
		details = append(details, fmt.Sprintf("owner %d:%d → %d:%d", before.Uid, before.Gid, after.Uid, after.Gid))
	}
	if before.is(unix.S_IFREG) && !maps.Equal(before.attributes(), after.attributes()) {
		details = append(details, "extended attributes")
	}
	if before.Mtim != after.Mtim && details == nil && !newContent {
		switch folder := after.is(unix.S_IFDIR); {
		case folder && replaced:
			details = append(details, "made anew")
		case !folder || after.Atim == after.Mtim: // what happens in a folder moves only one of its times
			details = append(details, "time only")
		}
	}
	// The overlay gives this name a copy of its own, so a change through the others is not seen.
	if before.is(unix.S_IFREG) && before.Nlink > 1 && (details != nil || newContent) {
		details = append(details, fmt.Sprintf("hard link: all %d of its names may change", before.Nlink))
	}
	return details
}

func (v *version) noun() string {
	switch v.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		return "file"
	case unix.S_IFDIR:
		return "folder"
	case unix.S_IFLNK:
		target, _ := os.Readlink(v.location)
		return "link to " + target
	case unix.S_IFIFO:
		return "FIFO"
	case unix.S_IFSOCK:
		return "socket"
	}
	return "device"
}

// attributes returns the extended attributes that a user can set, the access list included.
func (v *version) attributes() map[string]string {
	size, _ := unix.Llistxattr(v.location, nil)
	if size <= 0 {
		return nil
	}
	found := map[string]string{}
	buffer := make([]byte, 64<<10) // the kernel's limit for a list and for a value
	size, _ = unix.Llistxattr(v.location, buffer)
	for name := range strings.SplitSeq(string(buffer[:max(size, 0)]), "\x00") {
		isUsers := strings.HasPrefix(name, "user.") && !strings.HasPrefix(name, "user.overlay.")
		if isUsers || name == "system.posix_acl_access" {
			size, _ := unix.Lgetxattr(v.location, name, buffer)
			found[name] = string(buffer[:max(size, 0)])
		}
	}
	return found
}
