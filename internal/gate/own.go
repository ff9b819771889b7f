package gate

import (
	"context"
	"errors"
	"strings"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/gate/checkpoint"
	"nacre/internal/gate/risk"
)

// Own is a command that the user wrote: either Source for their shell, or Words, which are a program
// and its arguments.
type Own struct {
	Source string
	Words  []string
	// Regardless runs it even if undo cannot cover it.
	Regardless bool
}

// RunOwn needs no approval, unless undo would miss something that the command is known to change, or
// any part of a risky one.
func (g *Gate) RunOwn(ctx context.Context, own Own) (Outcome, error) {
	c := g.judgeOwn(own, g.Judge.Foresee)
	if c.blocked != "" {
		return Outcome{}, problem.With(errors.New("not run: "+c.blocked), "put the real value in the command", problem.StatusNotRun)
	}
	checkpoint, err := g.protect(ctx, c, own.Regardless, func(held checkpoint.Coverage) string {
		isRisky := c.Level == risk.Risky
		if !held.Complete() || (isRisky && (c.Lasting || len(c.Watch) > 0)) {
			c.coverage = held
			c.Effect = g.judgeOwn(own, g.Judge.Assess).Effect
			g.Streams.Notice(g.outlook(c))
			g.showGaps(g.Streams.Err, held)
		}
		if !held.Complete() && (isRisky || c.missesTargets()) {
			return notAllCovered
		}
		return ""
	})
	if err != nil {
		return Outcome{}, err
	}
	outcome, record, err := g.execute(ctx, c, checkpoint)
	if outcome.Unforeseen != "" {
		g.Streams.Notice(unforeseen + outcome.Unforeseen)
	}
	for _, line := range g.Undo.Promise(record, "`nacre undo "+record.ID+"`") {
		g.Streams.Notice(line)
	}
	if record.ID == "" && checkpoint != nil && err == nil && !outcome.unrecorded {
		g.Streams.Notice("no file in the checkpoint changed, so there is nothing to undo for this command")
	}
	return outcome, err
}

func (g *Gate) judgeOwn(own Own, assess func(string) risk.Assessment) card {
	if own.Words == nil {
		return g.judge(own.Source, assess)
	}
	words := own.Words
	if strings.Contains(words[0], "=") { // as with sudo, variables may come before the program
		words = append([]string{"env"}, words...)
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = hint.Quote(word)
	}
	c := g.judge(strings.Join(quoted, " "), assess)
	if c.runnable == c.command { // otherwise a secret has been put into the source
		c.words = words
	}
	return c
}
