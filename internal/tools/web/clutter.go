package web

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"nacre/internal/base/lazy"
	"nacre/internal/tools/web/plain"
)

var (
	hiddenStyle = lazy.Regexp(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)
	// teaser is the start of a line that leads to another story.
	teaser = lazy.Regexp(`(?i)^\W*(read (more|next|also)|also read|see more|related( \w+)?|more|watch|don.t miss)\s*:`)
	// classWord matches each word of names such as post-author and relatedPosts.
	classWord = lazy.Regexp(`[A-Z]?[a-z]+|[A-Z]+`)
)

// removeHidden removes what a person who opened the page would not see, so that a model does not either.
func removeHidden(root *html.Node) {
	hides := func(a html.Attribute) bool {
		switch a.Key {
		case "hidden":
			return a.Val != "until-found"
		case "aria-hidden":
			return a.Val == "true"
		}
		return a.Key == "style" && hiddenStyle().MatchString(a.Val)
	}
	removeIf(root, func(n *html.Node) bool {
		shownLater := is(n, atom.Html, atom.Body) || plain.Attribute(n, "role") == "tabpanel"
		return is(n, atom.Noscript) || (slices.ContainsFunc(n.Attr, hides) && !shownLater)
	})
}

// removeClutter removes navigation, and what readability leaves in an article: captions, authors and
// other stories. Names can mislead, so the main heading and anything with much of the prose stay.
func removeClutter(body *html.Node) {
	measured := measure(body)
	removeIf(body, func(n *html.Node) bool {
		s := measured[n]
		if s.landmark || s.hasMuchOf(measured[body]) {
			return false
		}
		return is(n, atom.Nav, atom.Footer) || isTeaser(n, s) ||
			hasClass(n, "author", "caption", "related", "trending")
	})
}

func isTeaser(n *html.Node, s size) bool {
	const longest = 200
	isLine := isBlock(n.DataAtom) && s.blocks == 0 && s.text <= longest
	return isLine && s.linked > 0 && teaser().MatchString(textOf(n))
}

// hasClass reports whether one of words is a word in the name of one of n's classes.
func hasClass(n *html.Node, words ...string) bool {
	return slices.ContainsFunc(classWord().FindAllString(plain.Attribute(n, "class"), -1), func(word string) bool {
		return slices.Contains(words, strings.ToLower(word))
	})
}
