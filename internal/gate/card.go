package gate

import (
	"context"
	"fmt"
	"strings"

	"nacre/internal/risk"
	"nacre/internal/safetext"
	"nacre/internal/script"
	"nacre/internal/secret"
	"nacre/internal/session"
	"nacre/internal/term"
)

// card is one command with all that the user should know before answering.
type card struct {
	risk.Assessment
	script.Report
	command  string
	runnable string   // command with its secrets put back
	blanks   []string // stand-ins that the user must fill in
	blocked  string   // why it cannot run as it is, if it cannot
}

func (g *Gate) examine(ctx context.Context, offer Offer) []card {
	var cards []card
	for _, command := range offer.Commands {
		c := card{
			Assessment: risk.Assess(command),
			Report:     g.Shell.Inspect(ctx, command),
			command:    command,
			runnable:   command,
		}
		for _, blank := range g.Shell.Blanks(command, offer.Given) {
			if c.blanks = append(c.blanks, blank.Text); blank.Redirects {
				c.blocked = "the shell would take " + blank.Text + " as redirections"
			}
		}
		if c.Syntax != nil {
			c.blocked = fmt.Sprintf("it does not parse (%v)", c.Syntax)
		}
		c.restoreSecrets(g.Masker)
		g.Record.Write(session.Entry{Type: session.Proposal, Command: command, Level: c.Level.String()})
		cards = append(cards, c)
	}
	return cards
}

// restoreSecrets puts back only values that are one literal word in any quoting, so that the
// command which runs has the same structure as the one that was shown.
func (c *card) restoreSecrets(masker *secret.Masker) {
	const literal = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.:/"
	for _, placeholder := range secret.Placeholders(c.command) {
		c.Assessment = c.Raise(risk.Risky, "your secret will be put in place of "+placeholder)
		switch value, held := masker.Reveal(placeholder); {
		case !held:
			c.blocked = "nacre does not hold the secret that " + placeholder + " stands for"
		case strings.Trim(value, literal) != "":
			c.blocked = "the secret behind " + placeholder + " has characters that the shell would interpret; use a variable for it"
		default:
			c.runnable = strings.ReplaceAll(c.runnable, placeholder, value)
		}
	}
}

// unattended reports whether the command may run on a bare Enter, or without a question.
func (c card) unattended() bool { return c.Level.Safe() && c.blocked == "" && len(c.blanks) == 0 }

func (c card) objectionToPrinting() string {
	switch {
	case len(c.blanks) > 0:
		return "the command has a placeholder to fill in"
	case c.blocked != "":
		return c.blocked
	case c.runnable != c.command:
		return "the command needs one of your secrets"
	case safetext.Hides(c.command):
		return "the command holds hidden characters"
	}
	return ""
}

func (c card) missingNote() string {
	if len(c.Missing) == 0 {
		return ""
	}
	return "not installed: " + strings.Join(c.Missing, ", ")
}

// show indents every line of a command and none of its own, so a command cannot pass off one of its
// lines as nacre's verdict.
func show(out *term.Output, cards []card) {
	for i, c := range cards {
		if out.IsTerminal() {
			out.Line()
		}
		if len(cards) > 1 {
			out.Line(term.Bold.Text(fmt.Sprintf("[%d]", i+1)))
		}
		lines := strings.Split(c.command, "\n")
		for _, line := range lines {
			out.Line(term.Plain.Text("  "), term.Command.Span(safetext.Exact(line)))
		}
		if out.IsTerminal() {
			out.Line()
		}
		if columns, rows := out.Size(); out.IsTerminal() && len(lines)+len(c.command)/columns > rows-6 {
			out.Line(term.Caution.Text(fmt.Sprintf("! it is long (%s, %d characters): scroll up to read it all", term.Plural(len(lines), "line"), len(c.command))))
		}
		c.showVerdict(out)
	}
}

func (c card) showVerdict(out *term.Output) {
	styles := [...]term.Style{risk.ReadOnly: term.Good, risk.Writes: term.Good, risk.Unknown: term.Caution, risk.Risky: term.Bad}
	out.Line(styles[c.Level].Text(c.Level.String()), term.Dim.Line(": "+strings.Join(c.Reasons, "; ")))
	switch {
	case len(c.blanks) > 0:
		out.Line(term.Caution.Line("! placeholder to fill in: " + strings.Join(c.blanks, ", ") + "; edit the command first"))
	case c.blocked != "":
		out.Line(term.Bad.Line("! cannot run: " + c.blocked))
	}
	if missing := c.missingNote(); missing != "" {
		out.Line(term.Caution.Line("! " + missing))
	}
	if c.ChangesShell {
		out.Line(term.Dim.Text("note: it runs in a shell of its own, so a cd, export or alias will not persist in yours"))
	}
}
