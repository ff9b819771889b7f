package task

import (
	"context"
	"errors"
	"time"

	"nacre/internal/agent"
	"nacre/internal/app/display"
	"nacre/internal/app/repair"
	"nacre/internal/base/amount"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/gate"
	"nacre/internal/llm"
	"nacre/internal/message"
)

// progress is what tells a task that is getting somewhere from one that is not.
type progress struct {
	// last is the latest command that ran, and isLatest says that no other step has been carried out since.
	last     gate.Outcome
	isLatest bool
	// failures holds the commands that have failed since a step last succeeded.
	failures []string
	// isRefused is set while the latest attempt at a change has not been carried out.
	isRefused bool
	// printed is set once a command has been seen to print something.
	printed bool
	// repeats counts each step that has been taken since the last new change.
	repeats     map[signature]int
	madeChanges map[signature]bool
}

// signature is the same for two steps that asked for the same and got the same.
type signature struct{ request, result string }

func (r *run) checkSteps() error {
	if len(r.report.Steps) < r.MaxSteps {
		return nil
	}
	cause := errors.New("stopped: the task is not done after " + amount.Of(r.MaxSteps, "step"))
	return ended{MaxSteps, problem.WithHint(cause, r.goOnHint("--max-steps allows more"))}
}

// goOnHint adds advice to the way of continuing the task.
func (r *run) goOnHint(advice string) string {
	if r.IsGuest {
		return "ask again to go on"
	}
	return "`nacre do -c` goes on, and " + advice
}

// noteCommand takes in a command that has run. shown says that its output was not hidden.
func (r *run) noteCommand(outcome gate.Outcome, shown bool) {
	r.last = outcome
	r.isLatest = true
	r.printed = r.printed || (shown && outcome.Output != "")
	if repair.Worthwhile(outcome) {
		r.failures = append(r.failures, outcome.Command)
	} else {
		r.failures = nil
	}
}

// checkRepairs ends a task whose commands have failed more often in a row than the user allows.
func (r *run) checkRepairs() error {
	switch {
	case r.MaxRepairs == 0 && r.isLatest && r.last.Status != 0:
		return ended{Ran, nil}
	case len(r.failures) > r.MaxRepairs:
		return ended{MaxRepairs, outOfRepairs(repair.LimitError{Repairs: len(r.failures) - 1})}
	}
	return nil
}

// checkCircles ends a task that has taken the same step with the same result three times. A change that has not
// been made before starts the count again, so that a test may fail alike between one edit and the next.
func (p *progress) checkCircles(step signature, changed bool) error {
	const mostRepeats = 3
	if p.madeChanges == nil {
		p.madeChanges = map[signature]bool{}
		p.repeats = map[signature]int{}
	}
	if changed && !p.madeChanges[step] {
		p.madeChanges[step] = true
		clear(p.repeats)
	}
	p.repeats[step]++
	if p.repeats[step] < mostRepeats {
		return nil
	}
	return ended{Circles, problem.WithHint(errors.New("stopped: the model is going in circles"),
		hint.Format("say more about what you want, or try another model with %s", hint.ChooseModel{}))}
}

// meter adds up what a task's requests have used.
type meter struct {
	before int // how many turns the agent had taken
	priced chan struct{}
	price  *llm.Price // nil if it is not known; it is set before priced is closed
}

// lookUpPrice begins to, so that the task never waits for it without a need.
func (m *meter) lookUpPrice(ctx context.Context, a *agent.Agent) {
	m.priced = make(chan struct{})
	go func() {
		defer close(m.priced)
		m.price = a.Price(context.WithoutCancel(ctx))
	}()
}

// usage returns the tokens and the time of the task's requests.
func (m *meter) usage(a *agent.Agent) (usage message.Usage, elapsed time.Duration) {
	for _, spend := range a.Spent()[m.before:] {
		usage = usage.Add(spend.Usage)
		elapsed += spend.Elapsed
	}
	return usage, elapsed
}

// bill leaves out a price that has not been found by the time that ctx ends.
func (m *meter) bill(ctx context.Context, a *agent.Agent) display.Bill {
	usage, elapsed := m.usage(a)
	if usage.Cost != nil || m.priced == nil {
		return display.NewBill(usage, elapsed, nil)
	}
	select {
	case <-m.priced:
		return display.NewBill(usage, elapsed, m.price)
	case <-ctx.Done():
		return display.NewBill(usage, elapsed, nil)
	}
}

// check ends a task that has cost as much as most, unless that is 0, or whose cost cannot be known.
func (m *meter) check(ctx context.Context, a *agent.Agent, most float64) error {
	if most == 0 {
		return nil
	}
	bill := m.bill(ctx, a)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !bill.Priced():
		return ended{MaxCost, problem.Usage("--max-cost cannot be kept to: the cost of "+a.Client.Model+" is not known",
			"give its price under [prices] in the config, or use --max-steps")}
	case bill.Dollars() >= most:
		cause := errors.New("stopped at --max-cost: the task has cost " + amount.Dollars(bill.Dollars()))
		return ended{MaxCost, problem.WithHint(cause, "`nacre do -c` goes on, with a limit of its own if you give one")}
	}
	return nil
}
