// Package research reads several sites on one question.
package research

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"nacre/internal/tools/web"
	"nacre/internal/tools/web/search"
)

// Researcher is the means and the limits of research. Each limit must be at least 1.
type Researcher struct {
	Search func(ctx context.Context, query string) ([]search.Hit, error)
	Fetch  func(ctx context.Context, address string) (web.Page, error)

	Variants, Candidates, Parallel int
	PageTime                       time.Duration
}

// Source is a page that was read, whose URL may differ from the Hit's by a redirect.
type Source struct {
	web.Page
	Hit search.Hit
}

// Report is what research found. It has at least one source.
type Report struct {
	Sources []Source // the most promising first
	// Failures says why each page that was tried in vain could not be used.
	Failures []string
}

// Research reads up to wanted pages, each from a site of its own. progress hears how far it has got.
func (r Researcher) Research(ctx context.Context, query string, wanted int, progress func(string)) (Report, error) {
	progress("searching")
	queries := variants(query, time.Now().Year())
	lists, faults := make([][]search.Hit, min(len(queries), r.Variants)), make([]error, len(queries))
	var searching sync.WaitGroup
	for i := range lists {
		searching.Go(func() {
			defer catch(&faults[i])
			lists[i], faults[i] = r.Search(ctx, queries[i])
		})
	}
	searching.Wait()
	candidates := rank(lists)
	switch {
	case len(candidates) == 0 && cmp.Or(faults...) != nil:
		return Report{}, cmp.Or(faults...)
	case len(candidates) == 0:
		return Report{}, errors.New("the search found nothing; try other words")
	}
	report := r.read(ctx, query, candidates[:min(len(candidates), r.Candidates)], wanted, progress)
	if ctx.Err() != nil { // nobody will see these pages, so they must not come to count as read
		return Report{}, context.Cause(ctx)
	}
	if len(report.Sources) == 0 {
		failures := strings.Join(report.Failures[:min(len(report.Failures), 5)], "; ")
		return Report{}, fmt.Errorf("none of the pages that the search found could be used: %s", failures)
	}
	return report, nil
}

// catch turns a panic into an error. A goroutine that parses foreign text defers it, since no caller could.
func catch(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("reading it crashed: %v", fault)
	}
}

// variants returns query, and forms of it that find recent pages, documentation and the exact phrase.
func variants(query string, year int) []string {
	const longestPhrase = 6
	words := strings.Fields(strings.ToLower(query))
	all := []string{query}
	if !slices.ContainsFunc(words, isYear) {
		all = append(all, query+" "+strconv.Itoa(year))
	}
	if !slices.Contains(words, "documentation") && !slices.Contains(words, "docs") {
		all = append(all, query+" official documentation")
	}
	if len(words) > 1 && len(words) <= longestPhrase && !strings.ContainsAny(query, `":`) {
		all = append(all, `"`+strings.TrimRight(query, "?")+`"`)
	}
	return all
}

func isYear(word string) bool {
	n, _ := strconv.Atoi(strings.Trim(word, `?.,()"`))
	return n >= 1000 && n < 2200
}
