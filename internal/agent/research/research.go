// Package research is the policy for questions about current facts: the answer must rest on enough
// sources, and is sent back for more if it does not.
package research

import (
	"context"
	"fmt"
	"slices"

	"nacre/internal/agent"
	"nacre/internal/base/amount"
	"nacre/internal/base/fence"
	"nacre/internal/message"
	"nacre/internal/message/cite"
	"nacre/internal/tools"
)

// Policy is what is asked of an answer about current facts.
type Policy struct {
	Sources int // 0 asks nothing
	Retries int // how often the model is sent back for more
}

// Answerer answers questions under a Policy.
type Answerer struct {
	Agent  *agent.Agent
	Tools  tools.Registry
	Policy Policy
}

// Answer is an agent's answer, with what it rests on.
type Answer struct {
	agent.Answer
	// Backing is set if the model had tools. It is no part of Text, and the listener does not hear it.
	Backing cite.Backing
}

// Turn is the agent's TurnWith, under the policy.
func (a Answerer) Turn(
	ctx context.Context, conversation *agent.Conversation, question message.Message, listener agent.Listener,
) (Answer, error) {
	review := &reviewer{Answerer: a, retries: a.Policy.Retries}
	if _, canResearch := a.Tools.Find(tools.Researching); canResearch {
		review.isCurrent = needsCurrentFacts(question)
	}
	options := agent.Options{Tools: a.Tools, Reviewer: review}
	given, err := a.Agent.TurnWith(ctx, conversation, question, listener, options)
	answer := Answer{Answer: given}
	if len(a.Tools.Tools) > 0 && answer.Text != "" && ctx.Err() == nil {
		answer.Backing = review.backing(given.Work)
	}
	return answer, err
}

// reviewer applies the policy to one turn.
type reviewer struct {
	Answerer
	isCurrent bool // the question is taken to be about current facts
	retries   int  // how many are left
}

// wanted returns how many sources the answer needs, which is none if a tool has settled the question.
func (r *reviewer) wanted(work agent.Work) int {
	settles := func(use agent.ToolUse) bool {
		tool, _ := r.Tools.Find(use.Call.Name)
		return !use.Result.Failed && (use.Result.Local || tool.Authoritative)
	}
	if !r.isCurrent || slices.ContainsFunc(work.ToolUses, settles) {
		return 0
	}
	return r.Policy.Sources
}

// backing returns what work rests on, along with any replies that are to follow it.
func (r *reviewer) backing(work agent.Work, next ...message.Message) cite.Backing {
	wanted := r.wanted(work)
	backing := work.Ledger.Check(slices.Concat(work.Messages, next), wanted > 0)
	if len(backing.Sources) < wanted {
		backing.Wanted = wanted
	}
	return backing
}

func (r *reviewer) Doubts(work agent.Work) bool {
	return r.isCurrent && r.retries > 0 && r.backing(work).Wanted > 0
}

func (r *reviewer) Review(ctx context.Context, work agent.Work, answer message.Message) *agent.Objection {
	if !r.Agent.Client.TakesTools() {
		return nil
	}
	// Code in the answer shows that the question was about a piece of work, whatever its words.
	if hasCode(answer.Text()) {
		r.isCurrent = false
	}
	backing := r.backing(work, answer)
	wanted := backing.Wanted
	if wanted == 0 || !r.Tools.Available(ctx, tools.Researching) {
		return nil
	}
	r.retries--
	had := amount.Of(len(backing.Sources), "source")
	const order = "The user has not seen that answer. Their question needs current facts, " +
		"and it rests on %s where %d are needed. Call %s now, with other words if you have already, " +
		"and then answer the question in full, with citations."
	return &agent.Objection{
		Order:          fmt.Sprintf(order, had, wanted, tools.Researching),
		Notice:         fmt.Sprintf("the answer had %s of the %d wanted; sending it back to research", had, wanted),
		FallbackNotice: "the research did not finish, so here is the answer from before it",
	}
}

func hasCode(answer string) bool {
	for line := range fence.Lines(answer) {
		if line.Kind == fence.Code {
			return true
		}
	}
	return false
}
