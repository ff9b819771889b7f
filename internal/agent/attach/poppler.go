package attach

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/jpeg"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"nacre/internal/base/problem"
)

// pdf is a document that poppler's programs read.
type pdf struct {
	name string
	data []byte
}

// text returns the text of every page, each ended by a form feed, or as much as is just over mostBytes.
func (p pdf) text(ctx context.Context, mostBytes int) (string, error) {
	text, err := p.run(ctx, mostBytes, "pdftotext", "-layout", "-enc", "UTF-8", "-", "-")
	return strings.ToValidUTF8(string(text), "\ufffd"), err
}

// picturePages returns the numbers of the pages that have a picture larger than an icon or a rule.
func (p pdf) picturePages(ctx context.Context) (map[int]bool, error) {
	const mostBytes, smallest = 16 << 20, 48
	list, err := p.run(ctx, mostBytes, "pdfimages", "-list", "-")
	pages := map[int]bool{}
	for line := range strings.Lines(string(list)) {
		var (
			page, index, width, height int
			kind                       string
		)
		_, _ = fmt.Sscan(line, &page, &index, &kind, &width, &height) // the heading has no size
		if min(width, height) >= smallest {
			pages[page] = true
		}
	}
	return pages, err
}

// render returns a page as a JPEG. A long one, such as a printed web page, is drawn again large enough to read.
func (p pdf) render(ctx context.Context, page int) ([]byte, error) {
	const (
		mostBytes    = 32 << 20
		usualLength  = 2000
		leastBreadth = 1000
		mostLength   = 30_000
	)
	number := strconv.Itoa(page)
	atLength := func(pixels int) ([]byte, error) {
		return p.run(ctx, mostBytes, "pdftoppm", "-jpeg", "-cropbox", "-scale-to", strconv.Itoa(pixels),
			"-f", number, "-l", number, "-")
	}
	data, err := atLength(usualLength)
	if err != nil {
		return nil, err
	}
	size, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if breadth := min(size.Width, size.Height); err == nil && breadth < leastBreadth {
		return atLength(min(usualLength*leastBreadth/max(breadth, 1), mostLength))
	}
	return data, err
}

// run gives the document to a program, and returns its output, or as much as is just over mostBytes.
func (p pdf) run(parent context.Context, mostBytes int, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(parent, time.Minute)
	defer cancel()
	var complaints bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Stdin = bytes.NewReader(p.data)
	command.Stderr = &complaints
	pipe, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, problem.Usage(p.name+" is a PDF, and "+program+" is not installed",
			"install poppler-utils (poppler in Homebrew and Termux)")
	}
	if err != nil {
		return nil, cmp.Or(context.Cause(parent), fmt.Errorf("starting %s: %w", program, err))
	}
	output, _ := io.ReadAll(io.LimitReader(pipe, int64(mostBytes)+1)) // Wait reports any failure
	if len(output) > mostBytes {
		cancel()
	}
	if err := command.Wait(); err != nil && len(output) <= mostBytes {
		complaint, _, _ := strings.Cut(complaints.String(), "\n")
		cause := fmt.Sprintf("%s cannot read %s: %s", program, p.name, cmp.Or(complaint, err.Error()))
		failure := problem.Usage(cause, "if it is damaged or has a password, save it again")
		return nil, cmp.Or(context.Cause(parent), failure)
	}
	return output, nil
}
