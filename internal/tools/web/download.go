package web

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"
)

// longestSilence is how long a download waits for its next bytes.
const longestSilence = time.Minute

// Download is Fetch for an address that the user typed. Its own host is opened even if it is private, though
// no other that it redirects to is. Whatever is not HTML comes as it is, and MaxBytes does not limit it.
func (f Fetcher) Download(ctx context.Context, rawURL string) (io.ReadCloser, error) {
	address, err := ParseURL(rawURL)
	if err != nil {
		return nil, err
	}
	typed, _ := targetOf(address) // ParseURL has checked it
	f.AllowHosts = append(slices.Clip(f.AllowHosts), typed.String())
	client, err := f.newClient()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	body := &download{cancel: cancel}
	body.silence = time.AfterFunc(longestSilence, func() { cancel(errors.New("the server sent nothing for a minute")) })
	response, err := f.request(ctx, client, rawURL) //nolint:bodyclose // body does
	if err != nil {
		body.stop()
		return nil, err
	}
	body.source = response.Body
	if kind, _ := formatOf(response.Header.Get("Content-Type")); kind != formatHTML {
		return body, nil
	}
	defer func() { _ = body.Close() }()
	page, err := f.page(response)
	if err == nil && page.refresh != nil {
		page, err = f.Fetch(ctx, page.refresh.String())
	}
	if err != nil {
		return nil, err
	}
	return io.NopCloser(strings.NewReader(strings.TrimLeft(page.Title+"\n\n"+page.Text, "\n"))), nil
}

type download struct {
	source  io.ReadCloser
	silence *time.Timer
	cancel  context.CancelCauseFunc
}

func (d *download) Read(p []byte) (int, error) {
	d.silence.Reset(longestSilence)
	return d.source.Read(p)
}

func (d *download) Close() error {
	defer d.stop()
	return d.source.Close()
}

func (d *download) stop() {
	d.silence.Stop()
	d.cancel(nil)
}
