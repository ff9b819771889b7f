package docx

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"nacre/internal/base/amount"
)

// These bound the work on an archive that unpacks to far more than it seems.
const (
	mostXML    = 32 << 20
	mostItems  = 1_500_000 // elements and attributes
	longestTag = 4 << 20   // or text between two tags
	deepestTag = 1000
)

// archive parses the parts of a document, within limits that hold for all of them together.
type archive struct {
	files    *zip.Reader
	unpacked uint64
	items    int
	err      error // the first failure, after which every part is absent
}

// parse returns the root of a part, or nil if there is no such part.
func (a *archive) parse(name string) *element {
	file, err := a.files.Open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	info, _ := file.Stat()            // it never fails in an archive
	a.unpacked += uint64(info.Size()) // reading fails if the part is longer than it claims
	if a.err == nil && a.unpacked > mostXML {
		a.err = fmt.Errorf("it unpacks to over the limit of %s", amount.Bytes(mostXML))
	}
	if a.err != nil {
		return nil
	}
	root, err := a.tree(file)
	a.err = err
	return root
}

func (a *archive) tree(source io.Reader) (*element, error) {
	limited := &io.LimitedReader{R: source}
	decoder := xml.NewDecoder(limited)
	open := []*element{{}}
	for {
		limited.N = longestTag
		token, err := decoder.Token()
		switch current := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			opened := &element{name: token.Name.Local, attributes: slices.DeleteFunc(token.Attr, isRevisionID)}
			current.children = append(current.children, opened)
			open = append(open, opened)
			a.items += 1 + len(opened.attributes)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(current.children) == 0 && len(current.text) < longestTag {
				current.text += string(token)
			}
			a.items += len(current.text) >> 10 // so that text in very many pieces is not copied without end
		}
		switch {
		case len(open) > deepestTag:
			return nil, fmt.Errorf("it is nested over the limit of %d levels", deepestTag)
		case limited.N == 0:
			return nil, fmt.Errorf("an element is over the limit of %s", amount.Bytes(longestTag))
		case a.items > mostItems:
			return nil, fmt.Errorf("it is over the limit of %s", amount.Of(mostItems, "element"))
		case errors.Is(err, io.EOF):
			return open[0].child(""), nil
		case err != nil:
			return nil, fmt.Errorf("it is damaged: %w", err)
		}
	}
}

// isRevisionID picks out the attributes that Word puts on nearly every element, to merge documents by.
func isRevisionID(attribute xml.Attr) bool { return strings.HasPrefix(attribute.Name.Local, "rsid") }

// element goes by local names, which are the same in the strict and the transitional format. A nil
// element stands for an absent one, and has nothing in it.
type element struct {
	name       string
	attributes []xml.Attr
	children   []*element
	text       string
}

// all yields the children that have that name, or every child if it is empty.
func (e *element) all(name string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		if e == nil {
			return
		}
		for _, child := range e.children {
			if (name == "" || child.name == name) && !yield(child) {
				return
			}
		}
	}
}

// child returns the first of all.
func (e *element) child(name string) *element {
	for child := range e.all(name) {
		return child
	}
	return nil
}

// within yields the outermost descendants that have one of names.
func (e *element) within(names ...string) iter.Seq[*element] {
	return func(yield func(*element) bool) { e.search(names, yield) }
}

func (e *element) search(names []string, yield func(*element) bool) (more bool) {
	for child := range e.all("") {
		if slices.Contains(names, child.name) {
			more = yield(child)
		} else {
			more = child.search(names, yield)
		}
		if !more {
			return false
		}
	}
	return true
}

func (e *element) attribute(name string) string {
	if e == nil {
		return ""
	}
	for _, attribute := range e.attributes {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// value returns the setting that the child of that name holds.
func (e *element) value(name string) string { return e.child(name).attribute("val") }

// number is value as an integer, or 0.
func (e *element) number(name string) int {
	number, _ := strconv.Atoi(e.value(name))
	return number
}

// isOn reads a switch, which is on when it is present and does not say otherwise.
func (e *element) isOn() bool {
	return e != nil && !slices.Contains([]string{"0", "false", "off"}, e.attribute("val"))
}
