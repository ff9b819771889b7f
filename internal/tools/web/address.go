package web

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"nacre/internal/base/amount"
	"nacre/internal/base/lazy"
	"nacre/internal/base/network"
)

// longestURL is in characters.
const longestURL = 8192

var (
	startsWithScheme = lazy.Regexp(`^[A-Za-z][A-Za-z0-9+.-]*:`)
	startsWithPort   = lazy.Regexp(`^[^:/]+:[0-9]+([/?#]|$)`)
	endsInNumber     = lazy.Regexp(`(^|\.)([0-9]+|0x[0-9a-f]*)$`)
)

// ParseURL returns the address that [Fetcher.Fetch] would ask for, or why it would not. Without a
// scheme, https is meant. Nothing is looked up, so the host may yet be refused.
func ParseURL(raw string) (*url.URL, error) {
	raw = strings.TrimSpace(raw)
	if err := checkLength(raw); err != nil {
		return nil, err
	}
	if !startsWithScheme().MatchString(raw) || startsWithPort().MatchString(raw) {
		raw = "https://" + strings.TrimPrefix(raw, "//")
	}
	address, err := url.Parse(raw)
	if err != nil {
		return nil, fmt.Errorf("not a valid URL: %w", network.WithoutURL(err))
	}
	if _, err := targetOf(address); err != nil {
		return nil, err
	}
	return address, nil
}

func checkLength(raw string) error {
	if utf8.RuneCountInString(raw) > longestURL {
		return fmt.Errorf("refused: the URL is longer than %s", amount.Of(longestURL, "character"))
	}
	return nil
}

// target is where a URL leads, in the one spelling that is checked, looked up and dialled.
type target struct {
	host string
	port uint16
}

func (t target) String() string { return net.JoinHostPort(t.host, strconv.Itoa(int(t.port))) }

// targetOf applies the rules that need no lookup.
func targetOf(address *url.URL) (target, error) {
	port := uint64(443)
	switch {
	case address.Scheme != "http" && address.Scheme != "https":
		return target{}, fmt.Errorf("refused: only http and https URLs can be fetched, not %s", address.Scheme)
	case address.User != nil:
		return target{}, errors.New("refused: the URL holds a user name or password")
	case address.Port() != "":
		var err error
		if port, err = strconv.ParseUint(address.Port(), 10, 16); err != nil || port == 0 {
			return target{}, errors.New("not a valid URL: the port is out of range")
		}
	case address.Scheme == "http":
		port = 80
	}
	host, err := canonicalHost(address.Hostname())
	return target{host, uint16(port)}, err
}

// canonicalHost returns an IP address in its usual form, or a lower-case ASCII name with no final dot.
func canonicalHost(host string) (string, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().String(), nil
	}
	// Real hosts have underscores and double hyphens, which idna.Lookup rejects.
	name, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(host)
	name = strings.TrimRight(name, ".")
	switch {
	case name == "":
		return "", errors.New("not a valid URL: it names no host")
	case err != nil || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "":
		return "", fmt.Errorf("not a valid URL: %.80q is not a host name", host)
	case !endsInNumber().MatchString(name):
		return name, nil
	}
	ip, ok := parseLooseIPv4(name)
	if !ok {
		return "", fmt.Errorf("not a valid URL: %.80q is not an IP address", host)
	}
	return ip.String(), nil
}

// parseLooseIPv4 reads what inet_aton and browsers do: up to four numbers in decimal, octal or hex,
// the last of which fills the remaining bytes.
func parseLooseIPv4(name string) (netip.Addr, bool) {
	var octets [4]byte
	parts := strings.Split(name, ".")
	if len(parts) > len(octets) {
		return netip.Addr{}, false
	}
	for i, part := range parts {
		width := 1
		if i == len(parts)-1 {
			width = len(octets) - i
		}
		value, err := strconv.ParseUint(part, 0, 8*width)
		if err != nil {
			return netip.Addr{}, false
		}
		for at := i + width - 1; at >= i; at-- {
			octets[at], value = byte(value), value>>8
		}
	}
	return netip.AddrFrom4(octets), true
}

// escapeQuery escapes the spaces and non-ASCII bytes that url.Parse leaves in a query.
func escapeQuery(query string) string {
	var escaped strings.Builder
	for _, b := range []byte(query) {
		if b <= ' ' || b >= utf8.RuneSelf {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}
