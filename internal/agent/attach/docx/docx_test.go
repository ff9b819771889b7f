package docx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// The samples leave out namespaces, which the reader does not look at.

func run(properties, text string) string {
	return "<r><rPr>" + properties + "</rPr><t>" + text + "</t></r>"
}
func plain(text string) string           { return run("", text) }
func paragraph(content ...string) string { return "<p>" + strings.Join(content, "") + "</p>" }
func tag(name string, content ...string) string {
	bare, _, _ := strings.Cut(name, " ")
	return "<" + name + ">" + strings.Join(content, "") + "</" + bare + ">"
}

func styled(style, text string) string {
	return paragraph(`<pPr><pStyle val="`+style+`"/></pPr>`, plain(text))
}

func item(list, level int) string {
	properties := fmt.Sprintf(`<pPr><numPr><ilvl val="%d"/><numId val="%d"/></numPr></pPr>`, level, list)
	return paragraph(properties, plain("x"))
}

func lvl(level int, numberFormat, text, more string) string {
	return fmt.Sprintf(`<lvl ilvl="%d"><start val="1"/><numFmt val="%s"/><lvlText val="%s"/>%s</lvl>`,
		level, numberFormat, text, more)
}

func complexField(form, instruction, result string) string {
	return `<r><fldChar fldCharType="begin">` + tag("ffData", form) + `</fldChar></r>` + tag("r", instruction) +
		`<r><fldChar fldCharType="separate"/></r>` + result + `<r><fldChar fldCharType="end"/></r>`
}

func instruction(text string) string { return tag("instrText", text) }
func cell(properties, text string) string {
	return tag("tc", tag("tcPr", properties), paragraph(plain(text)))
}
func math(content ...string) string     { return paragraph(tag("oMath", content...)) }
func argument(name, text string) string { return tag(name, plain(text)) }
func fraction(top, bottom string) string {
	return tag("f", argument("num", top), argument("den", bottom))
}

const raised, lowered = `<vertAlign val="superscript"/>`, `<vertAlign val="subscript"/>`

var sharedParts = map[string]string{
	"word/styles.xml": tag("styles",
		`<style styleId="berschrift2"><name val="heading 2"/></style>`,
		`<style styleId="Chapter"><pPr><outlineLvl val="0"/></pPr></style>`,
		`<style styleId="Clause"><pPr><numPr><numId val="5"/></numPr></pPr></style>`,
		`<style styleId="Subclause"><basedOn val="Clause"/><pPr><numPr/></pPr></style>`,
		`<style styleId="Legal"><pPr><numPr><numId val="1"/></numPr></pPr></style>`,
		`<style styleId="Void"><basedOn val="Loop"/><rPr><strike/></rPr></style>`,
		`<style styleId="Loop"><basedOn val="Void"/></style>`),
	"word/numbering.xml": tag("numbering",
		tag(`abstractNum abstractNumId="0"`,
			lvl(0, "decimal", "%1.", ""), lvl(1, "decimal", "%1.%2", ""), lvl(2, "lowerLetter", "(%3)", "")),
		tag(`abstractNum abstractNumId="1"`,
			lvl(0, "bullet", "\uf0b7", `<rPr><rFonts ascii="Symbol"/></rPr>`),
			lvl(1, "bullet", "\uf0fe", `<rPr><rFonts ascii="Wingdings"/></rPr>`)),
		tag(`abstractNum abstractNumId="2"`,
			lvl(0, "upperRoman", "Article %1", `<pStyle val="Clause"/>`),
			lvl(1, "decimalZero", "%1.%2", `<pStyle val="Subclause"/><isLgl/>`),
			lvl(2, "lowerRoman", "%3)", `<lvlRestart val="0"/>`)),
		tag(`abstractNum abstractNumId="3"`, `<numStyleLink val="Legal"/>`),
		`<num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="0"/></num>`,
		`<num numId="3"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="7"/></lvlOverride></num>`,
		`<num numId="4"><abstractNumId val="1"/></num><num numId="5"><abstractNumId val="2"/></num>`,
		`<num numId="6"><abstractNumId val="3"/></num>`),
	"word/_rels/document.xml.rels": `<R><Relationship Id="rId1" Target="https://example.com/a"/></R>`,
}

