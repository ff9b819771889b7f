// Package service sends requests to the web services whose addresses the user configured.
package service

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/network"
)

const (
	maxBodyMB    = 5
	maxRedirects = 5
)

// Request is a GET, or a POST if it has a Form.
type Request struct {
	URL    *url.URL
	Form   url.Values
	Header http.Header
	// Avoid picks redirects not to follow. One that leaves the host, or leaves https, never is.
	Avoid func(to *url.URL) bool
}

// Reply is a whole response, whatever its status.
type Reply struct {
	Status     int
	Body       []byte
	RetryAfter time.Duration
	Redirect   *url.URL // where a redirect that was not followed leads, or nil
}

// Send fails only if no whole response arrives. Its errors do not repeat the address, which holds
// the query and perhaps a password.
func Send(ctx context.Context, client *http.Client, request Request) (Reply, error) {
	reply, err := request.send(ctx, *client)
	if err != nil && ctx.Err() != nil {
		return Reply{}, context.Cause(ctx)
	}
	return reply, network.WithoutURL(err)
}

func (r Request) send(ctx context.Context, client http.Client) (Reply, error) {
	method, header := http.MethodGet, http.Header{"User-Agent": {"nacre"}}
	if r.Form != nil {
		method = http.MethodPost
		header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	maps.Copy(header, r.Header)
	request, err := http.NewRequestWithContext(ctx, method, r.URL.String(), strings.NewReader(r.Form.Encode()))
	if err != nil {
		return Reply{}, err
	}
	request.Header = header

	var reply Reply
	client.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		if len(earlier) > maxRedirects {
			return errors.New("too many redirects")
		}
		avoided := r.Avoid != nil && r.Avoid(next.URL)
		if avoided || !Same(earlier[len(earlier)-1].URL, next.URL) {
			reply.Redirect = next.URL
			return http.ErrUseLastResponse
		}
		return nil
	}
	response, err := client.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	reply.Status = response.StatusCode
	reply.RetryAfter = network.RetryAfter(response.Header)
	if reply.Body, err = io.ReadAll(io.LimitReader(response.Body, maxBodyMB<<20+1)); err != nil {
		return Reply{}, fmt.Errorf("the reply was cut short: %w", err)
	}
	if len(reply.Body) > maxBodyMB<<20 {
		return Reply{}, fmt.Errorf("the reply is larger than %d MB", maxBodyMB)
	}
	return reply, nil
}

// ErrRateLimit is the error for status 429.
var ErrRateLimit = errors.New("rate limit reached (HTTP 429)")

// Err describes a status other than 2xx, and is nil for those.
func (r Reply) Err() error {
	switch {
	case r.Status/100 == 2:
		return nil
	case r.Redirect != nil:
		return fmt.Errorf("a redirect to %s was not followed", r.Redirect.Host)
	case r.Status == http.StatusTooManyRequests:
		return ErrRateLimit
	case r.Status >= 500:
		return fmt.Errorf("server fault (HTTP %d)", r.Status)
	}
	return fmt.Errorf("request refused (HTTP %d)", r.Status)
}

// Decode reads the JSON value that data starts with, and ignores what follows it. It forgives a
// byte order mark, repeated names and the half characters that a cut snippet can end in.
func Decode[T any](data []byte) (value T, ok bool) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(bytes.TrimPrefix(data, []byte("\uFEFF"))),
		jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if json.UnmarshalDecode(decoder, &value) != nil {
		return *new(T), false
	}
	return value, true
}
