package main

import (
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func TestTheManPageHasEachFlagUnderItsCommand(t *testing.T) {
	page := strings.NewReplacer(`\-`, "-", `\&`, "").Replace(string(manPage(build{})))
	section := func(heading string) string {
		_, rest, _ := strings.Cut(page, heading)
		text, _, _ := strings.Cut(rest, "\n.S")
		return text
	}
	want.Contains(t, section(".SS\nnacre sessions"), ".B\n--json")
	want.Contains(t, section(".SS\nnacre do"), ".B\n--timeout SECS")
	want.Contains(t, section(".SH SHARED FLAGS"), ".B\n-p, --provider NAME")
	want.Equal(t, strings.Count(page, "--provider NAME"), 1)
}