var samples = map[string]struct{ body, text string }{
	"a power": {paragraph(plain("10"), run(raised, "−"), run(raised, "6 "), plain("m")), "10⁻⁶ m"},
	"indices": {paragraph(plain("H"), run(lowered, "2"), plain("O, x"), run(lowered, "max")), "H₂O, x_(max)"},
	"raised by position": {
		paragraph(plain("2"), run(`<position val="8"/>`, "n"), run(`<position val="2"/>`, "!")), "2^(n)!",
	},
	"struck out": {
		paragraph(run("<strike/>", "5"), run("<strike/>", "00"), run(`<strike val="0"/>`, "700"),
			run("<dstrike/>", "9")),
		"~~500~~700~~9~~",
	},
	"struck out by a style": {
		styled("Void", "gone") + paragraph(run(`<rStyle val="Void"/>`, "too")), "~~gone~~\n~~too~~",
	},
	"a former format": {paragraph(run("<rPrChange><rPr><strike/></rPr></rPrChange>", "stands")), "stands"},
	"hidden":          {paragraph(run("<vanish/>", "aside")), "[hidden: aside]"},
	"tracked changes": {
		paragraph(`<del author="A"><r><delText>30</delText></r></del>`, tag(`ins author="B"`, plain("60")),
			plain(" days")),
		"[deleted by A: 30][inserted by B: 60] days",
	},
	"a move": {paragraph(tag("moveFrom", plain("a")), tag("moveTo", plain("a"))), "[moved away: a][moved here: a]"},
	"symbols": {
		paragraph(`<r><sym font="Symbol" char="F0B3"/></r>`, plain("5 "),
			run(`<rFonts ascii="Symbol"/>`, "m"), plain("g"), `<r><sym font="Odd" char="F041"/></r>`,
			`<r><sym font="Wingdings" char="F0FC"/><sym font="Wingdings 2" char="F052"/></r>`),
		"≥5 μg[symbol 41 in Odd]✓☑",
	},
	"breaks and tabs": {
		paragraph("<pPr><tabs><tab/></tabs></pPr><r><t>a &amp; b</t><tab/><t>c</t><br/><noBreakHyphen/></r>"),
		"a & b\tc\n-",
	},

	"fractions": {
		math(plain("3"), fraction("1", "2"), plain("+"), fraction("1", "2"), plain("m="), fraction("a+b", "2c")),
		"3 1/2+(1/2)m=(a+b)/(2c)",
	},
	"roots and powers": {
		math(tag("rad", "<deg/>", argument("e", "x+1")), plain("="),
			tag("rad", argument("deg", "3"), argument("e", "y")),
			plain("+"), tag("sSup", tag("e", tag("d", argument("e", "a+b"))), argument("sup", "2"))),
		"√(x+1)=root(3, y)+(a+b)²",
	},
	"sums and functions": {
		math(tag("nary", `<naryPr><chr val="∑"/></naryPr>`, argument("sub", "i=1"), argument("sup", "n"),
			tag("e", tag("func", argument("fName", "sin"), argument("e", "i"))))),
		"∑_(i=1)^(n) (sin(i))",
	},
	"a matrix": {math(tag("m", strings.Repeat(tag("mr", argument("e", "1"), argument("e", "2")), 2))), "[1, 2; 1, 2]"},

	"old tick boxes": {
		paragraph(complexField(`<checkBox><default val="0"/><checked/></checkBox>`, instruction(" FORMCHECKBOX "), ""),
			complexField(`<checkBox><default val="1"/><checked val="0"/></checkBox>`, instruction("FORMCHECKBOX"), "")),
		"☒☐",
	},
	"new tick boxes": {
		paragraph(tag("sdt", `<sdtPr><checkbox><checked val="1"/></checkbox></sdtPr>`, tag("sdtContent", plain("þ"))),
			tag("sdt", `<sdtPr><checkbox><checked val="0"/></checkbox></sdtPr>`, tag("sdtContent", plain("☐")))),
		"☒☐",
	},
	"a drop-down": {
		paragraph(complexField(`<ddList><result val="1"/><listEntry val="No"/><listEntry val="Yes"/></ddList>`,
			instruction("FORMDROPDOWN"), "")),
		"Yes",
	},
	"text fields": {
		paragraph(complexField("", instruction("FORMTEXT"), plain("Oslo")),
			complexField("", instruction("FORMTEXT"), plain("\u2002")),
			tag("sdt", "<sdtPr><showingPlcHdr/></sdtPr>", tag("sdtContent", plain("Date")))),
		"Oslo\u2002[not filled in][not filled in: Date]",
	},
	"links": {
		paragraph(tag(`hyperlink id="rId1" anchor="b"`, plain("here")), tag(`hyperlink anchor="_Toc1"`, plain(", ")),
			tag(`hyperlink id="rId1"`, plain("https://example.com/a"))),
		"here <https://example.com/a#b>, https://example.com/a",
	},
	"links as fields": {
		paragraph(complexField("", instruction(" HYPER")+instruction(`LINK "https://a.example" `), plain("one")),
			tag(`fldSimple instr='HYPERLINK "https://b.example" \l "c"'`, plain(" two"))),
		"one <https://a.example> two <https://b.example#c>",
	},
	"other fields": {
		paragraph(complexField("", instruction("IF ")+complexField("", instruction("REF a"), plain("1")),
			plain("shown")),
			complexField("", instruction(`XE "entry"`), ""), `<fldSimple instr=" MERGEFIELD Name "/>`),
		"shown{MERGEFIELD Name}",
	},
	"a field with no end": {paragraph(`<r><fldChar fldCharType="begin"/></r>`) + paragraph(plain("kept")), "\nkept"},

	"headings": {styled("berschrift2", "a") + styled("Chapter", "b") + styled("Heading3", "c"), "## a\n# b\n### c"},
	"levels": {
		item(1, 0) + item(1, 1) + item(1, 2) + item(1, 2) + item(1, 1) + item(1, 2) + item(1, 0) + item(1, 1),
		"1. x\n  1.1 x\n    (a) x\n    (b) x\n  1.2 x\n    (a) x\n2. x\n  2.1 x",
	},
	"a skipped level": {item(1, 1) + item(1, 0), "  1.1 x\n2. x"},
	"lists that go on or restart": {
		item(1, 0) + item(2, 0) + item(6, 0) + item(3, 0) + item(3, 0), "1. x\n2. x\n3. x\n7. x\n8. x",
	},
	"bullets": {item(4, 0) + item(4, 1) + item(0, 0), "- x\n  ☑ x\nx"},
	"clauses by style": {
		styled("Clause", "a") + item(5, 2) + styled("Clause", "b") + styled("Subclause", "c") + item(5, 2),
		"Article I a\n    i) x\nArticle II b\n  2.01 c\n    ii) x",
	},
	"a deleted clause": {
		strings.Replace(item(1, 0), "</pPr>", "<rPr><del/></rPr></pPr>", 1) + item(1, 0), "x\n1. x",
	},

	"a table": {
		tag("tbl", tag("tr", cell(`<gridSpan val="2"/>`, "a|b"), cell(`<vMerge val="restart"/>`, "c")),
			tag("tr", `<trPr><gridBefore val="1"/></trPr>`, tag("sdt", tag("sdtContent", cell("", "d"))),
				cell("<vMerge/>", ""))),
		"| a\\|b |  | c |\n|  | d | [as above] |\n",
	},
	"paragraphs in a cell": {
		tag("tbl", tag("tr", "<trPr><del/></trPr>", tag("tc", paragraph(plain("1")), paragraph(plain("2"))))),
		"| [deleted: 1]<br>[deleted: 2] |\n",
	},
	"a text box": {
		paragraph(tag("AlternateContent", tag("Choice", tag("drawing", tag("txbxContent", paragraph(plain("once"))))),
			tag("Fallback", tag("pict", tag("txbxContent", paragraph(plain("once"))))))),
		"[text box: once]",
	},
}

