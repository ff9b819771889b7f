package cli

import (
	"cmp"
	"net"
	"os"

	"nacre/internal/base/network"
)

func adaptToSystem() {
	prefix := cmp.Or(os.Getenv("PREFIX"), "/data/data/com.termux/files/usr")
	net.DefaultResolver.PreferGo = true
	net.DefaultResolver.Dial = network.NameServersIn(prefix+"/etc/resolv.conf", (&net.Dialer{}).DialContext)
}
