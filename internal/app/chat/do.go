package chat

import (
	"cmp"
	"context"
	"errors"

	"nacre/internal/agent/attach"
	"nacre/internal/app/propose"
	"nacre/internal/app/task"
	"nacre/internal/app/undo"
	"nacre/internal/message"
)

// do carries out a task that knows the conversation so far, and becomes a part of it.
func (c *chat) do(ctx context.Context, text string) error {
	chatGate, err := c.NewGate(c.agent.Record)
	if err != nil {
		return err
	}
	asked := task.Task{
		Request:  propose.Request{Task: text, Attachments: attach.Parts(c.pending)},
		Settings: c.Tasks, IsGuest: true, Mentions: &c.Attachments,
		Agent: c.agent, Conversation: c.conversation, Gate: chatGate, Display: c.Display,
		Role: c.conversation.System, Profile: c.Profiles.Load(ctx, chatGate.Workspace()),
	}
	asked.Display.NumberCode = false
	c.rejected = nil
	defer c.billTurnsAfter(len(c.agent.Spent()))
	before := len(c.conversation.Messages)
	report, err := asked.Run(c.lifetime)
	if len(c.conversation.Messages) > before {
		c.pending = nil
	}
	if report.Ending == task.Answered && errors.Is(err, propose.ErrNoCommand) {
		return nil
	}
	return err
}

// undoneNote names no command or file, since what was undone may be no part of the conversation.
const undoneNote = "The user has just run undo, which takes back changes to files. " +
	"Do not assume that the changes made earlier in this conversation still stand."

// undo takes back what has that id, or else the latest command in this project, with the rest of its task.
// The model hears of it with the next message.
func (c *chat) undo(ctx context.Context, id string) error {
	before := c.Rollback.LatestUndo()
	err := c.Rollback.Undo(ctx, cmp.Or(id, c.Rollback.Latest().Task), undo.Options{})
	if c.Rollback.LatestUndo() != before && len(c.conversation.Messages) > 0 {
		c.agent.Tell(c.conversation, message.FromNacre(undoneNote), c.Streams.Notice)
	}
	return err
}
