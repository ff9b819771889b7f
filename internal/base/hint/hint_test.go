package hint

import (
	"os/exec"
	"strings"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestAFrontEndWordsOnlyTheActions(t *testing.T) {
	inChat := func(action Action) string {
		if action == (ChooseModel{}) {
			return "/model"
		}
		return action.OnCommandLine()
	}
	inner := Format("pick one with %s", ChooseModel{})
	advice := Format("%s is 100%% gone: %s", "-m %s", inner).And(Format("%s takes it back", Undo{ID: "a b"}))
	want.Equal(t, advice.String(), "-m %s is 100% gone: pick one with -m; `nacre undo 'a b'` takes it back")
	want.Equal(t, advice.In(inChat), "-m %s is 100% gone: pick one with /model; `nacre undo 'a b'` takes it back")
}

func TestAClauseWithAnActionThatIsNotOfferedIsLeftOut(t *testing.T) {
	offersNothing := func(Action) string { return "" }
	diagnose := Format("%s shows it", Diagnose{})
	want.Equal(t, Text("check the address").And(diagnose).In(offersNothing), "check the address")
	want.Equal(t, Format("start it, or %s", Text("check it").And(diagnose)).In(offersNothing), "start it, or check it")
	want.Equal(t, Format("or else %s", diagnose).In(offersNothing), "")
}

func TestTheZeroHintSaysNothing(t *testing.T) {
	want.Equal(t, Text("").IsZero(), true)
	want.Equal(t, Hint{}.And(Text("retry")).String(), "retry")
	want.Equal(t, Hint{}.Or(Text("retry")).String(), "retry")
	want.Equal(t, Text("wait").Or(Text("retry")).String(), "wait")
}

func TestAPastedCommandGivesExactlyItsWords(t *testing.T) {
	words := []string{"plain", "", "a b", "it's", `back\slash\`, "$HOME", "*", "=ls", "~", "a;b", `"`, "#", "é"}
	command := strings.Trim(Command(append([]string{"printf", "%s|"}, words...)...), "`")
	for _, shell := range []string{"sh", "bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			output, err := exec.Command(need.Program(t, shell), "-c", command).Output()
			want.NoError(t, err)
			want.Equal(t, string(output), strings.Join(words, "|")+"|")
		})
	}
}
