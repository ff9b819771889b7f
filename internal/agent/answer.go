package agent

import (
	"errors"
	"fmt"
	"strings"

	"nacre/internal/base/amount"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/message"
	"nacre/internal/message/cite"
)

// Answer is all that the model said and did in one turn. Any placeholder in its text is still one.
type Answer struct {
	Text      string
	Reasoning string
	Finish    message.Finish
	Work
	Spend
}

// Work is what a turn has done.
type Work struct {
	// Messages are those that the turn has added to the conversation, from the input on.
	Messages []message.Message
	ToolUses []ToolUse
	// Ledger is the tools' account of the whole conversation. It is empty if the turn has no tools.
	Ledger *cite.Ledger
}

// ToolUse is a call with its result, whose text is as the user is shown it.
type ToolUse struct {
	Call   message.Call
	Result message.Result
}

// add takes in a reply that the user is given.
func (a *Answer) add(reply message.Reply) {
	join := func(earlier, later string) string {
		if earlier == "" || later == "" {
			return earlier + later
		}
		return earlier + "\n\n" + later
	}
	a.Text = join(a.Text, reply.Message.Text())
	a.Reasoning = join(a.Reasoning, reply.Message.Reasoning())
	a.Finish = reply.Finish
}

// ErrIncomplete marks a turn that the service finished without a usable answer.
var ErrIncomplete = errors.New("no complete answer")

func checkComplete(reply message.Reply) error {
	switch {
	case reply.Finish == message.Length:
		return incomplete("it was cut off at the length limit",
			"raise max_tokens or the provider's context_window in the config, or ask for less")
	case reply.Finish == message.Refused:
		cause := "the model or the service's filter declined to give one: " + reply.Reason
		return incomplete(strings.TrimSuffix(cause, ": "),
			hint.Format("reword the request, or try another model with %s", hint.ChooseModel{}))
	case strings.TrimSpace(reply.Message.Text()) == "":
		return incomplete("the model's reply was empty",
			hint.Format("try again, or try another model with %s", hint.ChooseModel{}))
	}
	return nil
}

func outOfRounds(rounds int) error {
	return incomplete("the model was still calling tools after "+amount.Of(rounds, "round"),
		"ask a narrower question, or raise limits.tool_rounds in the config")
}

func incomplete[A problem.Advice](cause string, advice A) error {
	return problem.WithHint(fmt.Errorf("%w: %s", ErrIncomplete, cause), advice)
}
