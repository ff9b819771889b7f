package restrict

import (
	"slices"
	"strings"
)

// IsNameService reports whether the C library asks the socket at path for the names of users and groups. It does
// as well without, so that is no refusal worth telling.
func IsNameService(path string) bool {
	services := []string{
		"/run/nscd/", "/run/systemd/userdb/", "/lib/sss/pipes/nss", "/run/samba/winbindd/", "/run/nslcd/",
	}
	return slices.ContainsFunc(services, func(service string) bool {
		return strings.HasPrefix(strings.TrimPrefix(path, "/var"), service)
	})
}
