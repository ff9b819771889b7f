package undo

import (
	"context"
	"errors"
	"fmt"
)

// Action is what a step does.
type Action string

// The actions.
const (
	// Restore puts back a file, link or folder in place of whatever is there.
	Restore Action = "restore"
	Remove  Action = "remove"
	// Rename moves what is at From back to Path.
	Rename Action = "rename"
	// Reset puts back only the mode, owner and time.
	Reset Action = "reset"
	// None is for a change that cannot be taken back. Unsaved says why.
	None Action = "none"
)

// Step is one thing that an undo will do, or cannot.
type Step struct {
	Path   string
	Action Action
	From   string
	Folder bool
	// Incidental marks a change that only the comparison found: it "changed while it ran".
	Incidental bool
	// Conflict says why taking the step could lose something, such as a later edit.
	Conflict string
	// Unsaved says what cannot be brought back. Unless Action is None, the step does the rest.
	Unsaved string
}

// Stays reports whether the step would remove a folder that now holds other files. It is not a reason
// to stop, since no undo removes such a folder.
func (s Step) Stays() bool { return s.Action == Remove && s.Conflict == conflictNotEmpty }

// Plan is what undoing a record would do to the files as they are now. One with no Steps should be
// applied too, which marks the record as undone.
type Plan struct {
	Record Record
	// Steps is sorted by path. What is already as it was before the command has no step.
	Steps []Step

	store Store
	shown map[string]*task
}

// ErrNothing is returned by a Plan with no ID when no command is left to undo.
var ErrNothing = errors.New("there is nothing to undo")

// Plan leaves the user's files as they are. With no id it takes an undo that was left half done, or else
// the newest command that is not undone. It waits while another process is undoing.
func (s Store) Plan(ctx context.Context, id string) (*Plan, error) {
	missing := ErrNothing
	if id != "" {
		missing = noSuchRecord(id)
	}
	if exists, err := s.exists(); err != nil {
		return nil, err
	} else if !exists {
		return nil, missing
	}
	s.sweep(true) // a killed process may have left links, which make files look as if they had other names
	release, err := s.openToUndo(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	past, err := s.history()
	if err != nil {
		return nil, err
	}
	candidates := past
	if id == "" {
		candidates = past.candidates()
	}
	for _, h := range candidates {
		if id != "" && (h.id != id || !h.offered()) {
			continue
		}
		if h.State == running {
			if changed, err := s.settleLate(ctx, h); err != nil {
				return nil, err
			} else if !changed && id == "" {
				continue
			} else if !changed {
				return &Plan{Record: past.record(h)}, nil
			}
		}
		p, err := s.assess(ctx, past, h)
		if err != nil {
			return nil, err
		}
		p.held.close()
		return p.plan(), nil
	}
	return nil, missing
}

func noSuchRecord(id string) error {
	return withListHint(fmt.Errorf("there is no checkpoint %q to undo", id))
}

func (p *planner) plan() *Plan {
	plan := &Plan{Record: p.record, store: p.store, shown: p.taskAt}
	for _, t := range p.tasks {
		plan.Steps = append(plan.Steps, t.Step)
	}
	return plan
}
