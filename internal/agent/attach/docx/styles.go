package docx

import (
	"cmp"
	"strconv"
	"strings"
)

// appearance is the part of a run's properties that matters to its meaning.
type appearance struct {
	script                       script
	struck, doubleStruck, hidden bool
	font                         string
}

// with returns a under the settings in rPr.
func (a appearance) with(rPr *element) appearance {
	const leastShift = 6 // in half points; less only lines text up
	for setting := range rPr.all("") {
		switch setting.name {
		case "strike":
			a.struck = setting.isOn()
		case "dstrike":
			a.doubleStruck = setting.isOn()
		case "vanish":
			a.hidden = setting.isOn()
		case "rFonts":
			a.font = cmp.Or(setting.attribute("ascii"), a.font)
		case "vertAlign":
			a.script = map[string]script{"superscript": superscript, "subscript": subscript}[setting.attribute("val")]
		case "position":
			if shift, _ := strconv.Atoi(setting.attribute("val")); shift >= leastShift {
				a.script = superscript
			} else if shift <= -leastShift {
				a.script = subscript
			}
		}
	}
	return a
}

// paragraphProperties is the part of a paragraph's properties that matters to its meaning.
type paragraphProperties struct {
	appearance
	style       string // the one that gives it its list
	heading     int    // its level from 1, or 0
	list, level string // numId and ilvl
}

// with returns p under the settings in pPr.
func (p paragraphProperties) with(pPr *element) paragraphProperties {
	const bodyText = 9
	if pPr.child("outlineLvl") != nil {
		p.heading = (min(max(pPr.number("outlineLvl"), 0), bodyText) + 1) % (bodyText + 1)
	}
	p.list = cmp.Or(pPr.child("numPr").value("numId"), p.list)
	p.level = cmp.Or(pPr.child("numPr").value("ilvl"), p.level)
	return p
}

// style is a named set of properties.
type style struct {
	id, name, basedOn string
	pPr, rPr          *element
}

// styles are found by id.
type styles map[string]style

func readStyles(root *element) styles {
	found := styles{}
	for e := range root.all("style") {
		id := e.attribute("styleId")
		found[id] = style{
			id: id, name: clipped(e.value("name"), longestName), basedOn: e.value("basedOn"),
			pPr: fewSettings(e.child("pPr")), rPr: fewSettings(e.child("rPr")),
		}
	}
	return found
}

// fewSettings bounds a style's properties, which are read again for each paragraph or run.
func fewSettings(properties *element) *element {
	const mostSettings = 64 // the format has fewer kinds
	if properties == nil {
		return nil
	}
	return &element{children: properties.children[:min(len(properties.children), mostSettings)]}
}

// lineage returns the style with that id, after those that it is based on.
func (s styles) lineage(id string) []style {
	const longest = 20 // a damaged one may loop
	var lineage []style
	for id != "" && len(lineage) < longest {
		found, defined := s[id]
		if !defined {
			found = style{id: id, name: id} // Word then uses its own, such as Heading1
		}
		lineage = append([]style{found}, lineage...)
		id = found.basedOn
	}
	return lineage
}

func (s styles) ofParagraph(pPr *element) paragraphProperties {
	var p paragraphProperties
	for _, style := range s.lineage(pPr.value("pStyle")) {
		p.heading = cmp.Or(headingLevel(style.name), p.heading)
		if style.pPr.child("numPr") != nil {
			p.style = style.id
		}
		p = p.with(style.pPr)
		p.appearance = p.appearance.with(style.rPr)
	}
	return p.with(pPr)
}

// headingLevel goes by a style's name, which unlike its id is English in every language.
func headingLevel(name string) int {
	name = strings.ToLower(name)
	if name == "title" {
		return 1
	}
	digit, isHeading := strings.CutPrefix(name, "heading")
	level, _ := strconv.Atoi(strings.TrimSpace(digit))
	if !isHeading || level < 1 || level > 9 {
		return 0
	}
	return level
}

// formatOf returns the format of a run with the properties rPr, where f is that of its paragraph.
func (s styles) formatOf(rPr *element, f format) format {
	for _, style := range s.lineage(rPr.value("rStyle")) {
		f.appearance = f.with(style.rPr)
	}
	f.appearance = f.with(rPr)
	return f
}
