package research

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"nacre/internal/testkit/want"
	"nacre/internal/tools/web"
	"nacre/internal/tools/web/search"
)

func hits(addresses ...string) (list []search.Hit) {
	for _, address := range addresses {
		list = append(list, search.Hit{URL: address})
	}
	return list
}

func TestVariants(t *testing.T) {
	want.Equal(t, variants("go generics?", 2027), []string{"go generics?", "go generics? 2027", "go generics? official documentation", `"go generics"`})
	want.Equal(t, variants(`"go" docs 2024`, 2027), []string{`"go" docs 2024`})
}

func TestEachSiteHasOneCandidateAndTheSolidOnesComeFirst(t *testing.T) {
	want.Equal(t, rank([][]search.Hit{
		hits("https://www.youtube.com/v", "https://blog.co.uk/a", "https://www.blog.co.uk/b", "https://other.co.uk/", "https://tax.gov.uk/", "https://a.github.io/", "https://b.github.io/"),
		hits("https://www.blog.co.uk/b", "https://docs.lang.org/x", "https://lang.org/"),
	}), hits("https://www.blog.co.uk/b", "https://docs.lang.org/x", "https://tax.gov.uk/", "https://other.co.uk/", "https://a.github.io/", "https://b.github.io/", "https://www.youtube.com/v"))
}

// among researches sites of the kinds in plan, in a bubble's time: g is good, s slow, h hangs, f fails and w is a wall.
func among(t *testing.T, plan string) (report Report, took time.Duration, err error) {
	synctest.Test(t, func(t *testing.T) {
		var sites []string
		for i, kind := range plan {
			sites = append(sites, fmt.Sprintf("https://%c%d.example/", kind, i))
		}
		var running atomic.Int32
		r := Researcher{
			Variants: 4, Candidates: 30, Parallel: 6, PageTime: 8 * time.Second,
			Search: func(context.Context, string) ([]search.Hit, error) { return hits(sites...), nil },
			Fetch: func(ctx context.Context, address string) (web.Page, error) {
				if running.Add(1) > 6 {
					t.Error("over six fetches at once")
				}
				defer running.Add(-1)
				kind := address[len("https://")]
				select {
				case <-ctx.Done():
					return web.Page{}, ctx.Err()
				case <-time.After(map[byte]time.Duration{'g': 200 * time.Millisecond, 's': 3 * time.Second, 'h': time.Hour}[kind]):
				}
				if kind == 'f' {
					return web.Page{}, errors.New("HTTP 404")
				}
				return web.Page{URL: address, Text: map[byte]string{'w': "Please enable JavaScript."}[kind]}, nil
			},
		}
		started := time.Now()
		report, err = r.Research(t.Context(), "tides", 5, func(string) {})
		took = time.Since(started)
	})
	return report, took, err
}

func TestPagesThatHangHoldNothingUp(t *testing.T) {
	for _, plan := range []string{strings.Repeat("hgg", 10), strings.Repeat("ggh", 10), "hhghhghhhhgg" + strings.Repeat("g", 16) + "hh"} {
		report, took, err := among(t, plan)
		want.NoError(t, err)
		if len(report.Sources) != 5 || took >= time.Second {
			t.Errorf("%s: %d sources in %v", plan, len(report.Sources), took)
		}
	}
}

func TestWhatCanBeReadIsRead(t *testing.T) {
	report, _, err := among(t, "gsssssfwhhhh")
	want.NoError(t, err)
	want.Equal(t, len(report.Sources), 5)

	report, _, err = among(t, "sgfwh")
	want.NoError(t, err)
	want.Equal(t, [2]string{report.Sources[0].URL, report.Sources[1].URL}, [2]string{"https://s0.example/", "https://g1.example/"})
	want.Equal(t, len(report.Failures), 3)

	_, _, err = among(t, "fwh")
	want.Error(t, err, "f0.example: HTTP 404", "w1.example: it wants a browser", "h2.example: no answer in 8s")
	_, _, err = among(t, "")
	want.Error(t, err, "found nothing")
}

func TestACrashOrAnInterruptIsAnError(t *testing.T) {
	r := Researcher{Variants: 2, Candidates: 2, Parallel: 1, PageTime: time.Minute}
	r.Search = func(context.Context, string) ([]search.Hit, error) { panic("oops") }
	_, err := r.Research(t.Context(), "tides", 2, func(string) {})
	want.Contains(t, fmt.Sprint(err), "crashed: oops")

	r.Search = func(context.Context, string) ([]search.Hit, error) {
		return []search.Hit{{URL: "https://a.example"}, {URL: "https://b.example"}}, nil
	}
	r.Fetch = func(_ context.Context, address string) (web.Page, error) { return web.Page{URL: address}, nil }
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = r.Research(ctx, "tides", 2, func(state string) {
		if state != "searching" {
			cancel()
		}
	})
	want.Equal(t, err, context.Canceled)
}
