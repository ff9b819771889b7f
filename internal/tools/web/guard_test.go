package web

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func TestRefusedAddresses(t *testing.T) {
	for reason, hosts := range map[string]string{
		"loopback": "127.0.0.1 127.9.9.9:8080 127.1 127.0.1 2130706433 0x7f000001 0X7F.1 0177.0.0.1 017700000001 127.0.0.1. " +
			"１２７.０.０.１ 127。0。0。1 ①②⑦.0.0.1 localhost LocalHost. a.b.localhost ｌｏｃａｌｈｏｓｔ [::1] [0:0:0:0:0:0:0:1] [::ffff:127.0.0.1] [::ffff:7f00:1]",
		"private":           "10.0.0.1 172.31.255.255 192.168.1.1 3232235777 [fc00::1] [fec0::1] metadata.google.internal printer.local",
		"link-local":        "169.254.1.1 [fe80::1] [fe80::1%25eth0] [2606:4700::1%25eth0]",
		"cloud metadata":    "169.254.169.254 0xa9fea9fe 168.63.129.16 100.100.100.200 [fd00:ec2::254]",
		"carrier-grade NAT": "100.64.0.1 100.127.255.255",
		"multicast":         "224.0.0.1 [ff02::1]",
		"unspecified":       "0 0.0.0.0 0.1.2.3 [::]",
		"IPv4-in-IPv6":      "[64:ff9b::7f00:1] [64:ff9b:1::1] [2002:7f00:1::] [2001::1] [::127.0.0.1] [::ffff:0:7f00:1]",
		"reserved":          "255.255.255.255 192.0.0.192 [100::1]",
		"not an IP address": "1.2.3.4.5 256.1.1.1 4294967296 08.0.0.1 a.1 0x",
		"user name":         "me:secret@example.com example.com@127.0.0.1",
	} {
		for host := range strings.FieldsSeq(hosts) {
			t.Run(host, func(t *testing.T) {
				n := serving(t, echo)
				_, err := n.Fetch(t.Context(), "http://"+host+"/")
				want.Error(t, err, reason)
				want.Lacks(t, err.Error(), "secret", "\n")
				want.Equal(t, len(n.looked)+len(n.dials()), 0)

				_, err = n.Fetch(t.Context(), redirectTo("http://"+host+"/"))
				want.Error(t, err, reason)
				want.Equal(t, n.dials(), []string{publicIP + ":80"})
			})
		}
	}
}

func TestRefusedURLs(t *testing.T) {
	long := "http://example.com/" + strings.Repeat("a", longestURL)
	for address, reason := range want.Cases(t, map[string]string{
		"file:///etc/passwd":        "only http and https",
		"ftp://example.com/":        "only http and https",
		"javascript:alert(1)":       "only http and https",
		"data:text/plain,hi":        "only http and https",
		"http://example.com:99999/": "port",
		"http://:80/":               "no host",
		long:                        "8,192 characters",
	}) {
		n := serving(t, echo)
		_, err := n.Fetch(t.Context(), address)
		want.Error(t, err, reason)
		_, err = n.Fetch(t.Context(), redirectTo(address))
		want.Error(t, err, reason)
		want.Equal(t, len(n.dials()) <= 1, true)
	}
}

func TestParseURL(t *testing.T) {
	for raw, parsed := range want.Cases(t, map[string]string{
		"example.com/x":               "https://example.com/x",
		"example.com:8443/x?y":        "https://example.com:8443/x?y",
		"//example.com":               "https://example.com",
		"example.com/wiki/Help:Files": "https://example.com/wiki/Help:Files",
		"HTTP://r3--a_b.example.com":  "http://r3--a_b.example.com",
	}) {
		address, err := ParseURL(raw)
		want.NoError(t, err)
		want.Equal(t, address.String(), parsed)
	}
}

func TestOnlyCheckedAddressesAreDialled(t *testing.T) {
	n := serving(t, echo)
	n.names["inside.test"] = []string{"10.0.0.5"}
	_, err := n.Fetch(t.Context(), "http://inside.test/")
	want.Error(t, err, "refused: inside.test resolves to 10.0.0.5", "private", "web.allow_hosts")

	n.names["xn--bcher-kva.test"] = []string{"127.0.0.1", "2001:db8::1", "::ffff:10.0.0.1", "::ffff:" + publicIP}
	dial := n.Dial
	n.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if strings.HasPrefix(address, publicIP) {
			n.note(&n.dialled, address)
			return nil, errors.New("unreachable")
		}
		return dial(ctx, network, address)
	}
	page, err := n.Fetch(t.Context(), "http://Bücher.test.:8080/é?q=a b")
	want.NoError(t, err)
	want.Equal(t, page.Text, "xn--bcher-kva.test:8080 /%C3%A9?q=a%20b")
	want.Equal(t, n.dials(), []string{publicIP + ":8080", "[2001:db8::1]:8080"})
}

func TestANameThatChangesItsAnswerIsCheckedAgain(t *testing.T) {
	n := serving(t, echo)
	answer := publicIP
	n.Resolve = func(context.Context, string) ([]netip.Addr, error) {
		defer func() { answer = "127.0.0.1" }()
		return []netip.Addr{netip.MustParseAddr(answer)}, nil
	}
	_, err := n.Fetch(t.Context(), redirectTo("/next"))
	want.Error(t, err, "loopback")
	want.Equal(t, n.dials(), []string{publicIP + ":80"})
}

func TestAllowHosts(t *testing.T) {
	n := serving(t, echo)
	n.names["wiki.corp"], n.names["sub.wiki.corp"] = []string{"10.0.0.5"}, []string{"10.0.0.5"}
	n.AllowHosts = []string{"Wiki.Corp:8080", "192.168.0.9", "::1", "[fc00::1]:80", ""}
	for address, open := range map[string]bool{
		"wiki.corp:8080": true, "WIKI.corp.:8080": true, "192.168.0.9:81": true, "[::1]:9": true, "[fc00::1]": true,
		"wiki.corp": false, "sub.wiki.corp:8080": false, "10.0.0.5:8080": false, "[fc00::1]:81": false,
		"wiki.corp:8080/?to=http://10.0.0.5:8080": false,
	} {
		_, err := n.Fetch(t.Context(), "http://"+address)
		if _, refused := errors.AsType[*Refusal](err); refused == open || open && err != nil {
			t.Errorf("%s: got %v", address, err)
		}
	}
}
