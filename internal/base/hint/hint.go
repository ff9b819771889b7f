// Package hint holds advice on what to do next. Code that gives advice does not know which front end
// will show it, so it names an [Action], and the front end's [Wording] says what to type there. Advice
// that is the same in every front end is plain text.
package hint

import (
	"fmt"
	"slices"
	"strings"
)

// Hint is advice, as clauses that are shown with semicolons between them. The zero Hint says nothing.
type Hint struct{ clauses []clause }

type clause struct {
	format string
	args   []any
}

// Text returns a hint that reads the same in every front end.
func Text(text string) Hint {
	if text == "" {
		return Hint{}
	}
	return Format("%s", text)
}

// Format returns a hint of one clause, which is formatted as by fmt.Sprintf when it is shown. An
// argument that is an [Action] or a Hint takes %s, and is worded by the front end.
func Format(format string, args ...any) Hint {
	if false {
		_ = fmt.Sprintf(format, args...) // has go vet check the format at each call
	}
	return Hint{[]clause{{format, args}}}
}

// And returns h followed by the clauses of next.
func (h Hint) And(next Hint) Hint { return Hint{slices.Concat(h.clauses, next.clauses)} }

// Or returns h, or fallback if h says nothing.
func (h Hint) Or(fallback Hint) Hint {
	if h.IsZero() {
		return fallback
	}
	return h
}

// IsZero reports whether h says nothing.
func (h Hint) IsZero() bool { return len(h.clauses) == 0 }

// String returns the hint as the command line words it.
func (h Hint) String() string { return h.In(Action.OnCommandLine) }

// Wording says what to type for an action in one front end. It returns "" for an action that makes no
// sense there, and the clause that names that action is left out.
type Wording func(Action) string

// In returns the hint in a front end's wording.
func (h Hint) In(wording Wording) string {
	var texts []string
	for _, c := range h.clauses {
		if text, applies := c.in(wording); applies {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "; ")
}

func (c clause) in(wording Wording) (text string, applies bool) {
	args := slices.Clone(c.args)
	for i, arg := range args {
		var words string
		switch arg := arg.(type) {
		case Action:
			words = wording(arg)
		case Hint:
			words = arg.In(wording)
		default:
			continue
		}
		if words == "" {
			return "", false
		}
		args[i] = words
	}
	return fmt.Sprintf(c.format, args...), true
}
