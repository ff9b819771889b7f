package search

import (
	"maps"
	"sync"
	"time"

	"nacre/internal/base/amount"
	"nacre/internal/base/store"
)

// longestRest is about how long a block lasts.
const longestRest = 30 * time.Minute

// rests records until when each engine is left alone, in memory and, if it can, in the memo.
type rests struct {
	memo  store.Memo[map[string]time.Time]
	mutex sync.Mutex
	until map[string]time.Time
}

// left is not positive for an engine that may be asked.
func (r *rests) left(key string, now time.Time) time.Duration {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.refresh(now)
	return r.until[key].Sub(now)
}

func (r *rests) begin(key string, now time.Time, length time.Duration) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.refresh(now)
	r.until[key] = now.Add(length)
	if r.memo.Path != "" {
		r.memo.Keep(r.until)
	}
}

// refresh takes in the rests that other processes began. It forgets those that are over, and those
// so far off that the clock must have been wrong.
func (r *rests) refresh(now time.Time) {
	if r.until == nil {
		r.until = map[string]time.Time{}
	}
	stored, _ := r.memo.Load()
	for key, end := range stored {
		if end.After(r.until[key]) && end.Sub(now) < 2*longestRest {
			r.until[key] = end
		}
	}
	maps.DeleteFunc(r.until, func(_ string, end time.Time) bool { return !end.After(now) })
}

func resting(left time.Duration) string {
	return "resting for " + amount.Of(int((left+time.Minute-1)/time.Minute), "minute")
}
