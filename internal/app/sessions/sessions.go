// Package sessions is the front end for saved sessions: resuming, listing, showing, exporting,
// renaming and deleting them.
package sessions

import (
	"context"
	"errors"
	"slices"

	"nacre/internal/app/display"
	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/session"
	"nacre/internal/term"
)

// Archive works on the sessions in Store.
type Archive struct {
	Store   session.Store
	Display display.Display
}

// List writes listings to standard output, one a line or as a JSON array.
func (a Archive) List(listings []session.Listing, asJSON bool) error {
	out := a.Display.Streams.Out
	if asJSON {
		return term.WriteJSON(out, listings)
	}
	table(out, listings)
	return out.Err()
}

// row shortens the id for a person, who has the date beside it.
func row(listing session.Listing, watched bool) []term.Span {
	style := term.Plain
	id := listing.ID
	if listing.Named {
		style = term.Accent
	}
	if watched {
		id = session.Short(id)
	}
	return []term.Span{
		style.Line(id),
		term.Dim.Text(listing.Used.Format("2006-01-02 15:04")),
		term.Dim.Line(string(listing.Kind)),
		term.Plain.Line(listing.Title),
	}
}

func table(out *term.Output, listings []session.Listing) {
	rows := make([][]term.Span, len(listings))
	for i, listing := range listings {
		rows[i] = row(listing, out.IsTerminal())
	}
	columns, _ := out.Size()
	for _, aligned := range term.Align(rows) {
		if out.IsTerminal() {
			aligned = term.Clip(aligned, columns, "…")
		}
		out.Line(aligned...)
	}
}

// Pick returns the session that the user picks, for Store.Find. current is marked.
func (a Archive) Pick(ctx context.Context, current string) (string, error) {
	menu := term.Menu{Title: "Sessions", Current: session.Short(current), SearchesAllCells: true}
	for _, listing := range a.Store.List() {
		menu.Items = append(menu.Items, row(listing, true))
	}
	if menu.Items == nil {
		return "", errors.New("there is no saved session")
	}
	return a.Display.Streams.Terminal().Pick(ctx, menu)
}

// Show writes a session to standard output for reading.
func (a Archive) Show(typed string) error {
	_, conversation, err := a.read(typed)
	if err != nil {
		return err
	}
	if len(conversation.Messages) == 0 {
		a.Display.Streams.Out.Line(term.Dim.Text("No model was asked in this session."))
	}
	a.Display.Transcript(a.Display.Streams.Out, conversation.Messages)
	return a.Display.Streams.Out.Err()
}

func (a Archive) read(typed string) (id string, conversation session.Conversation, err error) {
	if id, err = a.Store.Find(typed); err == nil {
		conversation, err = a.Store.Read(id)
	}
	return id, conversation, err
}

// Find returns the listings of the sessions that the user named.
func (a Archive) Find(typed []string) ([]session.Listing, error) {
	ids := make([]string, len(typed))
	for i, name := range typed {
		var err error
		if ids[i], err = a.Store.Find(name); err != nil {
			return nil, err
		}
	}
	isOther := func(listing session.Listing) bool { return !slices.Contains(ids, listing.ID) }
	return slices.DeleteFunc(a.Store.List(), isOther), nil
}

// Rename gives the session that the user means a name.
func (a Archive) Rename(typed, name string) error {
	id, err := a.Store.Find(typed)
	if err != nil {
		return err
	}
	if err := a.Store.Rename(id, name); err != nil {
		return err
	}
	a.Display.Streams.Notice(session.Short(id) + " is now called " + name)
	return nil
}

// ConfirmDeletion lists what would go, and fails unless the user agrees.
func (a Archive) ConfirmDeletion(ctx context.Context, listings []session.Listing) error {
	terminal := a.Display.Streams.Terminal()
	if terminal == nil {
		return problem.With(errors.New("nothing was deleted: there is no terminal to ask on"),
			"pass --yes to delete without asking", problem.StatusNotRun)
	}
	table(terminal.Output, listings)
	agreed, err := terminal.Confirm(ctx, "Delete "+amount.Of(len(listings), "session")+" for good?", term.No)
	if err == nil && !agreed {
		return problem.WithStatus(errors.New("nothing was deleted"), problem.StatusNotRun)
	}
	return err
}

// Delete removes as many of the sessions as it can.
func (a Archive) Delete(listings []session.Listing) error {
	var faults []error
	for _, listing := range listings {
		if err := a.Store.Delete(listing.ID); err != nil {
			faults = append(faults, err)
		}
	}
	a.Display.Streams.Notice("deleted " + amount.Of(len(listings)-len(faults), "session"))
	return errors.Join(faults...)
}
