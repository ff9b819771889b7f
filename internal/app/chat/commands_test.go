package chat

import (
	"os"
	"testing"

	"nacre/internal/base/hint"
	"nacre/internal/testkit/want"
)

func TestTheManualHasEveryCommand(t *testing.T) {
	page, err := os.ReadFile("../../../docs/chat.md")
	want.NoError(t, err)
	for _, command := range want.Each(t, commands()) {
		want.Contains(t, string(page), "`/"+command.name)
	}
}

func TestHintsNameTheChatsCommands(t *testing.T) {
	advice := hint.Format("name one with %s, or pass %s", hint.ChooseModel{}, hint.ChooseProvider{}).
		And(hint.Format("%s lists them", hint.ListSessions{})).And(hint.Format("see %s", hint.Diagnose{}))
	want.Equal(t, advice.In(wording), "name one with /model, or pass /provider; /load lists them; see `nacre doctor`")
	const untouched = "run `mkdir -p x`, or python -m venv"
	want.Equal(t, hint.Text(untouched).In(wording), untouched)
	for _, action := range []hint.Action{hint.ChooseModel{}, hint.ChooseProvider{}, hint.ListModels{}, hint.ListSessions{}} {
		if _, exists := findCommand(wording(action)[1:]); !exists {
			t.Errorf("%T is worded as %s, which is not a command", action, wording(action))
		}
	}
}
