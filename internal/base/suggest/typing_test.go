package suggest

import (
	"testing"

	"nacre/internal/testkit/want"
)

func TestTyping(t *testing.T) {
	for typed, cost := range want.Cases(t, map[string]Cost{"git": 0, "GIT": 1, "gti": Swap, "gt": Likely, "giit": Likely, "gut": Likely, "gat": AnySlip, "gitx": AnySlip}) {
		want.Equal(t, Typing(typed, "git"), cost)
	}
}

func TestCheapestKeepsTiesInOrder(t *testing.T) {
	want.Equal(t, Cheapest("gt", []string{"at", "gtf", "gt", "git", "gtf"}, AnySlip), []string{"gtf", "git"})
}
