package approval

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"nacre/internal/base/safetext"
	"nacre/internal/gate"
	"nacre/internal/gate/risk"
	"nacre/internal/term"
)

type verdict struct {
	Command string   `json:"command"`
	Level   string   `json:"level"`
	Reasons []string `json:"reasons"`
	Effect  string   `json:"effect,omitzero"`
	// Confinable is there only for an unknown command.
	Confinable *bool `json:"confinable,omitzero"`
}

func verdictOf(assessed gate.Assessment) verdict {
	v := verdict{Command: assessed.Action.String(), Level: assessed.Risk.Level.String(), Reasons: assessed.Reasons()}
	if assessed.Risk.Level == risk.Unknown {
		v.Confinable = &assessed.Confinable
	}
	return v
}

// Check writes the gate's assessment of a command to standard output.
func (d *Dialogue) Check(ctx context.Context, source string, asJSON bool) error {
	assessed := d.Gate.Assess(ctx, gate.Command{Source: source})
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if asJSON {
		full := verdictOf(assessed)
		full.Effect = outlook(assessed)
		return term.WriteJSON(d.streams.Out, full)
	}
	showVerdict(d.streams.Out, assessed)
	return d.streams.Out.Err()
}

// CheckEach writes a line for each command, with its level and reasons but no count of files.
func (d *Dialogue) CheckEach(ctx context.Context, sources iter.Seq[string], asJSON bool) error {
	assess := d.Gate.Batch()
	out := d.streams.Out
	for source := range sources {
		assessed := assess(ctx, source)
		if ctx.Err() != nil || out.Err() != nil {
			break
		}
		if !asJSON {
			tab := term.Plain.Text("\t")
			reasons := term.Dim.Line(strings.Join(assessed.Reasons(), "; "))
			out.Line(levelSpan(assessed.Risk.Level), tab, term.Plain.Span(safetext.Exact(source)), tab, reasons)
		} else if err := term.WriteJSON(out, verdictOf(assessed)); err != nil {
			return err
		}
	}
	return cmp.Or(context.Cause(ctx), out.Err())
}
