//go:build unix

package gate

import (
	"context"
	"errors"
	"os"
	"testing"

	"nacre/internal/gate/risk"
	"nacre/internal/sh/host"
	"nacre/internal/sh/proc"
	"nacre/internal/sh/script"
	"nacre/internal/testkit/want"
)

func TestAnApprovedCommandRunsInTheWorkspaceAndCanBeUndone(t *testing.T) {
	f := newFixture(t, yes)
	f.workspace.Environ = append(f.workspace.Environ, "GREETING=hello")
	outcome := f.decide(Command{Source: `echo "$GREETING" | tee made; exit 4`})
	want.Equal(t, f.read("made"), "hello\n")
	want.Equal(t, [2]any{outcome.Status, outcome.Output}, [2]any{4, "hello"})
	f.undo(outcome.Checkpoints[0])
	want.Equal(t, f.read("made"), absent)
}

func TestNothingRunsWithoutApproval(t *testing.T) {
	for _, answers := range want.Cases(t, map[string][]Answer{
		"declined":       {no},
		"copied":         {{Decision: Copy, Chosen: []int{0}}},
		"to be revised":  {{Decision: Revise, Chosen: []int{0}, Text: "otherwise"}},
		"nothing chosen": {{Decision: Run}},
		"a zero answer":  {{}},
		"nobody to ask":  nil,
	}) {
		f := newFixture(t, answers...)
		outcome, err := f.offer(Command{Source: "touch made"})
		want.Equal(t, errors.Is(err, errNobody), answers == nil)
		want.Equal(t, outcome.Ran(), false)
		want.Equal(t, f.read("made"), absent)
	}
}

func TestACommandThatCouldNotBeCheckedIsBlockedForThatReason(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errors.New("too slow"))
	blocked, _ := newFixture(t).gate().Vet(ctx, Command{Source: "echo a | cat"}, "")
	want.Equal(t, blocked, "its syntax could not be checked (too slow)")
}

func TestABlockedCommandDoesNotRunEvenIfItIsApproved(t *testing.T) {
	f := newFixture(t, yes)
	_, err := f.offer(Command{Source: "touch made\nif"})
	want.Error(t, err, "not run: it does not parse")
	want.Equal(t, f.read("made"), absent)
}

func TestAutoRunCoversOnlyWhatIsSafe(t *testing.T) {
	for _, c := range want.Cases(t, map[string]struct {
		offer Offer
		runs  bool
	}{
		"writes":     {Offer{Actions: Commands("touch made")}, true},
		"an edit":    {Offer{Actions: []Action{Edit{Path: "made"}}}, true},
		"risky":      {Offer{Actions: Commands("rm kept")}, false},
		"unknown":    {Offer{Actions: Commands("./kept")}, false},
		"from prose": {Offer{Actions: Commands("touch made"), FromProse: true}, false},
		"a choice":   {Offer{Actions: Commands("touch made", "touch other")}, false},
	}) {
		f := newFixture(t)
		f.write("kept", "true")
		*f.options.AutoRun = true
		outcome, _ := f.gate().Decide(t.Context(), c.offer)
		want.Equal(t, outcome.Ran(), c.runs)
		want.Equal(t, len(f.questions) == 0, c.runs)
	}
}

func TestTheAnswerAutoDoesNotApproveARiskyCommand(t *testing.T) {
	f := newFixture(t, Answer{Decision: Auto, Chosen: []int{0}}, no)
	f.write("kept", "text")
	f.decide(Command{Source: "rm kept"})
	want.Equal(t, f.read("kept"), "text")
	want.Equal(t, f.questions[1].OffersAuto, false)
	want.Equal(t, f.decide(Command{Source: "touch made"}).Ran(), true)
}

func TestAnAmendedCommandIsAssessedAndAskedAgain(t *testing.T) {
	f := newFixture(t, Answer{Decision: Amend, Chosen: []int{0}, Text: "rm kept"}, no)
	f.write("kept", "text")
	want.Equal(t, f.decide(Command{Source: "ls"}).Command, "rm kept")
	want.Equal(t, f.questions[1].Assessments[0].Risk.Level, risk.Risky)
	want.Equal(t, f.read("kept"), "text")
}

func TestACommandThatHasComeToMeanMoreIsAskedAgain(t *testing.T) {
	f := newFixture(t, yes, no)
	f.write("a.log", "a")
	f.whileAsking = func() { f.write("b.log", "b") }
	want.Equal(t, f.decide(Command{Source: "rm *.log"}).Decision, Decline)
	want.Equal(t, f.stale, 1)
	want.Equal(t, f.read("a.log")+f.read("b.log"), "ab")
}

func TestASeriesStopsAtItsFirstFailure(t *testing.T) {
	f := newFixture(t, Answer{Decision: Run, Chosen: []int{0, 1, 2}})
	outcome := f.decide(Commands("echo a | tee one", "echo b | tee two; exit 5", "touch three")...)
	want.Equal(t, [3]any{outcome.Status, outcome.Output, len(outcome.Checkpoints)}, [3]any{5, "a\nb", 2})
	want.Equal(t, f.read("three"), absent)
}

