package change

import (
	"fmt"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func TestASmallChangeToALargeTextHasADiff(t *testing.T) {
	var lines strings.Builder
	for n := 1; n <= 300_000; n++ {
		fmt.Fprintln(&lines, n)
	}
	before := lines.String()
	for old, hunk := range want.Cases(t, map[string]string{
		"\n200000\n": "@@ -199997,7 +199997,7 @@\n 199997\n 199998\n 199999\n-200000\n+x\n 200001\n 200002\n 200003\n",
		"\n2\n":      "@@ -1,5 +1,5 @@\n 1\n-2\n+x\n 3\n 4\n 5\n",
		"\n300000\n": "@@ -299997,4 +299997,4 @@\n 299997\n 299998\n 299999\n-300000\n+x\n",
	}) {
		diff, _ := DiffTexts("f", &before, strings.Replace(before, old, "\nx\n", 1))
		want.Equal(t, diff, "--- f\n+++ f\n"+hunk)
	}
	diff, instead := DiffTexts("f", &before, before)
	want.Equal(t, diff+instead, "")
}
