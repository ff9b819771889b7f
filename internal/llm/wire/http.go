package wire

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"nacre/internal/base/network"
	"nacre/internal/base/problem"
)

const (
	// maxEvent bounds one event of a stream, and any body that is read whole.
	maxEvent = 32 << 20
	// maxErrorBody bounds how much of an error response is read.
	maxErrorBody = 64 << 10
	// patience is how long a service may be silent before the user is told.
	patience = 15 * time.Second
)

// Conn sends requests to one endpoint over connections that it reuses.
type Conn struct {
	Endpoint
	header http.Header
	client *http.Client
	// lastUsed is in Unix seconds, which unlike the monotonic clock go on while a laptop sleeps.
	lastUsed atomic.Int64
}

// NewConn returns a Conn that sends header with each request, and the endpoint's key in the header
// keyHeader, or as a bearer token if that is empty. It opens nothing yet.
func NewConn(endpoint Endpoint, keyHeader string, header http.Header) *Conn {
	all := http.Header{"User-Agent": {"nacre"}}
	maps.Copy(all, header)
	switch {
	case endpoint.Key == "":
	case keyHeader == "" || endpoint.Bearer:
		all.Set("Authorization", "Bearer "+endpoint.Key)
	default:
		all.Set(keyHeader, endpoint.Key)
	}
	maps.Copy(all, endpoint.Header)
	transport := network.NewTransport(endpoint.Proxy, endpoint.Roots)
	transport.ReadBufferSize = readSize
	client := &http.Client{Transport: transport, CheckRedirect: checkRedirect}
	return &Conn{Endpoint: endpoint, header: all, client: client}
}

// Open leaves a connection ready for the next request, unless one was in use a moment ago. It sends no
// request: net/http finishes and keeps a connection whose request is given up once it has been dialled.
func (c *Conn) Open(ctx context.Context) {
	const freshSeconds = 45 // servers commonly hang up after 60
	now := time.Now().Unix()
	if now-c.lastUsed.Load() < freshSeconds {
		return
	}
	c.lastUsed.Store(now)
	c.client.CloseIdleConnections()
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	returned := make(chan struct{})
	defer close(returned)
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{ConnectStart: func(string, string) {
		giveUp()
		<-returned
	}})
	if request, err := http.NewRequestWithContext(ctx, http.MethodHead, c.Base.String(), nil); err == nil {
		if response, err := c.client.Do(request); err == nil {
			_ = response.Body.Close()
		}
	}
}

// Fetch returns the decoded response to a GET of address, or to a POST of body if there is one.
func Fetch[T any](ctx context.Context, conn *Conn, address *url.URL, body []byte) (value T, err error) {
	response, err := conn.send(ctx, address, body, func(string) {})
	if err != nil {
		return value, err
	}
	defer response.close()
	data, err := io.ReadAll(io.LimitReader(response, maxEvent))
	if err != nil {
		return value, err
	}
	if len(data) < maxErrorBody { // some servers report a wrong path under status 200
		body, _ := Decode[errorBody](data)
		if err := StreamError(body.Error); err != nil {
			return value, err
		}
	}
	if value, err = Decode[T](data); err != nil {
		return value, unexpectedBody(address, response.contentType, data)
	}
	return value, nil
}

// send returns the body of a successful response. Every other outcome is an error.
func (c *Conn) send(ctx context.Context, address *url.URL, payload []byte, notify func(string)) (*body, error) {
	method := http.MethodGet
	if payload != nil {
		method = http.MethodPost
	}
	ctx, cancel := context.WithCancelCause(ctx)
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(payload))
	if err != nil {
		cancel(nil)
		return nil, err
	}
	request.Header = c.header.Clone()
	request.Host = cmp.Or(c.header.Get("Host"), request.Host)
	if payload != nil {
		request.Header.Set("Content-Type", "application/json")
	}

	c.lastUsed.Store(time.Now().Unix())
	watched := c.watch(ctx, cancel, notify)
	response, err := c.client.Do(request) //nolint:bodyclose // watched owns it
	watched.stopClock()
	if err != nil {
		defer cancel(nil)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, connectionError(address, err)
	}
	watched.source = response.Body
	watched.contentType = response.Header.Get("Content-Type")
	if response.StatusCode/100 != 2 {
		defer watched.close()
		data, _ := io.ReadAll(io.LimitReader(watched, maxErrorBody)) // the status stands without its body
		return nil, responseError(response, data)
	}
	return watched, nil
}

// body is a response body with a limit on each silence. The clock runs only while we wait for the
// service, not while a slow reader of our output holds us up.
type body struct {
	source      io.ReadCloser
	contentType string
	ctx         context.Context
	cancel      context.CancelCauseFunc
	limit       time.Duration
	remind, end *time.Timer
}

func (c *Conn) watch(ctx context.Context, cancel context.CancelCauseFunc, notify func(string)) *body {
	const forever = 1<<63 - 1
	b := &body{ctx: ctx, cancel: cancel, limit: c.Silence}
	if b.limit == 0 {
		b.limit = forever
	}
	b.remind = time.AfterFunc(patience, func() {
		notify(fmt.Sprintf("still waiting: %s has sent nothing for %v", c.Provider, patience))
	})
	b.end = time.AfterFunc(b.limit, func() {
		cancel(problem.With(fmt.Errorf("timed out: nothing arrived for %v", b.limit),
			"try again, or raise limits.silence_seconds in the config", problem.StatusTimedOut))
	})
	return b
}

func (b *body) stopClock() {
	b.remind.Stop()
	b.end.Stop()
}

func (b *body) Read(p []byte) (int, error) {
	b.remind.Reset(patience)
	b.end.Reset(b.limit)
	n, err := b.source.Read(p)
	b.stopClock()
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return n, err
	case b.ctx.Err() != nil:
		return n, context.Cause(b.ctx)
	}
	return n, ErrCut
}

func (b *body) close() {
	_ = b.source.Close()
	b.cancel(nil)
}

// drain closes a finished response after reading its end, which lets its connection be used again.
func (b *body) drain() {
	defer b.close()
	giveUp := time.AfterFunc(time.Second, func() { b.cancel(nil) })
	defer giveUp.Stop()
	_, _ = io.Copy(io.Discard, b.source)
}
