package session

import (
	"bufio"
	"cmp"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"nacre/internal/base/worker"
	"nacre/internal/message"
)

// Listing is a session as a list shows it.
type Listing struct {
	ID    string    `json:"id"`
	Named bool      `json:"named"`
	Kind  Kind      `json:"kind"`
	Used  time.Time `json:"last_used"`
	// Title is the start of what the user first said, or else of the first command offered, or in a
	// search the text that matched.
	Title string `json:"title"`
}

// IDs returns the id of every session.
func (s Store) IDs() []string {
	files, _ := os.ReadDir(s.Folder) // no folder is no sessions
	var ids []string
	for _, file := range files {
		if id, isSession := strings.CutSuffix(file.Name(), extension); isSession && !file.IsDir() {
			ids = append(ids, id)
		}
	}
	return ids
}

// List returns every session, the most recently used first.
func (s Store) List() []Listing {
	return s.listWhere(func(id string, reader *bufio.Reader) (Listing, bool) {
		listing, err := s.describe(id, reader)
		return listing, err == nil
	})
}

// listWhere shares the sessions out among the processors, and sorts the listings that examine accepts.
func (s Store) listWhere(examine func(id string, spare *bufio.Reader) (Listing, bool)) []Listing {
	ids := s.IDs()
	shares := make([][]Listing, runtime.GOMAXPROCS(0))
	var reading worker.Group
	for share := range shares {
		reading.Go(func() {
			reader := bufio.NewReader(nil)
			for i := share; i < len(ids); i += len(shares) {
				if listing, accepted := examine(ids[i], reader); accepted {
					shares[share] = append(shares[share], listing)
				}
			}
		})
	}
	reading.Wait()
	listings := slices.Concat(shares...)
	slices.SortFunc(listings, func(a, b Listing) int { return cmp.Or(b.Used.Compare(a.Used), cmp.Compare(b.ID, a.ID)) })
	return listings
}

// describe reads no further than the title.
func (s Store) describe(id string, reader *bufio.Reader) (Listing, error) {
	file, err := os.Open(s.path(id))
	if err != nil {
		return Listing{}, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return Listing{}, err
	}
	listing := Listing{ID: id, Named: IsName(id), Used: info.ModTime().Truncate(time.Millisecond)}
	var failure string // a shell's first message is nacre's account of one, and makes a poor title
	for reader.Reset(file); err == nil && listing.Title == ""; {
		var line []byte
		var entry Entry
		switch line, err = reader.ReadBytes('\n'); {
		case decode(line, &entry) != nil:
		case entry.Type == Header:
			listing.Kind = entry.Kind
		case entry.Type == Input:
			listing.Title = excerpt(entry.Text, 0)
		case entry.Type == Proposal:
			listing.Title = excerpt(entry.Command, 0)
		case entry.Message != nil && listing.Kind == Shell:
			failure = cmp.Or(failure, titleOf(*entry.Message))
		case entry.Message != nil:
			listing.Title = titleOf(*entry.Message)
		}
	}
	listing.Title = cmp.Or(listing.Title, failure)
	return listing, nil
}

// titleOf names an attachment only if m has no words.
func titleOf(m message.Message) (title string) {
	for _, part := range m.AsTyped().Parts {
		if _, attached := part.Attachment(); !attached || title == "" {
			title = excerpt(part.Gist(), 0)
		}
	}
	return title
}

// excerpt returns a line's worth of text from a little before the byte at.
func excerpt(text string, at int) string {
	const before, length = 30, 160
	start := 0
	cut := ""
	if at > before {
		start = at - before + strings.IndexByte(text[at-before:at], ' ') + 1
		cut = "…"
	}
	return cut + strings.Join(strings.Fields(strings.ToValidUTF8(text[start:min(start+length, len(text))], "")), " ")
}
