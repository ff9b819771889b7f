package chat

import (
	"context"
	"slices"
	"strings"

	"nacre/internal/term"
)

// help lists the commands by group, in two columns if the terminal has room for them.
func (c *chat) help(context.Context, string) error {
	var groups [][][]term.Span
	for _, group := range commandGroups() {
		rows := [][]term.Span{{term.Bold.Text(group.title), {}}}
		for _, command := range group.commands {
			if command.summary != "" {
				usage := strings.TrimSpace("/" + command.name + " " + command.argument)
				rows = append(rows, []term.Span{term.Accent.Text(usage), term.Plain.Text(command.summary)})
			}
		}
		groups = append(groups, rows)
	}
	groups = append(groups, [][]term.Span{
		{term.Bold.Text("Keys"), {}},
		{term.Accent.Text("Tab"), term.Plain.Text("complete")},
		{term.Accent.Text("Up, Ctrl-R"), term.Plain.Text("recall, search")},
		{term.Accent.Text(`\ then Enter`), term.Plain.Text("add a line")},
		{term.Accent.Text("Ctrl-C"), term.Plain.Text("stop the answer")},
	})

	half := (len(groups) + 1) / 2
	both := sideBySide(stacked(groups[:half]), stacked(groups[half:]))
	columns, _ := c.terminal.Size()
	if slices.ContainsFunc(term.Align(both), func(row []term.Span) bool { return term.Width(row...) > columns }) {
		c.terminal.Glossary(stacked(groups))
	} else {
		c.terminal.Table(both)
	}
	return nil
}

// stacked returns the groups' rows of two cells, with a blank one between groups.
func stacked(groups [][][]term.Span) (rows [][]term.Span) {
	for _, group := range groups {
		rows = append(append(rows, make([]term.Span, 2)), group...)
	}
	return rows[1:]
}

func sideBySide(left, right [][]term.Span) [][]term.Span {
	rows := make([][]term.Span, max(len(left), len(right)))
	for i := range rows {
		rows[i] = make([]term.Span, 4)
		if i < len(left) {
			copy(rows[i], left[i])
		}
		if i < len(right) {
			copy(rows[i][2:], right[i])
		}
	}
	return rows
}
