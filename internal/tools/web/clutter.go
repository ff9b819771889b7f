package web

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"nacre/internal/base/lazy"
	"nacre/internal/tools/web/plain"
)

var (
	hiddenStyle = lazy.Regexp(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)
	// stockLine is the start of a line that sites add to every article, and teaser of one that leads to another.
	stockLine = lazy.Regexp(`(?i)^\W*(advertisement\W*$|(share|like) this\b|follow (us|\S+( \S+)?) on (twitter|facebook|instagram)|` +
		`(sign up|subscribe) (for|to) (our|the)\b.*newsletter|(photo|(photo|image|picture) (credit|source))s?\s*:|copyright ([©ⓒ]|\d{4})|©)`)
	teaser       = lazy.Regexp(`(?i)^\W*(read (more|next|also)|also read|see more|related( \w+)?|more|watch|don.t miss)\s*:`)
	clutterWords = sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(`ad ads advert advertisement advertising adsense sponsored promo outbrain taboola
			author bio byline dateline timestamp postmeta caption credit credits copyright disclaimer
			breadcrumb breadcrumbs nav navbar navbox navigation menu pagination pager toolbar skip editsection noprint nocontent
			share shares sharing sharedaddy social newsletter subscribe subscription signup cta
			related relatedposts recommended recommendations trending popular tags
			disqus respond cookie cookies consent gdpr modal popup sidebar footer`) {
			set[word] = true
		}
		return set
	})
)

func removeHidden(root *html.Node) {
	removeIf(root, func(n *html.Node) bool {
		hidden := slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "hidden" && a.Val != "until-found" }) ||
			plain.Attribute(n, "aria-hidden") == "true" || hiddenStyle().MatchString(plain.Attribute(n, "style"))
		return is(n, atom.Noscript) || hidden && !is(n, atom.Html, atom.Body) && plain.Attribute(n, "role") != "tabpanel"
	})
}

// removeFrame removes what the markup itself says is not the page's content.
func removeFrame(root *html.Node) {
	measured := measure(root)
	removeIf(root, func(n *html.Node) bool {
		switch plain.Attribute(n, "role") {
		case "navigation", "banner", "contentinfo", "search", "dialog", "menu":
			return !measured[n].landmark
		}
		return is(n, atom.Nav, atom.Footer, atom.Dialog) && !measured[n].landmark
	})
}

// removeClutter removes what surrounds and interrupts an article: captions, bylines, adverts, sharing,
// comments and other stories. Names can mislead, so the main heading and anything with a large share
// of the prose stay. It reports whether the page is a discussion, whose comments stay too.
func removeClutter(body *html.Node) (discussion bool) {
	measured := measure(body)
	total, comments := measured[body].prose(), commentProse(body, measured)
	discussion = total-comments < min(2*enough, comments)
	removeIf(body, func(n *html.Node) bool {
		s := measured[n]
		switch {
		case s.landmark, is(n, atom.Code, atom.Pre, atom.Td, atom.Th, atom.Tr), (isHeading(n) || isHeading(n.Parent)) && plain.Attribute(n, "id") != "":
			return false
		case plain.Attribute(n, "id") == "comments" && !discussion:
			return true
		case s.prose()*5 > total*2:
			return false
		case is(n, atom.Figure):
			return s.image && s.code == 0 && len(all(n, atom.Table, atom.Blockquote)) == 0
		case is(n, atom.Aside):
			return !strings.Contains(labels(n), "note") && s.code == 0
		}
		return isStockLine(n, s) || namedAsClutter(n, discussion)
	})
	return discussion
}

func commentProse(parent *html.Node, measured sizes) (total int) {
	for n := range parent.ChildNodes() {
		if s := measured[n]; s.text > 0 && !s.landmark && isComment(labels(n)) {
			total += s.prose()
		} else {
			total += commentProse(n, measured)
		}
	}
	return total
}

func isComment(names string) bool {
	return strings.Contains(names, " comment ") || strings.Contains(names, " comments ") || strings.Contains(names, " commentlist ")
}

func isStockLine(n *html.Node, s size) bool {
	const longest = 200
	if !isBlock(n.DataAtom) || s.blocks > 0 || s.text > longest {
		return false
	}
	line := strings.TrimSpace(textOf(n))
	return stockLine().MatchString(line) || s.linked > 0 && teaser().MatchString(line)
}

func namedAsClutter(n *html.Node, discussion bool) bool {
	names := labels(n)
	if (discussion || !isComment(names)) && !slices.ContainsFunc(strings.Fields(names), func(word string) bool { return clutterWords()[word] }) {
		return false
	}
	switch {
	case strings.Contains(names, " embed "): // a quoted post
		return false
	case !isBlock(n.DataAtom):
		return !inSentence(n) || strings.Contains(names, " caption ") || strings.Contains(names, " credit ")
	}
	// Manuals name a section after its heading, which may well be "Cookies" or "Comments".
	return plain.Attribute(n, "id") == "" || !is(n, atom.Section, atom.Dt) && plain.Attribute(n, "class") != "section"
}

func inSentence(n *html.Node) bool {
	return slices.ContainsFunc([]*html.Node{n.PrevSibling, n.NextSibling}, func(beside *html.Node) bool {
		return beside != nil && beside.Type == html.TextNode && weight(beside.Data) > 0
	})
}

// removeOtherStories removes lists of linked headlines, and the links that follow an article's last
// prose, with the headings left over them.
func removeOtherStories(article *html.Node) {
	measured := measure(article)
	removeIf(article, func(n *html.Node) bool {
		return is(n, atom.Ul) && measured[n].prose() == 0 && len(matching(n, isHeading)) > 0
	})
	var trim func(*html.Node) (reachedProse bool)
	trim = func(parent *html.Node) bool {
		for n := parent.LastChild; n != nil; n = parent.LastChild {
			s := measured[n]
			switch {
			case n.Type == html.TextNode && weight(n.Data) > 0, is(n, atom.Table, atom.Pre, atom.Blockquote):
				return true
			case s.text == 0, isHeading(n), isBlock(n.DataAtom) && s.linked*10 > s.text*7:
			case s.blocks == 0, is(n, atom.Ul, atom.Ol), trim(n):
				return true
			}
			parent.RemoveChild(n)
		}
		return false
	}
	trim(article)
}
