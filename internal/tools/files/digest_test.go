package files

import (
	"fmt"
	"strings"
	"testing"

	"nacre/internal/message"
	"nacre/internal/secret"
	"nacre/internal/testkit/want"
)

func passagesOf(t testing.TB, text, question string, tokens int) string {
	scope := &Attached{Inputs: []message.Input{{Name: "in", Size: int64(len(text)), Text: text}}}
	passages, err := Reader{Scope: scope, Masker: secret.NewMasker("", true), Tokens: tokens}.Passages(t.Context(), question)
	want.NoError(t, err)
	return passages
}

func TestPassagesHoldTheLineThatAnswers(t *testing.T) {
	var prose strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&prose, "The %c%c%c wind blew on.\n", 'g'+i%20, 'g'+i/20%20, 'g'+i/400)
	}
	for question, line := range want.Cases(t, map[string]string{
		"where is the cafe":         "The CAFÉ is by the pier.",
		"где маяк":                  "МАЯК стоит на скале.",
		"灯塔在哪里":                     "灯塔在岩石上。",
		"what became of order 7731": "Parcel 7731 was lost.",
	}) {
		want.Contains(t, passagesOf(t, prose.String()+line+"\n"+prose.String(), question, 1500), "2001:"+line)
	}
}

func TestPassagesOfALogHoldItsRareLinesAndNoSecret(t *testing.T) {
	log := logLines(1, 3000) + "panic: boom\n\tat main.run\n" + privateKey + logLines(3001, 6000)
	got := passagesOf(t, log, "why did r4321 crash with "+keyMiddle[:12], 2000)
	want.Contains(t, got, "3001:panic: boom", "3002:\tat main.run", "request r4321 served", "5999 lines are like that")
	want.Lacks(t, got, keyMiddle[:12], keyLine[:12])
}

func FuzzPassagesStayWithinTheirRoom(f *testing.F) {
	f.Add("a line\n\nERROR é 404\r\n", "é 404 error", 300)
	f.Add("one long line, ", "long", 1000)
	f.Add("\xff\x00\n", "", 1)
	f.Fuzz(func(t *testing.T, unit, question string, repeats int) {
		const room = 400
		text := strings.Repeat(unit[:min(len(unit), 200)], min(max(repeats, 0), 1000))
		if got := passagesOf(t, text, question, room); tokensOf(got) > room*5/4 {
			t.Errorf("%d tokens:\n%s", tokensOf(got), got)
		}
	})
}
