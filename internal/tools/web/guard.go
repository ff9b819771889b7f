package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Refusal reports a host that is not on the public internet.
type Refusal struct {
	Host    string
	Address netip.Addr // what Host resolved to, if it was looked up
	Kind    string     // as in "a private"
}

func (r *Refusal) Error() string {
	subject := r.Host + " is"
	if r.Address.IsValid() {
		subject = fmt.Sprintf("%s resolves to %s, which is", r.Host, r.Address)
	}
	return fmt.Sprintf("refused: %s %s address; to allow it, the user can add it to web.allow_hosts", subject, r.Kind)
}

type addressRange struct {
	prefix netip.Prefix
	kind   string // "" if public
}

// ranges classifies every address; the first match counts. 198.18.0.0/15 is left public because
// fake-IP VPNs resolve every name into it.
var ranges = sync.OnceValue(func() (all []addressRange) {
	for _, row := range [][2]string{
		{"a cloud metadata", "169.254.169.254/32 168.63.129.16/32 100.100.100.200/32 fd00:ec2::254/128"},
		{"a loopback", "127.0.0.0/8 ::1/128"},
		{"an unspecified", "0.0.0.0/8 ::/128"},
		{"a private", "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 fc00::/7 fec0::/10"},
		{"a link-local", "169.254.0.0/16 fe80::/10"},
		{"a carrier-grade NAT", "100.64.0.0/10"},
		{"a multicast", "224.0.0.0/4 ff00::/8"},
		{"an IPv4-in-IPv6", "::/96 ::ffff:0:0:0/96 64:ff9b::/32 2001::/32 2002::/16"},
		{"a reserved", "192.0.0.0/24 192.88.99.0/24 240.0.0.0/4 2001::/23"},
		{"", "0.0.0.0/0 2000::/3"},
	} {
		for prefix := range strings.FieldsSeq(row[1]) {
			all = append(all, addressRange{netip.MustParsePrefix(prefix), row[0]})
		}
	}
	return all
})

// kindOfAddress says why ip is refused, or returns "" if it is public.
func kindOfAddress(ip netip.Addr) string {
	if ip.Zone() != "" {
		return "a link-local"
	}
	for _, r := range ranges() {
		if r.prefix.Contains(ip) {
			return r.kind
		}
	}
	return "a reserved"
}

// kindOfHost is kindOfAddress for what a canonical host shows without a lookup.
func kindOfHost(host string) string {
	if ip, err := netip.ParseAddr(host); err == nil {
		return kindOfAddress(ip)
	}
	switch host[strings.LastIndex(host, ".")+1:] {
	case "localhost":
		return "a loopback"
	case "internal", "local":
		return "a private"
	}
	return ""
}

// allows reports whether the user opened to.
func (f Fetcher) allows(to target) bool {
	return slices.ContainsFunc(f.AllowHosts, func(entry string) bool {
		host, port, err := net.SplitHostPort(entry)
		if err != nil {
			host, port = strings.Trim(entry, "[]"), strconv.Itoa(int(to.port))
		}
		host, err = canonicalHost(host)
		return err == nil && net.JoinHostPort(host, port) == to.String()
	})
}

// permitted returns the addresses of to that may be dialled: at least one, with IPv4 first. Refused
// ones are left out rather than fatal, since DNS64 adds one to every answer.
func (f Fetcher) permitted(ctx context.Context, to target) ([]netip.AddrPort, error) {
	allowed := f.allows(to)
	if kind := kindOfHost(to.host); kind != "" && !allowed {
		return nil, &Refusal{Host: to.host, Kind: kind}
	}
	found, err := f.lookUp(ctx, to.host)
	if err != nil {
		return nil, err
	}
	var addresses []netip.AddrPort
	var refusal error
	for _, ip := range found {
		ip = ip.Unmap()
		if kind := kindOfAddress(ip); kind != "" && !allowed {
			refusal = &Refusal{Host: to.host, Address: ip, Kind: kind}
		} else {
			addresses = append(addresses, netip.AddrPortFrom(ip, to.port))
		}
	}
	if len(addresses) == 0 {
		return nil, cmp.Or[error](refusal, &net.DNSError{Name: to.host, Err: "it has no address", IsNotFound: true})
	}
	slices.SortStableFunc(addresses, func(a, b netip.AddrPort) int { return a.Addr().BitLen() - b.Addr().BitLen() })
	return addresses, nil
}

// lookUp fails only with a [net.DNSError].
func (f Fetcher) lookUp(ctx context.Context, host string) ([]netip.Addr, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{ip}, nil
	}
	if f.Resolve == nil {
		return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	}
	found, err := f.Resolve(ctx, host)
	if _, typed := errors.AsType[*net.DNSError](err); err != nil && !typed {
		err = &net.DNSError{Name: host, Err: err.Error()}
	}
	return found, err
}
