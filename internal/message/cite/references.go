package cite

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"nacre/internal/base/fence"
	"nacre/internal/base/lazy"
	"nacre/internal/message"
)

// reference is a citation, or with no number a link.
type reference struct {
	text   string
	number int
}

const (
	linkBody   = `[^\s\pZ<>"|«»“”„‘，。、：；！？（）【】「」『』《》،؛؟।` + "`]+"
	linkSyntax = `https?://` + linkBody
	// cited is a source's number, perhaps with the lines that some models name after a dagger.
	cited = `(?:sources? ?)?[1-9]\d{0,2}(?:†[^\]】\n]*)?`
)

var (
	codeSpanOrMaths = lazy.Regexp("`[^`\n]+`|" + `(?s)\$\$.*?\$\$`)
	// A number in brackets after a name of one letter or with an underscore is more likely an index.
	referenceSyntax = lazy.Regexp(`(?i)((?:https?://|\bwww\.)` + linkBody + `)|` +
		`(?:^|[\s(=+/-])[a-z]\[\d+\]|_\w*[a-z\d]\[\d+\]|` +
		`[\[【［]\^?(` + cited + `(?: ?[,;，、–-] ?` + cited + `)*)[\]】］]`)
	typedLink        = lazy.Regexp(`(?i)` + linkSyntax + `|\b(?:[a-z0-9-]+\.)+[a-z]{2,}(?::\d+)?(?:[/?][^\s<>"]*)?`)
	trailingCitation = lazy.Regexp(`(\[\d+\])+($|[^=\[])`)
	attachedLink     = lazy.Regexp(linkSyntax)
	numberRange      = lazy.Regexp(`(\d+)(?: ?[–-] ?(\d+))?(?:†.*)?`)
)

// prose returns an answer without its code and mathematics, in which nothing is a citation.
func prose(answer string) string {
	var text strings.Builder
	for line := range fence.Lines(answer) {
		if line.Kind == fence.Prose {
			text.WriteString(line.Text)
		}
	}
	return codeSpanOrMaths().ReplaceAllString(text.String(), " ")
}

// references returns the citations and links in an answer's prose.
func references(answer string) (found []reference) {
	const longestRange = 10
	for text := prose(answer); ; {
		at := referenceSyntax().FindStringSubmatchIndex(text)
		if at == nil {
			return found
		}
		end := at[1]
		if at[2] >= 0 {
			link := trimLink(text[at[2]:end])
			found = append(found, reference{text: link})
			end = at[2] + len(link)
		}
		for _, span := range numberRange().FindAllStringSubmatch(text[max(at[4], 0):max(at[5], 0)], -1) {
			first, _ := strconv.Atoi(span[1])
			last, _ := strconv.Atoi(span[2])
			for n := first; n <= max(first, last) && last-first < longestRange; n++ {
				found = append(found, reference{"[" + strconv.Itoa(n) + "]", n})
			}
		}
		text = text[end:]
	}
}

// beforeProse returns link up to its first character that is not ASCII. In many languages the next
// word follows an address with no space, but it may as well be part of it.
func beforeProse(link string) string {
	if at := strings.IndexFunc(link, func(r rune) bool { return r > unicode.MaxASCII }); at >= 0 {
		return trimLink(link[:at])
	}
	return link
}

// linksFromUser returns the addresses in a message of the user's. In their own words, one needs no scheme.
func linksFromUser(m message.Message) (links []string) {
	for _, part := range m.Parts {
		syntax := typedLink
		if _, attached := part.Attachment(); attached || m.Local {
			syntax = attachedLink
		}
		links = append(links, linksIn(part.Text, syntax())...)
	}
	return links
}

// typedLinks returns the addresses that the user wrote, without those in a file or a command's output.
func typedLinks(m message.Message) (links []string) {
	for _, part := range m.Parts {
		if _, attached := part.Attachment(); !attached && !m.FromNacre {
			links = append(links, linksIn(part.Text, typedLink())...)
		}
	}
	return links
}

// linksIn returns each address in text in all the ways that it could end.
func linksIn(text string, syntax *regexp.Regexp) (links []string) {
	for _, link := range syntax.FindAllString(text, -1) {
		links = append(links, link, trimLink(link), beforeProse(link))
	}
	return links
}

// trimLink drops the punctuation and Markdown that follow an address in a sentence.
func trimLink(link string) string {
	if at := trailingCitation().FindStringIndex(link); at != nil {
		link = link[:at[0]]
	}
	depth := 0
	for at, r := range link {
		if r == '(' || r == '[' {
			depth++
		} else if r == ')' || r == ']' {
			depth--
			if depth < 0 {
				link = link[:at]
				break
			}
		}
	}
	return strings.TrimRight(link, ".,;:!?'*_~’…")
}

// canonical is the same for addresses that make much the same request.
func canonical(address string) string {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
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
