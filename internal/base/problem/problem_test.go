package problem

import (
	"errors"
	"fmt"
	"testing"

	"nacre/internal/base/hint"
	"nacre/internal/testkit/want"
)

func TestAnAnnotatedErrorCanBeASentinel(t *testing.T) {
	sentinel := Usage("no model", hint.Format("name one with %s", hint.ChooseModel{}))
	want.Equal(t, errors.Is(fmt.Errorf("asking: %w", sentinel), sentinel), true)
	want.Equal(t, errors.Is(Usage("no model", "name one"), sentinel), false)
}

func TestTheOutermostHintAndStatusWin(t *testing.T) {
	inner := Usage("no model", hint.Format("name one with %s", hint.ChooseModel{}))
	notRun := WithStatus(fmt.Errorf("asking: %w", inner), StatusNotRun)
	want.Equal(t, Hint(notRun).String(), "name one with -m")
	want.Equal(t, Status(notRun), StatusNotRun)

	advised := WithHint(inner, "100% sure")
	want.Equal(t, Hint(advised).String(), "100% sure")
	want.Equal(t, Status(advised), StatusUsage)
	want.Equal(t, Hint(errors.New("plain")).IsZero(), true)
}
