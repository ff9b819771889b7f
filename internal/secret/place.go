package secret

import "strings"

const (
	noLink = ""
	// unknownPlace is in a link too long to be told from others. No secret is put back there.
	unknownPlace = "?"
	longestHost  = 300
)

// place names the position that the reader has come to, by the scheme and host of its link and the
// part of it: the user information, a path, or a query parameter. after is the text that follows
// the placeholder there, which may hold the host.
func (r *linkReader) place(after string) string {
	if !r.inAddress {
		// It may yet be the start of a host name or of an e-mail address.
		rest := upTo(after, longestHost)
		end := nameChars.skip(rest, 0)
		if byteAt(rest, end) == '@' {
			end = nameChars.skip(rest, end+1)
		}
		if host := strings.TrimRight(rest[:end], "."); r.inAngle || isHostName("*"+host) {
			return "*" + host
		}
		return noLink
	}
	address := string(r.word)
	if len(address) > longestAddress {
		return unknownPlace
	}
	scheme, rest, slashed := strings.Cut(address, "//")
	if !slashed {
		scheme, rest = "", address
	}
	// Programs disagree on where such an address leads, so only the very same one will do.
	odd := strings.ContainsAny(rest, "\\ \t\n") || strings.Contains(rest, "](") || strings.Contains(rest, "//")
	if pathAt := upToAny(rest, "/?#"); pathAt < len(rest) {
		path := rest[pathAt:]
		if odd {
			return "=" + address
		}
		if strings.Contains(path, "?") {
			path = "?" + path[strings.LastIndexAny(path, "?&")+1:]
		}
		return scheme + "//" + hostOf(rest[:pathAt]) + path
	}

	endsHost := func(c byte) bool { return isSpace(c) || oneOf(c, "/?#") || (c == r.closer && c != ')') }
	end := 0
	for end < min(len(after), longestHost) && !endsHost(after[end]) {
		end++
	}
	if end == longestHost {
		return unknownPlace
	}
	following := strings.TrimRight(after[:end], "\"'`)]>,.;\r\\")
	if at := strings.LastIndexByte(following, '@'); at >= 0 && !odd && !strings.ContainsAny(following[:at], `\"'<>()`) {
		return scheme + "//*@" + hostOf(following)
	}
	return "=" + address + "*" + following
}

// hostOf returns the host in the authority of a URL, without its port.
func hostOf(authority string) string {
	host := authority[strings.LastIndexByte(authority, '@')+1:]
	if port := digit.skipBack(host, len(host)); byteAt(host, port-1) == ':' {
		host = host[:port-1]
	}
	return strings.ToLower(host)
}
