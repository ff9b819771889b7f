package session

import (
	"bytes"
	"errors"
	"os"
	"time"

	"nacre/internal/base/problem"
)

// TaskState is where the last task of a session stands.
type TaskState struct {
	// ID is the one that undoes it, and Dir the folder in which it last ran.
	ID, Dir string
	// Start is the index of its first message in the conversation.
	Start int
	// Status is that of its last command, or nil if none has ended.
	Status *int
	// Ended is when the session was last added to.
	Ended time.Time
}

// ContinueTask is Open for the latest session of `do` whose last task ran in a folder that belongs.
func (s Store) ContinueTask(belongs func(dir string) bool) (*Writer, Conversation, TaskState, error) {
	for _, listing := range s.List() {
		if listing.Kind != Task {
			continue
		}
		data, _ := os.ReadFile(s.path(listing.ID)) // one that cannot be read has no task
		state, offset := lastTask(data)
		if state.ID == "" || !belongs(state.Dir) {
			continue
		}
		if s.inUse(listing.ID) {
			err := errors.New("the last task here is still open in another nacre")
			return nil, Conversation{}, state, problem.WithHint(err, "go on there, or start a new task without -c")
		}
		writer, conversation, err := s.Open(listing.ID)
		if err != nil {
			return nil, conversation, state, err
		}
		writer.kind = Task
		before, _, _ := parse(data[:offset]) // the whole has just been read without a fault
		state.Start = len(before.Messages)
		state.Ended = listing.Used.Add(time.Millisecond) // which it was rounded down to
		if state.Start < len(conversation.Messages) {
			return writer, conversation, state, nil
		}
		writer.Close()
	}
	const cause = "there is no earlier task to continue in this project"
	return nil, Conversation{}, TaskState{}, problem.Usage(cause, "start one without -c")
}

// lastTask returns the state of the last task in a session file, and the offset at which that task begins.
func lastTask(data []byte) (state TaskState, begins int) {
	offset := 0
	for line := range bytes.Lines(data) {
		start := offset
		offset += len(line)
		var entry Entry
		switch {
		case bytes.HasPrefix(line, []byte(deltaMark)) || decode(line, &entry) != nil:
		case entry.Type == Input && entry.Task != "" && entry.Task != state.ID:
			state = TaskState{ID: entry.Task, Dir: entry.Dir}
			begins = start
		case entry.Type == Exit:
			state.Status = entry.Status
		}
	}
	return state, begins
}
