package suggest

import (
	"cmp"
	"fmt"
	"strings"

	"nacre/internal/base/hint"
)

// Vocabulary is the names that a word had to be one of.
type Vocabulary struct {
	Names []string
	// Format is how a name is typed, such as "/%s". Empty means as it is.
	Format string
	// List gives the names, or says where they are listed. It must not be zero.
	List hint.Hint
}

// Hint is the advice for a word that is none of the names: those that are like it, if any, and the list.
func (v Vocabulary) Hint(typed string) hint.Hint {
	meant := Like(typed, v.Names)
	if len(meant) == 0 {
		return v.List
	}
	for i, name := range meant {
		meant[i] = fmt.Sprintf(cmp.Or(v.Format, "%s"), name)
	}
	return hint.Format("%s %s", DidYouMean(meant...), v.List)
}

// DidYouMean asks whether the user meant one of names, of which there is at least one.
func DidYouMean(names ...string) string {
	last := len(names) - 1
	choices := names[last]
	if last > 0 {
		choices = strings.Join(names[:last], ", ") + " or " + choices
	}
	return "did you mean " + choices + "?"
}
