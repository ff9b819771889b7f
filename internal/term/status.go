package term

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"nacre/internal/base/worker"
)

// SetStatus shows a line that the next status, or any output, replaces. With no spans it only
// clears the line. It does nothing unless the output is a capable terminal.
func (o *Output) SetStatus(spans ...Span) {
	columns, _ := o.Size()
	o.screen.mu.Lock()
	defer o.screen.mu.Unlock()
	if len(spans) == 0 {
		o.screen.clearStatus()
	} else if o.Capable() && !o.cursor.midLine && len(o.screen.draft.Spans) == 0 {
		o.screen.status = o
		_, _ = io.WriteString(o.writer, "\r"+o.render(Clip(spans, columns-1, ""))+ansi.EraseLineRight)
	}
}

func (s *screen) clearStatus() {
	if s.status != nil {
		_, _ = io.WriteString(s.status.writer, "\r"+ansi.EraseLineRight)
		s.status = nil
	}
}

// Spin shows label with a spinner until stop is called. A short wait shows nothing.
func (o *Output) Spin(label string) (stop func()) {
	return o.SpinLive(func() string { return label })
}

// SpinLive is Spin with a label that changes. That is called from another goroutine.
func (o *Output) SpinLive(label func() string) (stop func()) {
	if !o.Capable() {
		return func() {}
	}
	done := make(chan struct{})
	var spinning worker.Group
	spinning.Go(func() {
		frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
		ticker := time.NewTicker(100 * time.Millisecond)
		defer ticker.Stop()
		for frame := 0; ; frame++ {
			select {
			case <-done:
				o.SetStatus()
				return
			case <-ticker.C:
				o.SetStatus(Accent.Text(string(frames[frame%len(frames)])+" "), Dim.Line(label()))
			}
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		spinning.Wait()
	})
}

// SetProgress shows a status line with a bar for done out of total bytes, or just label if there
// is no total.
func (o *Output) SetProgress(label string, done, total int64) {
	const cells = 24
	if total <= 0 {
		o.SetStatus(Dim.Line(label))
		return
	}
	share := min(max(float64(done)/float64(total), 0), 1)
	filled := int(share * cells)
	o.SetStatus(Accent.Text(strings.Repeat("█", filled)), Dim.Text(strings.Repeat("░", cells-filled)),
		Plain.Text(fmt.Sprintf(" %3.0f%% of %.0f MB ", share*100, float64(total)/1e6)), Dim.Line(label))
}