func packed(t testing.TB, parts ...map[string]string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, some := range parts {
		for name, content := range some {
			file, err := archive.CreateHeader(&zip.FileHeader{Name: name})
			want.NoError(t, err)
			_, err = file.Write([]byte(content))
			want.NoError(t, err)
		}
	}
	want.NoError(t, archive.Close())
	return data.Bytes()
}

func withBody(body string) map[string]string {
	return map[string]string{"word/document.xml": tag("document", tag("body", body))}
}

func TestMeaningIsKept(t *testing.T) {
	for name, sample := range samples {
		t.Run(name, func(t *testing.T) {
			document, err := Read(packed(t, sharedParts, withBody(sample.body)), 1000)
			want.NoError(t, err)
			want.Equal(t, document, Document{Text: sample.text + "\n"})
		})
	}
}

func TestOtherPartsAreRead(t *testing.T) {
	body := paragraph(`<commentRangeStart id="4"/>`, plain("Fee"),
		`<commentRangeEnd id="4"/><commentReference id="4"/>`,
		`<r><footnoteReference id="9"/><endnoteReference id="2"/></r>`)
	document, err := Read(packed(t, sharedParts, withBody(body), map[string]string{
		"word/header1.xml":  tag("hdr", paragraph(`<pict><shape><textpath string="DRAFT"/></shape></pict>`)),
		"word/header2.xml":  tag("hdr", paragraph(plain("DRAFT"))),
		"word/header3.xml":  tag("hdr", paragraph()),
		"word/footer1.xml":  tag("ftr", paragraph(plain("Confidential"))),
		"word/comments.xml": tag("comments", tag(`comment id="4" author="A"`, paragraph(plain("Too high")))),
		"word/endnotes.xml": tag("endnotes", tag(`endnote id="2"`, paragraph(plain("Last")))),
		"word/footnotes.xml": tag("footnotes", `<footnote id="0" type="separator"/>`,
			tag(`footnote id="9"`, paragraph(tag(`hyperlink id="rId1"`, plain("Net"))))),
		"word/_rels/footnotes.xml.rels": `<R><Relationship Id="rId1" Target="https://example.com/net"/></R>`,
	}), 1000)
	want.NoError(t, err)
	want.Equal(t, document.Text, `[header: DRAFT]
Fee[comment 1][footnote 1][endnote 1]
[footnote 1]: Net <https://example.com/net>
[endnote 1]: Last
[comment 1] by A, on “Fee”: Too high
[footer: Confidential]
`)
}

