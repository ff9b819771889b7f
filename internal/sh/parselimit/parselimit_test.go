package parselimit

import (
	"errors"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/testkit/want"
)

func TestEveryKindOfNestingIsStopped(t *testing.T) {
	for _, form := range [][3]string{
		{"", "( ", " )"}, {"", "$(", ")"}, {"", `"$(`, `)"`}, {"", "${a:-", "}"}, {"", "{ ", ";}"}, {"", "if ", ";then a;fi"},
		{"$((", "(", ")"}, {"$((", "~", ""}, {"$((", "a=", ""}, {"[[ ", "! ", ""}, {"", "time ", ""}, {"", "f() ", ""},
	} {
		for depth, exceeds := range map[int]bool{100: false, 15_000: true} {
			text := form[0] + strings.Repeat(form[1], depth) + "a" + strings.Repeat(form[2], depth)
			if _, err := syntax.NewParser().Parse(Source(text), ""); errors.Is(err, ErrExceeded) != exceeds {
				t.Errorf("%d times %q gave %v", depth, form, err)
			}
		}
	}
	_, err := syntax.NewParser().Parse(Source(strings.Repeat("a|", longest)), "")
	want.Error(t, err, "256 KB")
}
