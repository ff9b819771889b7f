package attach

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"nacre/internal/problem"
)

func isZip(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// These bound the work on an archive that unpacks to far more than it seems.
const (
	mostXML    = 32 << 20
	longestTag = 4 << 20 // or text between two tags
	deepestTag = 1000
)

// docxText returns a document's paragraphs, tables and notes, or as much as is just over mostBytes.
func docxText(name string, data []byte, mostBytes int) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, binary(name)
	}
	var document docx
	for i, pattern := range []string{"word/document*.xml", "word/footnotes.xml", "word/endnotes.xml"} {
		at := slices.IndexFunc(archive.File, func(file *zip.File) bool {
			matched, _ := path.Match(pattern, file.Name)
			return matched
		})
		switch {
		case at < 0 && i == 0:
			return nil, binary(name)
		case at < 0:
			continue
		case archive.File[at].UncompressedSize64 > mostXML: // the reader holds the file to what it claims
			return nil, problem.Usage(fmt.Sprintf("%s unpacks to over the limit of %d MB", name, mostXML>>20), "attach a part of it")
		}
		if err := document.read(archive.File[at], mostBytes); err != nil {
			return nil, problem.Usage(fmt.Sprintf("%s is a damaged DOCX: %v", name, err), "open it and save it again")
		}
	}
	if len(bytes.TrimSpace(document.text)) == 0 {
		return nil, problem.Usage(name+" holds no text", "attach its pictures as images")
	}
	return document.text, nil
}

// docx gathers text, with a line for each paragraph and each row of a table.
type docx struct {
	text   []byte
	tables int // how many are open
	inText bool
}

func (d *docx) read(file *zip.File, mostBytes int) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	limited := &io.LimitedReader{R: content}
	decoder := xml.NewDecoder(limited)
	depth, skipped := 0, 0 // how many elements are open, and how many of those are being passed over
	for err == nil && len(d.text) <= mostBytes {
		var token xml.Token
		limited.N = longestTag
		switch token, err = decoder.Token(); token := token.(type) {
		case xml.StartElement:
			depth++
			// These hold tab stops, text that has been moved away, and a second copy of a text box.
			if skipped > 0 || slices.Contains([]string{"tabs", "moveFrom", "Fallback"}, token.Name.Local) {
				skipped++
			} else {
				d.start(token)
			}
		case xml.EndElement:
			if depth--; skipped > 0 {
				skipped--
			} else {
				d.end(token.Name.Local)
			}
		case xml.CharData:
			if d.inText && skipped == 0 {
				d.add(string(token))
			}
		}
		switch {
		case depth > deepestTag:
			return fmt.Errorf("it is nested over the limit of %d levels", deepestTag)
		case limited.N == 0:
			return fmt.Errorf("an element is over the limit of %d MB", longestTag>>20)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (d *docx) add(text string) { d.text = append(d.text, text...) }

func (d *docx) start(element xml.StartElement) {
	switch element.Name.Local {
	case "t":
		d.inText = true
	case "tab":
		d.add("\t")
	case "br", "cr":
		d.endLine()
	case "noBreakHyphen":
		d.add("-")
	case "numPr":
		d.add("- ")
	case "tbl":
		d.tables++
	case "tc":
		d.add("| ")
	case "pStyle":
		for _, attribute := range element.Attr {
			if level, isHeading := strings.CutPrefix(attribute.Value, "Heading"); isHeading && len(level) == 1 && level >= "1" && level <= "6" {
				d.add(strings.Repeat("#", int(level[0]-'0')) + " ")
			}
		}
	}
}

func (d *docx) end(name string) {
	switch name {
	case "t":
		d.inText = false
	case "p":
		d.endLine()
	case "tr":
		d.add("|")
		if d.tables == 1 {
			d.add("\n")
		}
	case "tbl":
		d.tables--
		d.endLine()
	}
}

// endLine keeps a row of a table on one line.
func (d *docx) endLine() {
	if d.tables > 0 {
		d.add(" ")
	} else {
		d.add("\n")
	}
}
