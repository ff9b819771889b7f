package gate

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"nacre/internal/base/safetext"
	"nacre/internal/gate/risk"
	"nacre/internal/term"
)

type verdict struct {
	Command string   `json:"command"`
	Level   string   `json:"level"`
	Reasons []string `json:"reasons"`
	Effect  string   `json:"effect,omitzero"`
}

// Check writes what the gate would say of command to standard output.
func (g *Gate) Check(ctx context.Context, command string, asJSON bool) error {
	c := g.weigh(ctx, command, g.Judge.Assess)
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if asJSON {
		return term.WriteJSON(g.Streams.Out, verdict{command, c.Level.String(), g.reasons(c), g.outlook(c)})
	}
	g.showVerdict(g.Streams.Out, c)
	return g.Streams.Out.Err()
}

// CheckEach writes a line for each of commands, with its level and reasons but no count of files.
func (g *Gate) CheckEach(ctx context.Context, commands iter.Seq[string], asJSON bool) error {
	batch, out := g.Judge.Batch(), g.Streams.Out
	assess := func(command string) risk.Assessment {
		assessment := batch(command)
		if assessment.Level != risk.Writes { // coverage cannot change the level, so it is not worth a survey
			assessment.Targets, assessment.Watch, assessment.Shallow = nil, nil, nil
		}
		return assessment
	}
	for command := range commands {
		c := g.weigh(ctx, command, assess)
		if ctx.Err() != nil || out.Err() != nil {
			break
		}
		if !asJSON {
			out.Line(levelSpan(c.Level), term.Plain.Text("\t"), term.Plain.Span(safetext.Exact(command)), term.Plain.Text("\t"),
				term.Dim.Line(strings.Join(g.reasons(c), "; ")))
		} else if err := term.WriteJSON(out, verdict{Command: command, Level: c.Level.String(), Reasons: g.reasons(c)}); err != nil {
			return err
		}
	}
	return cmp.Or(context.Cause(ctx), out.Err())
}
