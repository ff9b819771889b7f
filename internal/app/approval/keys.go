package approval

import (
	"nacre/internal/gate"
	"nacre/internal/term"
)

// listKeys is the answer that lists the others.
var listKeys = term.Choice{Key: "?", Word: "?"}

// key is an answer other than yes and no.
type key struct {
	letter   string
	decision gate.Decision
	meaning  string
	offered  bool
	// prominent is set for the few that the question itself shows.
	prominent bool
}

// keysFor returns the answers that question has.
func (u user) keysFor(question gate.Question) (offered []key) {
	commands := 0
	for _, assessed := range question.Assessments {
		if _, isCommand := assessed.Action.(gate.Command); isCommand {
			commands++
		}
	}
	onlyCommands := commands == len(question.Assessments)
	auto := "from now on, ask only about what is risky or cannot be confined"
	if first := question.Assessments[0]; first.Safe() || first.NeedsConfining() {
		auto = "yes, and " + auto
	}
	for _, k := range []key{
		{"a", gate.Auto, auto, question.OffersAuto, true},
		{"w", gate.Always, "yes, and always allow this here, unconfined", question.OffersAlways, true},
		{"t", gate.Tell, "run it, and give the model its output", question.OffersTell, true},
		{"v", view, "view it with all that it changes", u.policy.offersView, false},
		{"p", preview, "preview it in a sandbox", onlyCommands, false},
		{"e", gate.Amend, "edit it", onlyCommands, true},
		{"r", gate.Revise, "tell the model what to do instead", question.OffersModel, !onlyCommands},
		{"x", gate.Explain, "have it explained", question.OffersModel && onlyCommands, false},
		{"c", gate.Copy, "copy it", onlyCommands, false},
	} {
		if k.offered {
			offered = append(offered, k)
		}
	}
	return offered
}

func (k key) choice() term.Choice {
	return term.Choice{Key: k.letter, Word: string(k.decision), Hidden: !k.prominent}
}

func showKeys(out *term.Output, keys []key) {
	var rows [][]term.Span
	for _, k := range keys {
		rows = append(rows, []term.Span{term.Accent.Text("  " + k.letter), term.Plain.Text(k.meaning)})
	}
	out.Glossary(rows)
}
