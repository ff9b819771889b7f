package message

import (
	"io"
	"slices"
	"strings"
)

// Input says where attached text can be read in pieces, should it not fit in a request.
type Input struct {
	// Name is what the model calls it.
	Name string `json:"name"`
	// Size is in bytes, and Files is how many a folder had, when it was attached. Files is 0 for any other input.
	Size  int64 `json:"size"`
	Files int   `json:"files,omitzero"`
	// Path is the file or folder, with its links followed, if it can be read again as it is.
	Path string `json:"path,omitzero"`
	// Without holds the files in a folder that are not attached, although a walk finds them.
	Without []string `json:"without,omitzero"`
	// Text is the content, if no file holds it and it is small enough to be stored.
	Text string `json:"text,omitzero"`

	// Spool is the content, if no file holds it and it is too large for memory. It ends with the process.
	Spool *io.SectionReader `json:"-"`
	// IsLarge is set if it is never to be sent whole. The part that has this Input may then lack the text.
	IsLarge bool `json:"-"`

	unmasked *Input
}

// IsFolder reports whether the input is one.
func (i Input) IsFolder() bool { return i.Files > 0 }

// Unmasked returns the input as it came, if that was in this process, with its true path and the lines that
// the user knows. It keeps the name that the model has been given.
func (i Input) Unmasked() Input {
	if i.unmasked == nil {
		return i
	}
	original := *i.unmasked
	original.Name = i.Name
	return original
}

func mapInputs(inputs []Input, change func(string) string) []Input {
	inputs = slices.Clone(inputs)
	for i := range inputs {
		input := &inputs[i]
		if input.unmasked == nil {
			input.unmasked = new(*input)
		}
		input.Name = change(input.Name)
		input.Path = change(input.Path)
		input.Text = change(input.Text)
		input.Without = slices.Clone(input.Without)
		for j, path := range input.Without {
			input.Without[j] = change(path)
		}
	}
	return inputs
}

// Unlabelled returns the text of a part without what Labelled put around it.
func (p Part) Unlabelled() string {
	if p.Attached == "" {
		return p.Text
	}
	_, text, _ := strings.Cut(p.Text, "\n")
	return strings.TrimSuffix(text, "</attachment>")
}

// Summarised returns how many of the first messages in history a summary stands for, and that summary.
func Summarised(history []Message) (count int, summary string) {
	for i, m := range slices.Backward(history) {
		if m.Summary != "" {
			return i + 1, m.Summary
		}
	}
	return 0, ""
}

// Unsent returns the attachments in history whose text is in no request, the oldest first: those that were
// outlined, and those in messages that have been summarised. A model reads them with tools.
func Unsent(history []Message) (inputs []Input) {
	summarised, _ := Summarised(history)
	for i, m := range history {
		for _, part := range m.Parts {
			switch {
			case part.Outlines != nil:
				inputs = append(inputs, part.Outlines...)
			case i < summarised && part.Attached != "":
				text := part.Unlabelled()
				inputs = append(inputs, Input{Name: part.Attached, Size: int64(len(text)), Text: text})
			}
		}
	}
	return inputs
}
