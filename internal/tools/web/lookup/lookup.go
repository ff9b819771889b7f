// Package lookup asks wttr.in, dictionaryapi.dev, Wiktionary and Wikipedia, and words their replies for a model.
package lookup

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"

	"nacre/internal/tools/web/service"
)

// ErrNotFound is in the error for a place, word or article that the service does not know.
var ErrNotFound = errors.New("not found")

var errUnrecognised = errors.New("unrecognised reply")

// Services says where the services are. An address that names only a host gets the standard path.
type Services struct {
	Client *http.Client
	// In WikipediaURL, {lang} stands for the language.
	WeatherURL, DictionaryURL, WikipediaURL string
	// UserAgent should say how to reach the operator, as Wikipedia asks.
	UserAgent string
	// WiktionaryURL is asked when the dictionary fails, unless it is "".
	WiktionaryURL string
	Waits         *Waits
}

// get keeps to any wait that the service asks for, and tries once more after a short one.
func (s Services) get(ctx context.Context, address *url.URL) (service.Reply, error) {
	header := http.Header{"Accept": {"application/json"}}
	if s.UserAgent != "" {
		header.Set("User-Agent", s.UserAgent)
	}
	waits := cmp.Or(s.Waits, &Waits{})
	for isRetry := false; ; isRetry = true {
		if err := waits.keep(ctx, address.Host); err != nil {
			return service.Reply{}, err
		}
		reply, err := service.Send(ctx, s.Client, service.Request{URL: address, Header: header})
		if reply.Status != http.StatusTooManyRequests || reply.RetryAfter <= 0 {
			return reply, err
		}
		waits.note(address.Host, reply.RetryAfter)
		if isRetry {
			return reply, nil
		}
	}
}
