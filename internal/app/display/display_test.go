package display

import (
	"strings"
	"testing"

	"nacre/internal/message"
	"nacre/internal/term"
	"nacre/internal/testkit/want"
)

func redirected() (Display, *strings.Builder) {
	var shown strings.Builder
	return Display{Streams: term.NewStreams(nil, &shown, &shown, func(string) string { return "" })}, &shown
}

func TestARedirectedAnswerKeepsItsLineEndings(t *testing.T) {
	const answer = "a,b\r\n1,2\r\nover\rwrite\r\r\nend\r"
	for cut := range answer {
		d, shown := redirected()
		view := d.Begin(t.Context(), d.Streams.Out, "")
		want.NoError(t, view.Part(message.Text(answer[:cut])))
		want.NoError(t, view.Part(message.Text(answer[cut:])))
		view.End()
		want.Equal(t, shown.String(), "a,b\r\n1,2\r\noverwrite\r\nend\n")
	}
}
