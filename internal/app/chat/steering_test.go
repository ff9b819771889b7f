package chat

import (
	"math/rand/v2"
	"strings"
	"testing"

	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

func TestAValueIsTakenAsItWasTyped(t *testing.T) {
	for typed, assignments := range want.Cases(t, map[string]string{
		`temperature 0.9`:                  `temperature=0.9`,
		`top_p= seed=3`:                    `top_p=|seed=3`,
		`stop=["a", "b"] seed=3`:           `stop=["a", "b"]|seed=3`,
		`lang=Old Norse tone=it's dry`:     `lang=Old Norse|tone=it's dry`,
		`glob=~/{a,b}/* url=http://x?a=$b`: `glob=~/{a,b}/*|url=http://x?a=$b`,
		`rule='use x=1' lang="C"`:          `rule=use x=1|lang=C`,
		`seed`:                             `seed`,
	}) {
		got, err := splitAssignments(typed)
		want.NoError(t, err)
		want.Equal(t, strings.Join(got, "|"), assignments)
	}
	_, err := splitAssignments(`lang="Old Norse`)
	want.Error(t, err, "never closed")
}

func FuzzAssignments(f *testing.F) {
	mutate.Fuzz(f, []string{`a=1 b='two words' stop=["x"]`, "seed 3"}, 200, func(t *testing.T, typed string, _ *rand.Rand) {
		assignments, _ := splitAssignments(typed)
		for _, assignment := range assignments {
			_, value, _ := strings.Cut(assignment, "=")
			want.Contains(t, typed, value)
		}
	})
}
