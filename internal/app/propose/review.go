package propose

import (
	"context"

	"nacre/internal/agent"
	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/message"
)

// Review takes offer to the gate until the user has run, copied or declined a command, and tells the
// model which. If an explanation or a revision fails, the offer that they had still stands.
func (p *Proposer) Review(ctx context.Context, offer gate.Offer) (gate.Outcome, error) {
	for {
		outcome, err := p.Gate.Decide(ctx, offer)
		switch {
		case err != nil:
			return outcome, err
		case outcome.Decision == gate.Explain:
			err = p.Explain(ctx, outcome.Command)
		case outcome.Decision == gate.Revise:
			var proposal Proposal
			if proposal, err = p.revise(ctx, outcome.Command, outcome.Revision); err == nil {
				offer = proposal.Offer(offer.Given + "\n" + outcome.Revision)
			}
		default:
			p.Report(outcome)
			return outcome, nil
		}
		if ctx.Err() != nil {
			return outcome, context.Cause(ctx)
		}
		p.Display.Streams.Report(err)
	}
}

// ReviewRepair is Review for a proposal that follows failed commands, none of which it may repeat.
func (p *Proposer) ReviewRepair(
	ctx context.Context, proposal Proposal, failed []string, given string,
) (gate.Outcome, error) {
	fresh, err := proposal.Without(p.Gate.Shell(), failed)
	if err != nil {
		return gate.Outcome{}, err
	}
	return p.Review(ctx, fresh.Offer(given))
}

// Report adds what became of a command to the conversation. It makes no request.
func (p *Proposer) Report(outcome gate.Outcome) {
	told := message.FromNacre(report(outcome, !p.HidesStatus))
	told.Local = outcome.Ran()
	p.Agent.Tell(p.Conversation, told, p.Display.Streams.Notice)
}

// revise asks for command to be changed as the user describes.
func (p *Proposer) revise(ctx context.Context, command, change string) (Proposal, error) {
	options := agent.Options{Task: p.options().Task}
	revision := p.turn(ctx, message.FromNacre(revisePrompt(command, change)), options)
	proposal, err := p.propose(ctx, "Revising", change, revision)
	if err == nil && len(proposal.Commands) == 0 {
		err = problem.WithHint(ErrNoCommand, retryHint())
	}
	return proposal, err
}

// Explain shows an explanation of command. It leaves no trace in the conversation.
func (p *Proposer) Explain(ctx context.Context, command string) error {
	aside := p.Conversation.Aside()
	if p.Steps.HasCalled() { // its last call has no result yet
		aside.Messages = nil
	}
	view := p.Display.Begin(ctx, p.Display.Streams.Err, "Explaining")
	answer, err := p.Agent.Turn(ctx, aside, message.FromNacre(explainPrompt(command)), view)
	view.End()
	p.reportRestored(answer.Text)
	return err
}
