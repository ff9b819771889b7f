// Package attach turns piped input and files into parts of a message.
package attach

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nacre/internal/config"
	"nacre/internal/message"
	"nacre/internal/picture"
	"nacre/internal/problem"
	"nacre/internal/term"
)

// Reader reads attachments within the user's limits.
type Reader struct {
	Limits config.Limits
	Notify func(string)
	// Home stands for ~ in a path.
	Home string
	// OwnFiles are nacre's, and hold keys.
	OwnFiles []string
	// Terminal returns where to ask about a sensitive file, or nil.
	Terminal func() *term.Terminal
}

// limit is a size, with the setting that it comes from.
type limit struct {
	bytes   config.Count
	setting string
}

// totalLimit holds for piped input, and for the text of several files together.
func (r Reader) totalLimit() limit { return limit{r.Limits.PipedBytes, "limits.piped_bytes"} }

func (l limit) check(name string, size int) error {
	if size <= int(l.bytes) {
		return nil
	}
	amount := fmt.Sprintf("%d bytes", l.bytes)
	if l.bytes > 0 && l.bytes%(1<<20) == 0 {
		amount = fmt.Sprintf("%d MB", l.bytes>>20)
	}
	return problem.Usage(fmt.Sprintf("%s is over the limit of %s", name, amount), "send less of it, or raise "+l.setting+" in the config")
}

// limitFor returns the limit for a file that begins with start, given the one for text.
func (r Reader) limitFor(start []byte, text limit) limit {
	switch {
	case picture.Sniff(start) != "":
		return limit{r.Limits.ImageBytes, "limits.image_bytes"}
	case isPDF(start) || isZip(start):
		return limit{r.Limits.DocumentBytes, "limits.document_bytes"}
	}
	return text
}

// decode goes by the content of data, whatever its name.
func (r Reader) decode(ctx context.Context, name string, data []byte, textLimit limit) (message.Part, error) {
	err := r.limitFor(data, textLimit).check(name, len(data))
	switch mediaType := picture.Sniff(data); {
	case err != nil:
	case mediaType != "":
		return message.Part{Kind: message.ImagePart, Image: &message.Image{MediaType: mediaType, Data: data}}, nil
	case isPDF(data):
		data, err = pdfText(ctx, name, data, int(textLimit.bytes))
	case isZip(data):
		data, err = docxText(name, data, int(textLimit.bytes))
	}
	if err == nil {
		err = textLimit.check("the text of "+name, len(data))
	}
	if err != nil {
		return message.Part{}, err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), unsafe.String(unsafe.SliceData(data), len(data))) // nothing changes data, which may be large
	if err != nil || strings.ContainsRune(text, 0) {
		return message.Part{}, binary(name)
	}
	if !utf8.ValidString(text) {
		r.Notify(name + " is not valid UTF-8 (Latin-1, perhaps), so its odd bytes were replaced with \ufffd; `iconv -f latin1 -t utf8` converts it")
		text = strings.ToValidUTF8(text, "\ufffd")
	}
	return message.Text(text), nil
}

func binary(name string) error {
	return problem.Usage(name+" is binary, not text, an image, a PDF or a DOCX",
		"convert it to text first, with strings or xxd for example, or with `iconv -f utf-16le` if it is UTF-16 with no byte order mark")
}
