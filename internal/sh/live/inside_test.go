package live

import (
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func TestTheFixKeyIsFoundOutsidePastes(t *testing.T) {
	for _, c := range []struct {
		reads  []string
		passed string
		found  bool
	}{
		{[]string{"ls\x18fmore"}, "ls", true},
		{[]string{"ls\x18", "f"}, "ls", true},
		{[]string{"\x18", "\x05"}, "\x18\x05", false},
		{[]string{"\x1b[200~a\x18f\x1b[201~"}, "\x1b[200~a\x18f\x1b[201~", false},
	} {
		watch := keyWatch{key: []byte("\x18f")}
		var passed, before []byte
		found := false
		for _, read := range c.reads {
			before, found = watch.sift([]byte(read))
			passed = append(passed, before...)
		}
		want.Equal(t, [2]any{string(passed), found}, [2]any{c.passed, c.found})
	}
}

func TestOnlyWhatWasEchoedCountsAsSeen(t *testing.T) {
	// The steps are output and keys by turns.
	for steps, expected := range map[string]string{
		"$ |ls -l\r|ls -l\r\ntotal 0":                    "$ ls -l\ntotal 0",
		"Password: |sesame\r|\r\nbad word sesame":        "Password: \nbad word [typed by the user]",
		"Password: |sesamx\x7fe\r|******\r\nnot: sesame": "Password: ******\nnot: [typed by the user]",
		"PIN: |1234\r|\r\n1234 is wrong":                 "PIN: \n[typed by the user] is wrong",
	} {
		var screen transcript
		for i, step := range strings.Split(steps, "|") {
			if i%2 == 0 {
				screen.add([]byte(step))
			} else {
				screen.typed([]byte(step), false)
			}
		}
		want.Equal(t, screen.text(func(text string) string { return text }), expected)
	}
}
