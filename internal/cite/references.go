package cite

import (
	"net/url"
	"strconv"
	"strings"

	"nacre/internal/lazy"
	"nacre/internal/message"
)

// reference is a citation, or with no number a link.
type reference struct {
	text   string
	number int
}

const linkSyntax = `https?://[^\s<>"` + "`" + `\p{Han}，。、）】]+`

var (
	code = lazy.Regexp("(?ms)^[ \t>]*(?:```.*?(?:^[ \t>]*```|\\z)|~~~.*?(?:^[ \t>]*~~~|\\z))|`[^`\n]+`|\\$\\$.*?\\$\\$")
	// A number in brackets after a name of one letter or with an underscore is more likely an index.
	referenceSyntax = lazy.Regexp(`(?i)(` + linkSyntax + `)|\b(?:[a-z]|\w*_\w*)\[\d+\]|[\[【]\^?(?:sources? )?([1-9]\d{0,2}(?: ?[,;–-] ?[1-9]\d{0,2})*)[\]】]`)
	typedLink       = lazy.Regexp(`(?i)` + linkSyntax + `|\b(?:[a-z0-9-]+\.)+[a-z]{2,}(?:/[^\s<>"]*)?`)
	attachedLink    = lazy.Regexp(linkSyntax)
	number          = lazy.Regexp(`\d+`)
)

// references returns those in an answer's prose.
func references(text string) (found []reference) {
	for _, match := range referenceSyntax().FindAllStringSubmatch(code().ReplaceAllString(text, " "), -1) {
		if match[1] != "" {
			found = append(found, reference{text: trimLink(match[1])})
		}
		for _, digits := range number().FindAllString(match[2], -1) {
			n, _ := strconv.Atoi(digits)
			found = append(found, reference{"[" + digits + "]", n})
		}
	}
	return found
}

// typedLinks returns the addresses in a message of the user's. In their own words, one needs no scheme.
func typedLinks(m message.Message) (links []string) {
	for _, part := range m.Parts {
		syntax := typedLink
		if _, attached := part.Attachment(); attached || m.Local {
			syntax = attachedLink
		}
		for _, link := range syntax().FindAllString(part.Text, -1) {
			links = append(links, link, trimLink(link))
		}
	}
	return links
}

// trimLink drops the punctuation and Markdown that follow an address in a sentence.
func trimLink(link string) string {
	depth := 0
	for at, r := range link {
		if r == '(' || r == '[' {
			depth++
		} else if r == ')' || r == ']' {
			if depth--; depth < 0 {
				link = link[:at]
				break
			}
		}
	}
	return strings.TrimRight(link, ".,;:!?'*_~")
}

// canonical is the same for addresses that make much the same request.
func canonical(address string) string {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		address = "https://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.User != nil {
		return address
	}
	return strings.ToLower(parsed.Host) + strings.TrimSuffix(parsed.EscapedPath(), "/") + "?" + parsed.RawQuery
}

// page is canonical for comparing what was read, where a www. or an escape makes no difference.
func page(address string) string {
	address = strings.TrimPrefix(canonical(address), "www.")
	if plain, err := url.PathUnescape(address); err == nil {
		return plain
	}
	return address
}
