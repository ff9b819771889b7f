package suggest

import (
	"testing"

	"nacre/internal/testkit/want"
)

func TestOnlyALikeNameIsSuggested(t *testing.T) {
	names := []string{"calculator", "docker", "git"}
	for typed, suggestion := range map[string]string{
		"calc": "did you mean calculator? ", "Dokcer": "did you mean docker? ", "gti": "did you mean git? ", "nope": "", "python": "",
	} {
		want.Equal(t, Suggestion(typed, names), suggestion)
	}
	want.Equal(t, Suggestion("git", nil), "")
}
