package research

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"nacre/internal/base/lazy"
	"nacre/internal/tools/web"
	"nacre/internal/tools/web/search"
)

// attempt is the fetch of one candidate.
type attempt struct {
	place     int // among the candidates
	started   time.Time
	cancel    func()
	postponed bool // it was stopped to make room, and goes to the back of the queue

	page web.Page
	err  error
}

// reading is the state of Researcher.read.
type reading struct {
	queue   []int
	running []*attempt // in the order that they started
	slowest time.Duration
	read    map[int]Source
	report  Report
}

// read fetches candidates in order, several at a time, until it has wanted. Pages that hang must not
// take up every turn, so only half of the fetches may be much slower than those that have succeeded.
func (r Researcher) read(
	ctx context.Context, query string, candidates []search.Hit, wanted int, progress func(string),
) Report {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	state := reading{read: map[int]Source{}}
	finished := make(chan *attempt, r.Parallel)
	for place := range candidates {
		state.queue = append(state.queue, place)
	}
	review := time.NewTicker(20 * time.Millisecond)
	defer review.Stop()
	for started := 0; len(state.read) < wanted && len(state.queue)+len(state.running) > 0 && ctx.Err() == nil; {
		for ; len(state.running) < r.Parallel && len(state.queue) > 0; started++ {
			next := &attempt{place: state.queue[0], started: time.Now()}
			state.queue, state.running = state.queue[1:], append(state.running, next)
			r.start(ctx, next, query, candidates[next.place].URL, finished)
		}
		select {
		case ended := <-finished:
			state.take(ended, candidates[ended.place])
			progress(fmt.Sprintf("read %d of %d sources", len(state.read), wanted))
		case <-review.C:
			if untried := len(candidates) - started; untried > wanted-len(state.read) {
				state.makeRoom((r.Parallel + 1) / 2)
			}
		}
	}
	for _, place := range slices.Sorted(maps.Keys(state.read)) {
		state.report.Sources = append(state.report.Sources, state.read[place])
	}
	return state.report
}

func (r Researcher) start(ctx context.Context, a *attempt, query, address string, finished chan<- *attempt) {
	ctx, a.cancel = context.WithTimeout(ctx, r.PageTime)
	go func() {
		defer func() {
			a.cancel()
			finished <- a
		}()
		defer catch(&a.err)
		switch a.page, a.err = r.Fetch(ctx, address); {
		case a.err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
			a.err = fmt.Errorf("no answer in %v", r.PageTime)
		case a.err == nil && isWall(a.page.Text, query):
			a.err = errors.New("it wants a browser or a login")
		}
	}()
}

func (s *reading) take(ended *attempt, hit search.Hit) {
	s.running = slices.DeleteFunc(s.running, func(a *attempt) bool { return a == ended })
	for _, source := range s.read {
		if ended.err == nil && site(source.URL) == site(ended.page.URL) {
			ended.err = errors.New("it leads to a site that has been read")
		}
	}
	switch {
	case ended.err == nil:
		s.read[ended.place], s.slowest = Source{ended.page, hit}, max(s.slowest, time.Since(ended.started))
	case ended.postponed:
		s.queue = append(s.queue, ended.place)
	default:
		s.report.Failures = append(s.report.Failures, site(hit.URL)+": "+ended.err.Error())
	}
}

// makeRoom postpones the slow fetches beyond the first few.
func (s *reading) makeRoom(kept int) {
	patience := max(s.slowest*5/4, 250*time.Millisecond)
	if s.slowest == 0 {
		patience = 2 * time.Second
	}
	for _, a := range s.running[min(kept, len(s.running)):] {
		if time.Since(a.started) > patience {
			a.postponed = true
			a.cancel()
		}
	}
}

var wallWords = lazy.Regexp(`(?i)cookies|javascript|captcha|sign in|log in|subscribe|` +
	`not a robot|are human|access denied|your browser`)

// isWall reports whether text is a notice that stands in front of a page.
func isWall(text, query string) bool {
	const longest = 1500
	return len(text) < longest && wallWords().MatchString(text) && web.Relevance(text, query) < 0.5
}
