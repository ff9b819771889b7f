package checkpoint

import (
	"cmp"
	"time"

	"nacre/internal/base/amount"
)

// Promise returns what the user is told once a record has been made: what it holds, how long it is kept,
// and what that costs if it is much. how is what they type to undo it. A record with no ID has no lines.
func (s *Store) Promise(r Record, how string) []string {
	if r.ID == "" {
		return nil
	}
	summary := cmp.Or(r.Summary(), "git's own files changed")
	if r.Summary() == "" && len(r.Gaps) > 0 {
		return []string{"nothing changed in what the checkpoint covers, and the rest cannot be undone"}
	}
	return append([]string{summary + "; " + how + " takes that back " + s.Term(r)}, r.Cost()...)
}

// Term is how long r is kept, such as "until 9 Jan 17:30".
func (s *Store) Term(r Record) string {
	term := "until " + r.Until.Local().Format("2 Jan 15:04")
	if r.IsKeptForEver() {
		term = "for as long as there is room"
	}
	if s.MaxBytes > 0 {
		term += ", unless later checkpoints need the " + amount.Bytes(s.MaxBytes) + " of undo.store_mb"
	}
	return term
}

// IsKeptForEver reports whether r has no expiry that anyone will see.
func (r Record) IsKeptForEver() bool { return r.Until.Sub(r.Time) > 100*365*24*time.Hour }

// IsCostly reports whether r holds enough of the disk for the user to be told.
func (r Record) IsCostly() bool { return r.Held >= 10<<20 }

// Cost returns a line on the space that r holds, if that is worth one.
func (r Record) Cost() []string {
	if !r.IsCostly() {
		return nil
	}
	held := "the checkpoint holds " + amount.Bytes(r.Held) + " of the disk"
	return []string{held + "; `nacre undo --forget " + r.ID + "` frees that now"}
}
