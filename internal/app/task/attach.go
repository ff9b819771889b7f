package task

import (
	"context"
	"slices"

	"nacre/internal/agent/attach"
)

// attach adds the files that the task mentions, and has the user approve all that is attached if that is much.
func (r *run) attach(ctx context.Context) error {
	var mentioned []attach.File
	if r.Mentions != nil {
		reader := *r.Mentions
		reader.Dir = r.gate.Places().Dir
		var err error
		if mentioned, err = reader.Mentioned(ctx, r.Request.Task); err != nil {
			return err
		}
	}
	r.Request.Attachments = slices.Concat(r.Request.Attachments, attach.Parts(mentioned))
	return r.Display.ApproveLoad(ctx, r.Agent, r.Conversation, r.Request.Attachments, mentioned)
}
