package approval

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/base/hint"
	"nacre/internal/gate"
	"nacre/internal/gate/change"
	"nacre/internal/gate/confine"
	"nacre/internal/gate/risk/world"
	"nacre/internal/term"
)

// confinementNote says whether an unknown command can run confined, or is "".
func confinementNote(assessed gate.Assessment) string {
	switch {
	case assessed.Allowed:
		return "you always allow this here; `nacre allowed --forget` takes that back"
	case assessed.Confinable:
		return "it can run confined to this project, and does so unasked after [a]uto or with --yes"
	case assessed.Unconfinable != "":
		return "it cannot run confined: " + assessed.Unconfinable
	}
	return ""
}

// offerFreeRun asks about a command that was refused something.
func offerFreeRun(ctx context.Context, terminal *term.Terminal, question gate.Question) (gate.Answer, error) {
	choices := []term.Choice{term.Yes, term.No}
	always := key{letter: "w", decision: gate.Always, prominent: true}.choice()
	if question.OffersAlways {
		choices = append(choices, always)
	}
	chosen, err := terminal.Choose(ctx, "Undo what it did, and run it unconfined?", term.No, choices...)
	answer := gate.Answer{Decision: gate.Decline, Chosen: []int{0}}
	switch chosen {
	case term.Yes:
		answer.Decision = gate.Run
	case always:
		answer.Decision = gate.Always
	}
	return answer, err
}

// leaveFor returns the flags of `run --confine` that would allow what was refused, as far as any can. A start-up
// file gets none, since it stays guarded when the home folder is writable.
func leaveFor(refusals []confine.Refusal, places change.Places) string {
	var flags []string
	add := func(flag string) {
		if !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	for _, refusal := range refusals {
		switch want := refusal.Want; {
		case want == confine.Variable:
			add("--env " + hint.Quote(refusal.Detail))
		case want == confine.Network, want == confine.Port:
			add("--net")
		case want == confine.Write && refusal.Detail == "" && !world.IsStartUp(refusal.Path, places.Home):
			add("--write " + folderHolding(refusal.Path, places.Home))
		}
	}
	return strings.Join(flags, " ")
}

// folderHolding returns the nearest folder above path that exists, as it would be typed.
func folderHolding(path, home string) string {
	folder := change.NearestFolder(filepath.Dir(path))
	if folder == home {
		return "~"
	}
	if inHome, isInHome := strings.CutPrefix(folder, home+"/"); isInHome {
		return "~/" + hint.Quote(inHome)
	}
	return hint.Quote(folder)
}

func refusalLines(result gate.Result) (lines []string) {
	for _, refusal := range result.Outcome.Refusals {
		lines = append(lines, "refused: it "+refusal)
	}
	if result.IsUnsupervised && result.Outcome.Status != 0 {
		lines = append(lines, "it ran confined, and on this machine not every refusal can be reported")
	}
	return lines
}
