package chat

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"nacre/internal/app/display"
	"nacre/internal/app/propose"
	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/base/safetext"
	"nacre/internal/gate"
	"nacre/internal/message/cite"
	"nacre/internal/term/markdown"
)

// lastAnswer returns the texts of the last turn that has any: several, if tools came between them.
func (c *chat) lastAnswer() (texts []string, err error) {
	history := c.conversation.Messages
	start, end := display.LastAnswer(history)
	for _, m := range history[start:end] {
		if display.IsAnswer(m) {
			texts = append(texts, m.Text())
		}
	}
	if texts == nil {
		return nil, errors.New("there is no answer yet")
	}
	return texts, nil
}

// blocks returns the code in the last answer: all of it, or the block with that number.
func (c *chat) blocks(number string) ([]markdown.CodeBlock, error) {
	texts, err := c.lastAnswer()
	if err != nil {
		return nil, err
	}
	var blocks []markdown.CodeBlock
	for _, text := range texts {
		blocks = append(blocks, markdown.CodeBlocks(text)...)
	}
	switch n, _ := strconv.Atoi(strings.Trim(number, "[]")); {
	case len(blocks) == 0:
		return nil, errors.New("the last answer has no block of code")
	case number == "":
		return blocks, nil
	case n < 1 || n > len(blocks):
		cause := fmt.Sprintf("there is no block %s: the last answer has %s", number, amount.Of(len(blocks), "block"))
		return nil, problem.Usage(cause, "give the number that is above the block")
	default:
		return blocks[n-1 : n], nil
	}
}

// copy takes the text as it was shown: with secrets put back, and nothing that a terminal would act on.
func (c *chat) copy(_ context.Context, number string) error {
	texts, err := c.lastAnswer()
	if err != nil {
		return err
	}
	_, end := display.LastAnswer(c.conversation.Messages)
	text := display.Joined(append(texts, cite.Footers(c.conversation.Messages)[end-1])...)
	var opening string // its label says how a secret in the block is to be spelt
	if number != "" {
		blocks, err := c.blocks(number)
		if err != nil {
			return err
		}
		opening = "```" + blocks[0].Language + "\n"
		text = blocks[0].Code
	}
	text = opening + strings.Trim(text, "\n")
	restored := strings.TrimPrefix(c.agent.Masker.Restore(text), opening)
	if err := c.terminal.Copy(safetext.Prose(restored).String()); err != nil {
		return err
	}
	return c.agent.ReportRestored(text, c.Streams.Notice)
}

func (c *chat) run(ctx context.Context, number string) error {
	blocks, err := c.blocks(number)
	if err != nil {
		return err
	}
	chatGate, err := c.NewGate(c.agent.Record)
	if err != nil {
		return err
	}
	question, _ := display.LastAnswer(c.conversation.Messages)
	offer := gate.Offer{Given: c.conversation.Messages[question].Text()}
	for _, block := range blocks {
		switch command := propose.CommandIn(chatGate.Shell(), block.Code); {
		case !block.HoldsShell():
			err = problem.WithHint(fmt.Errorf("the block is %s, not a shell command", block.Language),
				"ask for a command that runs it, or /copy it")
		case !block.Closed:
			err = problem.WithHint(errors.New("the answer was cut off inside the block, so it is not offered"),
				"/retry asks for the answer again")
		case strings.TrimSpace(command) == "":
			err = errors.New("the block is empty")
		default:
			offer.Actions = append(offer.Actions, gate.Command{Source: command})
		}
	}
	if offer.Actions == nil {
		return err
	}
	proposer := propose.Proposer{Agent: c.agent, Conversation: c.conversation, Gate: chatGate, Display: c.Display}
	proposer.Display.NumberCode = false
	c.rejected = nil
	defer c.billTurnsAfter(len(c.agent.Spent()))
	outcome, err := proposer.Review(ctx, offer)
	if err == nil && outcome.Decision == gate.Run {
		c.say("Its output goes to the model with your next message.")
	}
	return err
}
