// Package attach turns piped input and files into parts of a message.
package attach

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nacre/internal/config"
	"nacre/internal/message"
	"nacre/internal/problem"
)

// Reader reads attachments within the user's limits.
type Reader struct {
	Limits config.Limits
	Notify func(string)
}

// Piped reads in to its end, however slowly that comes. It returns no part if in was empty. A text
// part holds the input as it is; Label marks it as an attachment.
func (r Reader) Piped(ctx context.Context, in io.Reader) ([]message.Part, error) {
	var (
		data     []byte
		watched  = &watchedReader{source: in}
		finished = make(chan error, 1)
	)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(watched, int64(r.Limits.PipedBytes)+1))
		finished <- err
	}()
	for idle := time.After(time.Second); ; {
		select {
		case <-idle:
			if watched.spoke.Load() {
				r.Notify("still reading piped input")
			} else {
				r.Notify("waiting for piped input; pass --no-stdin if there is none")
			}
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case err := <-finished:
			if err != nil {
				return nil, problem.WithHint(fmt.Errorf("reading piped input: %w", err), "pass --no-stdin if there is none")
			}
			return r.pipedParts(data)
		}
	}
}

func (r Reader) pipedParts(data []byte) ([]message.Part, error) {
	const name = "the piped input"
	if len(data) > int(r.Limits.PipedBytes) {
		return nil, tooLarge(name, r.Limits.PipedBytes, "piped_bytes")
	}
	part, err := r.decode(name, data)
	if err != nil || (part.Image == nil && strings.TrimSpace(part.Text) == "") {
		return nil, err
	}
	return []message.Part{part}, nil
}

type watchedReader struct {
	source io.Reader
	spoke  atomic.Bool
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.source.Read(p)
	w.spoke.Store(true)
	return n, err
}

// File reads a text file, labelled with its path, or an image.
func (r Reader) File(path string) (message.Part, error) {
	data, err := readRegular(path, int64(max(r.Limits.FileBytes, r.Limits.ImageBytes))+1)
	if err != nil {
		return message.Part{}, problem.Usage(fmt.Sprintf("cannot attach a file: %v", err), "give -f the path of a text file or an image")
	}
	if imageType(data) == "" && len(data) > int(r.Limits.FileBytes) {
		return message.Part{}, tooLarge(path, r.Limits.FileBytes, "file_bytes")
	}
	part, err := r.decode(path, data)
	return Label(part, path), err
}

func readRegular(path string, limit int64) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New(path + " is not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limit))
}

// Label sets a text part off from the user's own words, and says where it is from.
func Label(part message.Part, name string) message.Part {
	if part.Kind == message.TextPart {
		part.Text = fmt.Sprintf("<attachment name=%q>\n", name) + strings.TrimSuffix(part.Text, "\n") + "\n</attachment>"
	}
	return part
}

func (r Reader) decode(name string, data []byte) (message.Part, error) {
	if mediaType := imageType(data); mediaType != "" {
		if len(data) > int(r.Limits.ImageBytes) {
			return message.Part{}, tooLarge(name, r.Limits.ImageBytes, "image_bytes")
		}
		return message.Part{Kind: message.ImagePart, Image: &message.Image{MediaType: mediaType, Data: data}}, nil
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil || strings.ContainsRune(text, 0) {
		return message.Part{}, problem.Usage(name+" is binary, not text or a JPEG, PNG, GIF or WebP image", "convert it to text first, with strings or xxd for example")
	}
	if !utf8.ValidString(text) {
		r.Notify(name + " is not valid UTF-8 (Latin-1, perhaps), so its odd bytes were replaced with \ufffd; `iconv -f latin1 -t utf8` converts it")
		text = strings.ToValidUTF8(text, "\ufffd")
	}
	return message.Text(text), nil
}

// imageType returns the media type of an image that models accept, or "".
func imageType(data []byte) string {
	if mediaType := http.DetectContentType(data); slices.Contains([]string{"image/jpeg", "image/png", "image/gif", "image/webp"}, mediaType) {
		return mediaType
	}
	return ""
}

func tooLarge(name string, limit config.Count, setting string) error {
	size := fmt.Sprintf("%d bytes", limit)
	if limit > 0 && limit%(1<<20) == 0 {
		size = fmt.Sprintf("%d MB", limit>>20)
	}
	return problem.Usage(fmt.Sprintf("%s is over the limit of %s", name, size), "send less of it, or raise limits."+setting+" in the config")
}
