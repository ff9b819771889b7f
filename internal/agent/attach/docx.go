package attach

import (
	"bytes"
	"errors"
	"fmt"

	"nacre/internal/agent/attach/docx"
	"nacre/internal/base/problem"
)

func isZip(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// readDOCX returns a document's text, or as much of it as is just over mostBytes.
func readDOCX(name string, data []byte, mostBytes int) (content, error) {
	document, err := docx.Read(data, mostBytes)
	switch {
	case errors.Is(err, docx.ErrNotDOCX):
		return content{}, binary(name)
	case err != nil:
		return content{}, problem.Usage(fmt.Sprintf("cannot read %s: %v", name, err), "save it again, or a part of it")
	case document.Text == "":
		return content{}, problem.Usage(name+" holds no text", "attach its pictures as images")
	case document.Unread != "":
		notice := "has " + document.Unread + " that the model will not see; its text marks where"
		return content{text: document.Text, notice: notice}, nil
	}
	return content{text: document.Text}, nil
}
