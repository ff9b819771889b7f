package agent

import (
	"slices"
	"sync"
	"time"

	"nacre/internal/message"
)

// Spend is what a turn used, over all of its requests.
type Spend struct {
	Usage   message.Usage
	Elapsed time.Duration
}

// Spent returns the Spend of each turn so far that was answered or charged for, in order. It is for
// a caller that lends the agent out, and so does not get the answers.
func (a *Agent) Spent() []Spend {
	a.meter.mu.Lock()
	defer a.meter.mu.Unlock()
	return slices.Clone(a.meter.turns)
}

// meter has a lock because an Early turn ends in the background.
type meter struct {
	mu    sync.Mutex
	turns []Spend
}

func (m *meter) add(spend Spend) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.turns = append(m.turns, spend)
}
