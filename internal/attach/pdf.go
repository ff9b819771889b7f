package attach

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"nacre/internal/problem"
)

func isPDF(data []byte) bool { return bytes.HasPrefix(data, []byte("%PDF-")) }

// pdfText returns the text of a PDF, or as much of it as is just over mostBytes.
func pdfText(parent context.Context, name string, data []byte, mostBytes int) ([]byte, error) {
	ctx, cancel := context.WithTimeout(parent, time.Minute)
	defer cancel()
	var complaints bytes.Buffer
	command := exec.CommandContext(ctx, "pdftotext", "-layout", "-nopgbrk", "-enc", "UTF-8", "-", "-")
	command.Stdin, command.Stderr = bytes.NewReader(data), &complaints
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, problem.Usage(name+" is a PDF, and pdftotext is not installed", "install poppler-utils (poppler in Homebrew and Termux)")
	}
	if err != nil {
		return nil, fmt.Errorf("starting pdftotext: %w", err)
	}
	text, _ := io.ReadAll(io.LimitReader(output, int64(mostBytes)+1)) // Wait reports any failure
	if len(text) > mostBytes {
		cancel()
	}
	switch err := command.Wait(); {
	case len(text) > mostBytes:
	case err != nil:
		complaint, _, _ := bytes.Cut(complaints.Bytes(), []byte("\n"))
		return nil, cmp.Or(context.Cause(parent), problem.Usage(
			fmt.Sprintf("pdftotext cannot read %s: %s", name, cmp.Or(string(complaint), err.Error())), "if it is damaged or has a password, save it again"))
	case len(bytes.TrimSpace(text)) == 0:
		return nil, problem.Usage(name+" holds no text, so it is probably a scan", "attach its pages as images, which `pdftoppm -png` makes")
	}
	return text, nil
}
