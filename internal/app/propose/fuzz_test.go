package propose

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"

	"nacre/internal/message"
	"nacre/internal/sh/host"
	"nacre/internal/sh/script"
	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

func FuzzExtract(f *testing.F) {
	seeds := []string{
		"Try this:\r\n\r\n^^^bash\r\nls -l\r\n^^^\r\nThe output is:\n^^^\na\n^^^", "1. Run:\n   ~~~sh\n   if a; then\n     ls\n   fi\n   ~~~\n^^^json\n{}\n^^^\nDone",
		"^^^^console\nme@box:~$ cat <<E\n> ^^^\n> E\nhi\n^^^^", "^^^sh\nrm draft\n^^^\n</think>\nUse ^ls -l^ to list them.", "Run:\n$ ls -a\n.  ..", "^ls -l^", "$  \na", "Lists files.\n\nls -l",
		"> 1. ^^^sh\n>    cat <<E\n>    ^^^\n>    E\n>    ^^^\n- Done",
	}
	for i, seed := range seeds {
		seeds[i] = withTicks(seed)
	}
	// With no path and a context that is over, no shell is ever started.
	shell := &script.Shell{Shell: host.Shell{Name: "bash"}, Defines: func(name string) bool { return len(name) < 4 }}
	over, cancel := context.WithCancel(f.Context())
	cancel()
	prose := func(t *testing.T, pieces ...string) string {
		var shown transcript
		filter := proseOnly{Listener: &shown}
		for _, piece := range pieces {
			want.NoError(t, filter.Part(message.Text(piece)))
		}
		want.NoError(t, filter.finish(false))
		return shown.String()
	}
	mutate.Fuzz(f, seeds, 1500, func(t *testing.T, reply string, random *rand.Rand) {
		proposal, unclosed := extract(over, shell, reply)
		commands := proposal.Commands
		want.Equal(t, len(commands) > mostChoices || (unclosed && commands != nil), false)
		for _, command := range want.Each(t, commands) {
			want.Equal(t, strings.TrimSpace(command) != "", true)
			rest := reply // nothing is invented or reordered
			for word := range strings.FieldsSeq(command) {
				want.Contains(t, rest, word)
				_, rest, _ = strings.Cut(rest, word)
			}
		}
		want.Equal(t, prose(t, mutate.Pieces(reply, random)...), prose(t, reply))
	})
}
