//go:build unix

package e2e

import (
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

func TestOnlyALikeNameIsSuggested(t *testing.T) {
	for _, c := range []struct{ kind, line, slip, meant, list string }{
		{"flag", "do --WORD x", "dry-rnu", "--dry-run", "`nacre do --help` lists the flags"},
		{"subcommand", "sessions WORD", "exprot", "export", "`nacre sessions --help`"},
		{"provider", "-p WORD hi", "opnerouter", "openrouter", "The providers are work, anthropic"},
		{"role", "-r WORD hi", "kube", "kubernetes", "The roles are"},
		{"tool", "tool WORD", "calculater", "calculator", "`nacre tool` lists them"},
		{"model", "models WORD", "fkae", "fake", "the provider has fake"},
		{"session", "sessions show WORD", "bugdet", "budget", "`nacre sessions` lists them"},
		{"unit", `tool unit_convert {"value":1,"from":"WORD","to":"m"}`, "furlnog", "furlong", "units of length"},
	} {
		t.Run(c.kind, func(t *testing.T) {
			m := newMachine(t, says("ok"))
			if c.kind == "session" {
				m.chat().say("hi", "ok").say("/save budget").leave()
			}
			said := func(word string) string {
				return m.run(strings.Fields(strings.Replace(c.line, "WORD", word, 1))...).stderr
			}
			want.Contains(t, said(c.slip), "did you mean "+c.meant+"?", c.list)
			unlike := said("zzqqxx")
			want.Contains(t, unlike, c.list)
			want.Lacks(t, unlike, "did you mean")
		})
	}
}

func TestAnUnlikeConfigKeyGetsNoSuggestion(t *testing.T) {
	m := newMachine(t)
	m.write(m.configPath(), "zzqqxx = 1\n")
	got := m.run("doctor")
	got.fails(t, 2, "line 1", "docs/configuration.md")
	want.Lacks(t, got.stderr, "did you mean", "version")
}

func TestAnUnlikeChatCommandGetsNoSuggestion(t *testing.T) {
	s := newMachine(t).chat()
	s.say("/sessions", "hint: /help lists them all").say("/hist", "hint: did you mean /history? /help lists").leave()
}

func TestTheAssistedShellWordsItsOwnHints(t *testing.T) {
	script := replies(says("```sh\necho 1 > log\n```"), says(""))
	inEachShell(t, script, func(t *testing.T, u *shellUser) {
		want.Contains(t, u.assisted().enter("ASK() it").replies("y").latest(), "UNDO() takes that back")
		u.does("ASK() more", "try another model with nacre shell -m").quit()
	})
}
