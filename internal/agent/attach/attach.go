// Package attach turns piped input, files, folders and addresses into parts of a message.
package attach

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/message"
	"nacre/internal/message/picture"
	"nacre/internal/term"
)

// Reader reads attachments within the user's limits.
type Reader struct {
	Limits config.Limits
	Notify func(string)
	// Dir is where relative paths start, with its links followed. "" is nacre's own folder.
	Dir string
	// Home stands for ~ in a path.
	Home string
	// OwnFiles are nacre's, and hold keys.
	OwnFiles []string
	// Terminal returns where to ask about a sensitive file, or nil.
	Terminal func() *term.Terminal
	// Download returns the content at an address that the user typed.
	Download func(ctx context.Context, address string) (io.ReadCloser, error)
	// ScratchFolder is where a large stream is kept while it is needed.
	ScratchFolder string
	// NeedsWhole refuses text that is too large for memory, for a caller that reads the text itself.
	NeedsWhole bool
}

// limit is a size, with the setting that it comes from, if any does.
type limit struct {
	bytes   config.Count
	setting string
}

// totalLimit holds for piped input, and for the text of several files together.
func (r Reader) totalLimit() limit { return limit{r.Limits.PipedBytes, "limits.piped_bytes"} }

func (l limit) check(name string, size int64) error {
	if size <= int64(l.bytes) {
		return nil
	}
	most := fmt.Sprintf("%d bytes", l.bytes)
	if l.bytes > 0 && l.bytes%(1<<20) == 0 {
		most = amount.Bytes(int64(l.bytes))
	}
	advice := "send less of it"
	if l.setting != "" {
		advice += ", or raise " + l.setting + " in the config"
	}
	return problem.Usage(fmt.Sprintf("%s is over the limit of %s", name, most), advice)
}

func isDocument(start []byte) bool { return picture.Sniff(start) != "" || isPDF(start) || isZip(start) }

// limitFor returns the limit for a file that begins with start, given the one for text.
func (r Reader) limitFor(start []byte, text limit) limit {
	switch {
	case picture.Sniff(start) != "":
		return limit{r.Limits.ImageBytes, "limits.image_bytes"}
	case isPDF(start), isZip(start), text.bytes < r.Limits.DocumentBytes && hasNUL(start): // their text is shorter
		return limit{r.Limits.DocumentBytes, "limits.document_bytes"}
	}
	return text
}

// content is what was read of one input.
type content struct {
	text   string
	images []*message.Image
	// notice tells the user what was guessed or left out. It follows the input's name.
	notice string
}

// decode goes by the content of data, whatever its name. Any text is the first of the parts.
func (r Reader) decode(ctx context.Context, name string, data []byte, textLimit limit) ([]message.Part, error) {
	err := r.limitFor(data, textLimit).check(name, int64(len(data)))
	mediaType := picture.Sniff(data)
	isText := !isDocument(data)
	if !isText && textLimit.bytes > MostHeld {
		textLimit = limit{bytes: MostHeld}
	}
	var read content
	switch {
	case isText: // first, since a higher limit would not help a binary
		var textErr error
		read, textErr = readText(name, data)
		err = cmp.Or(textErr, err)
	case err != nil:
	case mediaType != "":
		return []message.Part{imagePart(&message.Image{MediaType: mediaType, Data: data})}, nil
	case isPDF(data):
		read, err = readPDF(ctx, name, data, int(textLimit.bytes))
	default:
		read, err = readDOCX(name, data, int(textLimit.bytes))
	}
	if err == nil {
		err = textLimit.check("the text of "+name, int64(len(read.text)))
	}
	if err != nil {
		return nil, err
	}
	r.notifyOf(name, read)
	parts := []message.Part{message.Text(read.text)}
	for _, image := range read.images {
		parts = append(parts, imagePart(image))
	}
	return parts, nil
}

func (r Reader) notifyOf(name string, read content) {
	if read.notice != "" {
		r.Notify(name + " " + read.notice)
	}
}

func imagePart(image *message.Image) message.Part {
	return message.Part{Kind: message.ImagePart, Image: image}
}

// Labelled returns parts as attachments of that name.
func Labelled(name string, parts []message.Part) []message.Part {
	labelled := make([]message.Part, len(parts))
	for i, part := range parts {
		labelled[i] = part.Labelled(name)
	}
	return labelled
}