func TestPartsAreFoundByTheirRelationships(t *testing.T) {
	leadsTo := func(kind, target string) string {
		return `<R><Relationship Id="1" Type="https://example.com/` + kind + `" Target="` + target + `"/></R>`
	}
	document, err := Read(packed(t, map[string]string{
		"_rels/.rels":              leadsTo("officeDocument", "/word/main.xml"),
		"word/_rels/main.xml.rels": leadsTo("header", "top.xml"),
		"word/main.xml":            tag("document", paragraph(plain("body"))),
		"word/top.xml":             tag("hdr", paragraph(plain("top"))),
	}), 1000)
	want.NoError(t, err)
	want.Equal(t, document.Text, "[header: top]\nbody\n")

	_, err = Read(packed(t, map[string]string{"_rels/.rels": leadsTo("officeDocument", "xl/workbook.xml")}), 1000)
	want.Equal(t, err, ErrNotDOCX)
}

func TestWhatCannotBeReadIsMarkedAndCounted(t *testing.T) {
	document, err := Read(packed(t, withBody(paragraph(plain("a"),
		`<drawing><docPr descr="A cat"/><blip/></drawing><pict><imagedata/></pict><drawing><chart/></drawing>`,
		`<object><shape><imagedata/></shape><OLEObject ProgID="Excel.Sheet.12"/></object>`,
		`<pict><rect hr="t"/></pict>`))), 1000)
	want.NoError(t, err)
	want.Equal(t, document, Document{
		Text: "a[picture, not shown: A cat][picture, not shown][chart, not shown]" +
			"[embedded object, not shown: Excel.Sheet.12]\n",
		Unread: "1 chart, 1 embedded object and 2 pictures",
	})
}

func TestADocumentThatPandocWrote(t *testing.T) {
	pandoc := exec.Command(need.Program(t, "pandoc"), "--to", "docx", "--output", "-")
	pandoc.Stdin = strings.NewReader("## Terms\n\n10^6^ cost ~~500~~ 700[^1] at [home](https://example.com): " +
		"$\\frac{1}{2}$\n\n4. four\n    a. part\n\n[^1]: Net.\n")
	data, err := pandoc.Output()
	want.NoError(t, err)
	document, err := Read(data, 1000)
	want.NoError(t, err)
	want.Equal(t, document.Text, "## Terms\n10⁶ cost ~~500~~ 700[footnote 1] at home <https://example.com>: 1/2\n"+
		"4. four\n  a. part\n[footnote 1]: Net.\n")
}

// FuzzRead damages the body, or the styles and lists that every sample is then read with.
func FuzzRead(f *testing.F) {
	seeds := []string{sharedParts["word/styles.xml"], sharedParts["word/numbering.xml"]}
	for _, sample := range samples {
		seeds = append(seeds, sample.body)
	}
	body := withBody(samples["levels"].body + samples["clauses by style"].body)
	mutate.Fuzz(f, seeds, 2000, func(t *testing.T, text string, random *rand.Rand) {
		definitions := map[string]string{"word/styles.xml": text, "word/numbering.xml": text}
		for _, data := range want.Each(t, [][]byte{packed(t, sharedParts, withBody(text)), packed(t, definitions, body)}) {
			whole, _ := Read(data, 1<<20)
			want.Equal(t, utf8.ValidString(whole.Text) && !strings.Contains(whole.Text, "\x00"), true)
			// Text that was cut short must not pass for all of it.
			mostBytes := random.IntN(100)
			if start, _ := Read(data, mostBytes); len(start.Text) <= mostBytes {
				want.Equal(t, start.Text, whole.Text)
			}
		}
	})
}