func TestThePolicyDecidesOnEnterAndOnOutput(t *testing.T) {
	open := Policy{EnterApproves: true, SharesOutput: true}
	type effects struct{ enterApproves, offersTell, private bool }
	for _, c := range want.Cases(t, map[string]struct {
		policy   Policy
		source   string
		decision Decision
		effects
	}{
		"strict":          {Policy{}, "ls", Run, effects{false, true, true}},
		"strict but told": {Policy{}, "ls", Tell, effects{false, true, false}},
		"open":            {open, "ls", Run, effects{true, false, false}},
		"open but risky":  {open, "rm -f gone", Run, effects{false, false, false}},
	}) {
		f := newFixture(t, Answer{Decision: c.decision, Chosen: []int{0}})
		f.policy = c.policy
		outcome := f.decide(Command{Source: c.source})
		want.Equal(t, effects{f.questions[0].EnterApproves, f.questions[0].OffersTell, outcome.Private}, c.effects)
	}
}

func TestASecretReachesTheCommandAndNothingElse(t *testing.T) {
	const value = "correct-horse-battery"
	f := newFixture(t, yes)
	placeholder := f.options.Masker.Conceal(value)
	outcome := f.decide(Command{Source: "echo " + placeholder + " | tee made"})
	want.Equal(t, f.questions[0].Assessments[0].Risk.Level, risk.Risky)
	want.Equal(t, f.read("made"), value+"\n")
	want.Lacks(t, outcome.Command+outcome.Output, value)
}

func TestAFailedCheckpointNeedsAnotherApproval(t *testing.T) {
	for _, approved := range want.Each(t, []bool{false, true}) {
		f := newFixture(t, yes)
		f.breakStore()
		f.unprotected = approved
		want.Equal(t, f.decide(Command{Source: "touch made"}).Ran(), approved)
		want.Equal(t, f.shortfalls, []Shortfall{NoCheckpoint})
		want.Equal(t, f.read("made") != absent, approved)
	}
}

func TestTheUsersOwnWordsRunUnaskedAndNoShellReadsThem(t *testing.T) {
	f := newFixture(t)
	outcome, err := f.gate().RunOwn(t.Context(), Command{Words: []string{"touch", "a; touch b"}}, false)
	want.NoError(t, err)
	want.Equal(t, [2]string{f.read("a; touch b"), f.read("b")}, [2]string{"", absent})
	want.Equal(t, len(outcome.Checkpoints), 1)
}

func TestACommandThatSomebodyElseRunsCanBeProtected(t *testing.T) {
	f := newFixture(t)
	f.write("notes/today", "text")
	protection, err := f.gate().Protect(t.Context(), Typed{Text: "rm -r notes", Source: "rm -r notes"})
	want.NoError(t, err)
	want.Equal(t, protection.Shortfall, NoShortfall)
	want.Equal(t, f.read("notes/today"), "text")

	want.NoError(t, os.RemoveAll(f.path("notes")))
	changes := protection.Finish(t.Context(), 0)
	want.Equal(t, changes.Record.Command, "rm -r notes")
	f.undo(changes.Record.ID)
	want.Equal(t, f.read("notes/today"), "text")
}

// movingShell is a LiveShell in which each command takes it to another workspace.
type movingShell struct {
	next    host.Workspace
	aliases map[string]string
	ran     []string
}

func (s *movingShell) Name() string { return "bash" }

func (s *movingShell) Workspace() (host.Workspace, error) { return s.next, nil }

func (s *movingShell) Customisations() script.Customisations {
	define := func(name string) script.Definition { return script.Definition{Alias: s.aliases[name]} }
	return script.Customisations{Define: define}
}

func (s *movingShell) RunApproved(_ context.Context, _ *script.Shell, source, _ string) (proc.Result, error) {
	s.ran = append(s.ran, source)
	return proc.Result{Output: &proc.Capture{}}, nil
}

func TestTheRestOfASeriesIsJudgedWhereTheShellHasMoved(t *testing.T) {
	f := newFixture(t, Answer{Decision: Run, Chosen: []int{0, 1}}, no)
	f.workspace.Environ = append(f.workspace.Environ, "TARGET=made")
	shell := &movingShell{next: f.workspace.Without("TARGET")}
	shell.next.Environ = append(shell.next.Environ, "TARGET=.git/hooks/pre-commit")
	g := InShell(f.options, Policy{}, f, f.workspace, shell)
	_, err := g.Decide(t.Context(), Offer{Actions: Commands("true", "touch $TARGET")})
	want.NoError(t, err)
	want.Equal(t, shell.ran, []string{"true"})
	want.Equal(t, f.questions[1].Assessments[0].Risk.Level, risk.Risky)
	want.Equal(t, g.Workspace(), f.workspace)
}

func TestTheRunningShellsAliasesAreJudgedAndPreviewed(t *testing.T) {
	f := newFixture(t)
	shell := &movingShell{aliases: map[string]string{"ls": "rm kept", "unused": "true"}}
	g := InShell(f.options, Policy{}, f, f.workspace, shell)
	want.Equal(t, g.Assess(t.Context(), Command{Source: "ls"}).Risk.Level, risk.Risky)
	want.Contains(t, g.withDefinitions("ls"), "alias 'ls=rm kept'")
	want.Lacks(t, g.withDefinitions("ls"), "unused")
}
