package attach

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"nacre/internal/base/amount"
	"nacre/internal/base/problem"
	"nacre/internal/message"
	"nacre/internal/message/picture"
)

func isPDF(data []byte) bool { return bytes.HasPrefix(data, []byte("%PDF-")) }

// These keep a long scan within what services take in one request.
const (
	mostPageImages = 20
	mostPageBytes  = 14_000_000
	mostRendered   = 2 * mostPageImages // blank pages count too
)

var errNoRoom = errors.New("no room for another page")

// pdfReader gathers a PDF's text, and an image of each page that has none. A page with text is never
// sent as an image, where the masker could not reach its secrets.
type pdfReader struct {
	pdf
	read                 content
	rendered, imageBytes int
	// These are page numbers.
	asImages, leftOut, withPictures []int
}

// readPDF stops early once the text is over mostBytes.
func readPDF(ctx context.Context, name string, data []byte, mostBytes int) (content, error) {
	r := pdfReader{pdf: pdf{name, data}}
	text, err := r.text(ctx, mostBytes)
	if err != nil || len(text) > mostBytes {
		return content{text: text}, err
	}
	hasPicture, listErr := r.picturePages(ctx)
	pages := strings.Split(strings.TrimSuffix(text, "\f"), "\f")
	hasText := slices.ContainsFunc(pages, hasWords)
	for i, page := range pages {
		number := i + 1
		switch {
		case !hasWords(page):
			pages[i] += r.addImage(ctx, number, hasText)
		case hasPicture[number]:
			r.withPictures = append(r.withPictures, number)
			pages[i] += fmt.Sprintf("[Page %d has a picture, which is not shown.]\n", number)
		}
	}
	if !hasText && len(r.asImages) == 0 && ctx.Err() == nil {
		return content{}, problem.Usage(name+" holds no text, and no page of it can be sent as an image",
			"if it is a scan, check that poppler's pdftoppm is installed")
	}
	r.read.text = strings.Join(pages, "")
	r.read.notice = r.notice(listErr)
	return r.read, context.Cause(ctx)
}

// hasWords is false for a page that has at most its number.
func hasWords(page string) bool {
	const longestNumber = 4
	onlyNumber := len(strings.Join(strings.Fields(page), "")) <= longestNumber
	return !onlyNumber || strings.ContainsFunc(page, unicode.IsLetter)
}

// addImage attaches a page as an image if there is room, and returns what the text says in its place.
func (r *pdfReader) addImage(ctx context.Context, number int, optional bool) string {
	var data []byte
	err := errNoRoom
	if len(r.asImages) < mostPageImages && r.rendered < mostRendered {
		r.rendered++
		data, err = r.render(ctx, number)
	}
	switch {
	case err != nil || r.imageBytes+len(data) > mostPageBytes:
		r.leftOut = append(r.leftOut, number)
		return fmt.Sprintf("[Page %d has no text, and is left out.]\n", number)
	case picture.IsBlank(data):
		return ""
	}
	r.imageBytes += len(data)
	r.asImages = append(r.asImages, number)
	r.read.images = append(r.read.images, &message.Image{MediaType: picture.JPEG, Data: data, Optional: optional})
	return fmt.Sprintf("[Page %d has no text, and is attached as image %d of this file.]\n", number, len(r.asImages))
}

func (r *pdfReader) notice(listErr error) string {
	var facts []string
	if len(r.asImages) > 0 {
		images := amount.Of(len(r.asImages), "image")
		facts = append(facts, "has no text on "+pageList(r.asImages)+", sent instead as "+images)
	}
	if len(r.leftOut) > 0 {
		facts = append(facts, "has no text on "+pageList(r.leftOut)+", left out (pdftoppm makes images to attach)")
	}
	if len(r.withPictures) > 0 {
		facts = append(facts, "has pictures on "+pageList(r.withPictures)+" that the model will not see")
	}
	if listErr != nil {
		facts = append(facts, fmt.Sprintf("may have pictures that the model will not see (%v)", listErr))
	}
	return strings.Join(facts, "; it ")
}

// pageList writes ascending numbers as in "pages 2, 5 to 9 and 12".
func pageList(numbers []int) string {
	if len(numbers) == 1 {
		return "page " + strconv.Itoa(numbers[0])
	}
	var ranges []string
	for len(numbers) > 0 {
		length := 1
		for length < len(numbers) && numbers[length] == numbers[0]+length {
			length++
		}
		written := strconv.Itoa(numbers[0])
		if length > 1 {
			written += " to " + strconv.Itoa(numbers[length-1])
		}
		ranges = append(ranges, written)
		numbers = numbers[length:]
	}
	return "pages " + amount.List(ranges, len(ranges))
}
