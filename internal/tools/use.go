package tools

import (
	"context"
	"time"

	"nacre/internal/message"
	"nacre/internal/message/cite"
)

// Caller is what a running tool needs from whoever called it.
type Caller struct {
	// Ledger is the account of what the conversation holds and has read.
	Ledger *cite.Ledger
	// Progress tells the user how far the call has got.
	Progress func(string)
	// Approve asks the user, and returns an error unless they agree.
	Approve func(ctx context.Context, concern string) error
}

// Use is one call of a tool, as the tool sees it. Only Progress may be called from another goroutine.
type Use struct {
	caller  Caller
	result  message.Result
	notices []string

	timeout  *time.Timer // nil if the call has no time limit
	deadline time.Time
}

// Progress tells the user how far the call has got.
func (u *Use) Progress(state string) { u.caller.Progress(state) }

// Approve asks the user about a concern that has come up in the middle of the call, and returns an
// error unless they agree. They may take as long as they like.
func (u *Use) Approve(ctx context.Context, concern string) (err error) {
	u.Untimed(func() { err = u.caller.Approve(ctx, concern) })
	return err
}

// Untimed calls wait with the call's clock stopped. It is for time that is the user's and not the tool's.
func (u *Use) Untimed(wait func()) {
	if u.timeout != nil && u.timeout.Stop() {
		left := time.Until(u.deadline)
		defer func() {
			u.deadline = time.Now().Add(left)
			u.timeout.Reset(left)
		}()
	}
	wait()
}

// Tell keeps notices for the user until the call has ended.
func (u *Use) Tell(notices ...string) { u.notices = append(u.notices, notices...) }

// NoteLocal marks the result as data from the user's machine.
func (u *Use) NoteLocal() { u.result.Local = true }

// cite notes that a page was read, and returns the number to cite it by.
func (u *Use) cite(source message.Source) int {
	if source.Requested == source.URL {
		source.Requested = ""
	}
	source = u.caller.Ledger.Number(source)
	u.result.Sources = append(u.result.Sources, source)
	return source.Number
}

// offer notes addresses that came from outside the conversation, and so cannot hold its data.
func (u *Use) offer(links ...string) {
	const most = 200
	u.result.Links = append(u.result.Links, links[:min(len(links), most)]...)
}
