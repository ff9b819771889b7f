package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"nacre/internal/message"
	"nacre/internal/tools"
	"nacre/internal/tools/files"
)

// reading is how a turn's model gets at the attachments that are in no request.
type reading struct {
	scope *files.Attached // nil if there are none
	// isRefused is set once a service has refused the tools.
	isRefused bool
	// passages is what a model without tools is given, and passageRoom is how many tokens they were allowed.
	passages    string
	passageRoom int
}

// canRead reports whether the model can be given read_file and search_files. A task brings its own, or has none.
func (t *turn) canRead(ctx context.Context) bool {
	mayCall := t.agent.ToolRounds > 0
	if t.Task != nil {
		_, mayCall = t.given.Find(files.Reading)
	}
	return mayCall && !t.reading.isRefused && t.agent.Client.MayTakeTools(ctx)
}

// ResultTokens returns how much of a file one call of a tool should show to the agent's model.
func (a *Agent) ResultTokens(ctx context.Context) int {
	return min(cmp.Or(a.budget(ctx, files.DefaultTokens)/3, files.DefaultTokens), files.DefaultTokens)
}

// equip gives the model the tools to read what is not sent, or else finds it passages.
func (t *turn) equip(ctx context.Context) error {
	inputs := message.Unsent(t.conversation.Messages)
	if len(inputs) == 0 || t.conversation.aside {
		return nil
	}
	if t.reading.scope == nil || len(t.reading.scope.Inputs) != len(inputs) {
		t.reading = reading{scope: &files.Attached{Inputs: inputs}, isRefused: t.reading.isRefused}
		t.reportLost(inputs)
	}
	reader := files.Reader{Scope: t.reading.scope, Masker: t.agent.Masker, Tokens: t.agent.ResultTokens(ctx)}
	switch {
	case !t.canRead(ctx):
		t.Tools = t.given
		return t.findPassages(ctx, reader)
	case t.Task == nil:
		t.Tools = tools.Registry{Tools: reader.Tools(), Timeout: t.given.Timeout}
		t.Tools.Add(t.given.Tools)
	}
	return nil
}

func (t *turn) reportLost(inputs []message.Input) {
	for _, fault := range files.Faults(inputs) {
		if !slices.Contains(t.conversation.lost, fault) {
			t.conversation.lost = append(slices.Clip(t.conversation.lost), fault)
			t.listener.Notice(fault + ", so the model cannot read it; attach it again")
		}
	}
}

const passagesGuide = "[The attachments are too large to be sent whole. These passages were chosen for the question, " +
	"each line after its number; … stands for lines that are left out. Cite the path and line of what you rely on, " +
	"and say so if the passages do not settle the question.]\n"

func (t *turn) findPassages(ctx context.Context, reader files.Reader) error {
	const usual, most = 12_000, 24_000
	reader.Tokens = usual
	if budget := t.agent.budget(ctx, most); budget > 0 {
		question := withoutOutlines(t.conversation.Messages[t.start : t.start+1])
		present := message.EstimateTokens(t.conversation.System.Text, t.given.Specs(), question)
		reader.Tokens = max(min((budget-present)*2/3, most), 1)
	}
	if reader.Tokens == t.reading.passageRoom {
		return nil
	}
	passages, err := reader.Passages(ctx, lastQuestions(t.conversation.Messages))
	if err != nil {
		return err
	}
	t.reading.passageRoom = reader.Tokens
	t.reading.passages = message.Text(passagesGuide + passages).Labelled("passages").Text
	const notice = "without tools the model cannot read %s; it gets only the best passages (%s), " +
		"with repeated log lines folded"
	quote := t.agent.Quote(ctx, likelyTokens(len(passages)))
	t.listener.Notice(fmt.Sprintf(notice, describe(t.reading.scope.Inputs), quote))
	t.agent.Tell(t.conversation.Aside(), message.FromNacre(t.reading.passages), t.listener.Notice)
	return nil
}

// withPassages returns the conversation's messages as a model without tools gets them, if this is one.
func (t *turn) withPassages() []message.Message {
	if t.conversation.aside {
		return withoutOutlines(t.conversation.Messages)
	}
	if t.reading.passages == "" {
		return t.conversation.Messages
	}
	history := withoutOutlines(t.conversation.Messages)
	history[t.start].Parts = slices.Insert(history[t.start].Parts, 0, message.Text(t.reading.passages))
	return history
}

// withoutOutlines returns a copy of history in which each outline is only a name.
func withoutOutlines(history []message.Message) []message.Message {
	history = slices.Clone(history)
	for i := range history {
		parts := slices.Clone(history[i].Parts)
		for j, part := range parts {
			if part.Outlines != nil {
				parts[j] = message.Text(part.Gist())
			}
		}
		history[i].Parts = parts
	}
	return history
}

// lastQuestions returns the user's last words. A few words, such as "and why?", come with those before them.
func lastQuestions(history []message.Message) (words string) {
	const enough = 6
	for _, m := range slices.Backward(history) {
		if isUsers(m) && len(strings.Fields(words)) < enough {
			words += wordsOf(m) + "\n"
		}
	}
	return words
}

// wordsOf returns what the user wrote in m.
func wordsOf(m message.Message) (words string) {
	for _, part := range m.AsTyped().Parts {
		if _, attached := part.Attachment(); !attached && part.Input == nil {
			words += part.Text + "\n"
		}
	}
	return words
}
