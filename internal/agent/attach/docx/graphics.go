package docx

import (
	"cmp"
	"strings"
)

// graphic writes the text in a drawing or an object, and marks what else it holds.
func (r *reader) graphic(graphic *element, f format) {
	description := ""
	for named := range graphic.within("docPr", "shape", "OLEObject") {
		description = cmp.Or(named.attribute("ProgID"), description,
			named.attribute("descr"), named.attribute("title"), named.attribute("alt"))
	}
	if graphic.name == "object" || graphic.name == "altChunk" { // its picture is only a preview
		r.markUnread("embedded object", description)
		return
	}
	isShape := true
	for content := range graphic.within("txbxContent", "textpath", "blip", "imagedata", "chart", "relIds") {
		isShape = false
		switch content.name {
		case "txbxContent":
			if text := r.out.capture(func() { r.walk(content, f) }); text != "" {
				r.out.mark("[text box: " + text + "]")
			}
		case "textpath": // WordArt, as in a watermark
			r.text(content.attribute("string"), f)
		case "chart":
			r.markUnread("chart", description)
		case "relIds":
			r.markUnread("diagram", description)
		default:
			r.markUnread("picture", description)
		}
	}
	if isRule := graphic.child("rect").attribute("hr") != ""; isShape && !isRule {
		r.markUnread("shape", description)
	}
}

func (r *reader) markUnread(kind, description string) {
	r.unread[kind]++
	if description != "" {
		description = ": " + strings.Join(strings.Fields(description), " ")
	}
	r.out.mark("[" + kind + ", not shown" + description + "]")
}
