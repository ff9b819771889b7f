package message

import (
	"testing"

	"nacre/internal/testkit/want"
)

func TestAnAttachmentHasPlainLineEndsAndNamesItsOwn(t *testing.T) {
	for saved, sent := range want.Cases(t, map[string]string{
		"a\nb\n":     ">\na\nb",
		"a\r\nb\r\n": " line-ends=\"CRLF\">\na\nb",
		"a\r\nb":     " line-ends=\"CRLF\">\na\nb",
		"a\rb\r":     " line-ends=\"CR\">\na\nb",
		"a\r\nb\n":   ">\na\r\nb",
		"a\rb\n":     ">\na\rb",
	}) {
		part := Text(saved).Labelled("run.sh")
		want.Equal(t, part.Text, `<attachment name="run.sh"`+sent+"\n</attachment>")
		name, _ := part.Attachment()
		want.Equal(t, name, "run.sh")
	}
}
