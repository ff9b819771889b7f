package message

import (
	"cmp"
	"strconv"
	"strings"
)

// Labelled returns the part as an attachment of that name. Text is set off from the user's own words
// for the model to see. An image's name is its Text, which is not sent.
func (p Part) Labelled(name string) Part {
	if p.Kind != TextPart {
		p.Text = name
		return p
	}
	text, attribute := withPlainLineEnds(p.Text)
	opening := "<attachment name=" + strconv.Quote(name) + attribute + ">\n"
	p.Text = opening + strings.TrimSuffix(text, "\n") + "\n</attachment>"
	p.Attached = name
	return p
}

// withPlainLineEnds rewrites line ends that are all CRLF or all CR, and returns an attribute that says
// what they were, since they may be the fault that is asked about. A mixture is left as it is.
func withPlainLineEnds(text string) (plain, attribute string) {
	returns := strings.Count(text, "\r")
	if returns == 0 {
		return text, ""
	}
	switch feeds := strings.Count(text, "\n"); {
	case feeds == 0:
		return strings.ReplaceAll(text, "\r", "\n"), ` line-ends="CR"`
	case feeds == returns && strings.Count(text, "\r\n") == returns:
		return strings.ReplaceAll(text, "\r", ""), ` line-ends="CRLF"`
	}
	return text, ""
}

// Attachment returns what to call the part, if it is an image or was Labelled.
func (p Part) Attachment() (name string, attached bool) {
	if p.Image != nil {
		return cmp.Or(p.Text, "an image"), true
	}
	return p.Attached, p.Attached != ""
}

// Gist returns the part's text, or for an attachment only its name.
func (p Part) Gist() string {
	if name, attached := p.Attachment(); attached {
		return "[attached: " + name + "]"
	}
	return p.Text
}

// CountAttachments returns how many attachments the user's messages in history have.
func CountAttachments(history []Message) (count int) {
	for _, m := range history {
		for _, part := range m.Parts {
			if _, attached := part.Attachment(); attached && m.Role == User {
				count++
			}
		}
	}
	return count
}

// Fenced quotes text with a fence that nothing in it can close.
func Fenced(text string) string {
	marks := "```"
	for strings.Contains(text, marks) {
		marks += marks
	}
	return marks + "\n" + text + "\n" + marks
}
