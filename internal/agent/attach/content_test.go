package attach

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image/jpeg"
	"os"
	"strings"
	"testing"

	"nacre/internal/message"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// attached returns what content becomes and what the user is told, after checking that a file and a pipe agree.
func attached(t *testing.T, content string) (parts []message.Part, notice string) {
	t.Helper()
	r := readerIn(t, map[string]string{"-in": content})
	piped, err := r.Piped(t.Context(), strings.NewReader(content))
	want.NoError(t, err)
	r.Notify = func(text string) { notice += text }
	files, err := r.Files(t.Context(), "-in")
	want.NoError(t, err)
	fromFile := Parts(files)
	fromFile[0].Input, piped[0].Input = nil, nil // they differ in where they came from
	want.Equal(t, fromFile, Labelled("-in", piped))
	return piped, notice
}

func refused(t *testing.T, content, cause string) {
	t.Helper()
	r := readerIn(t, map[string]string{"in": content})
	r.Limits.FileBytes = 200_000
	_, err := r.Files(t.Context(), "in")
	want.Error(t, err, cause)
}

func TestText(t *testing.T) {
	nuls := func(count int) string { return strings.Repeat("\x00", count) }
	wide := strings.Repeat("word ", 30_000)
	for name, c := range map[string]struct{ content, text, notice string }{
		"Windows-1252": {"M\xfcller;12,50 \x80\n", "Müller;12,50 €\n", "was read as windows-1252"},
		"a bad byte":   {"Müller\xff\n", "Müller\ufffd\n", "not valid UTF-8"},
		"a crash":      {"up\n" + nuls(512) + "up again\n", "up\n [512 NUL bytes] up again\n", ""},
		"a long gap":   {"up\n" + nuls(300_000) + "again\n", "up\n [300,000 NUL bytes] again\n", ""},
		"a rotation":   {nuls(300_000) + "failed\n", " [300,000 NUL bytes] failed\n", ""},
		"a list":       {"A=one\x00B=two\x00", "A=one [NUL] B=two [NUL] ", ""},
		"UTF-16 whose text is within the limit": {
			"\xff\xfe" + strings.Join(strings.Split(wide, ""), "\x00") + "\x00", wide, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			parts, notice := attached(t, c.content)
			want.Equal(t, parts, []message.Part{message.Text(c.text)})
			want.Contains(t, notice, c.notice)
			want.Equal(t, notice == "", c.notice == "")
		})
	}
	refused(t, nuls(300_000), "is binary")
	refused(t, strings.Repeat("\x01\x02\xff", 100_000), "is binary")
	refused(t, "up\n"+nuls(9)+wide+wide, "over the limit of 200000")
}

func TestALogMayBeginWithAHoleOverEveryLimit(t *testing.T) {
	r := readerIn(t, nil)
	log, err := os.Create("log")
	want.NoError(t, err)
	_, err = log.WriteAt([]byte("failed\n"), 60<<20)
	want.NoError(t, err)
	want.NoError(t, log.Close())
	files, err := r.Files(t.Context(), "log")
	want.NoError(t, err)
	want.Contains(t, files[0].Parts[0].Text, "[62,914,560 NUL bytes] failed")
}

func zipped(t *testing.T, name, content string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	file, err := archive.Create(name)
	want.NoError(t, err)
	_, err = file.Write([]byte(content))
	want.NoError(t, err)
	want.NoError(t, archive.Close())
	return data.String()
}

func TestDOCX(t *testing.T) {
	document := func(body string) string { return zipped(t, "word/document.xml", "<document>"+body+"</document>") }
	parts, notice := attached(t, document("<p><t>See </t><drawing><blip/></drawing></p>"))
	want.Equal(t, parts[0].Text, "See [picture, not shown]\n")
	want.Contains(t, notice, "has 1 picture that the model will not see")

	refused(t, document(strings.Repeat("<p><t>many words</t></p>", 30_000)), "over the limit of 200000")
	longCell := "<tbl><tr><tc>" + strings.Repeat("<t>many words</t>", 30_000) + "</tc></tr></tbl>"
	refused(t, document(longCell), "over the limit of 200000")
	refused(t, document(strings.Repeat(" ", 32<<20)), "unpacks to over")
	refused(t, document("<p/>"), "holds no text")
	refused(t, zipped(t, "word/document.xml", "<w:document><w:p>"), "damaged")
	refused(t, zipped(t, "readme", "text"), "is binary")
}

// The drawings of PDF pages.
const (
	words   = "BT /F 12 Tf 10 100 Td (Some words) Tj ET\n"
	number  = "BT /F 12 Tf 10 10 Td (7) Tj ET\n"
	scanned = "q 100 0 0 100 0 0 cm /Scan Do Q\n"
)

func pdfOf(height int, drawings ...string) string {
	var kids, pages string
	for i, drawing := range drawings {
		id := 10 + 2*i
		kids += fmt.Sprintf("%d 0 R ", id)
		pages += fmt.Sprintf("%d 0 obj<</Type/Page/Parent 2 0 R/Contents %d 0 R>>endobj\n", id, id+1) +
			fmt.Sprintf("%d 0 obj<</Length %d>>stream\n%s\nendstream\nendobj\n", id+1, len(drawing), drawing)
	}
	return "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n" +
		fmt.Sprintf("2 0 obj<</Type/Pages/Kids[%s]/Count %d/MediaBox[0 0 200 %d]", kids, len(drawings), height) +
		"/Resources<</XObject<</Scan 3 0 R>>/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n" +
		"3 0 obj<</Subtype/Image/Width 64/Height 64/ColorSpace/DeviceGray/BitsPerComponent 8/Length 4096>>stream\n" +
		strings.Repeat("A", 4096) + "\nendstream\nendobj\n" + pages + "trailer<</Root 1 0 R>>\n"
}

func TestPDF(t *testing.T) {
	need.Program(t, "pdftotext")
	parts, notice := attached(t, pdfOf(200, words))
	want.Equal(t, parts, []message.Part{message.Text("Some words\n")})
	want.Equal(t, notice, "")

	parts, notice = attached(t, pdfOf(200, words, scanned+number, "", words+scanned))
	want.Contains(t, parts[0].Text, "Some words", "Page 2 has no text, and is attached", "Page 4 has a picture")
	want.Lacks(t, parts[0].Text, "Page 3")
	want.Contains(t, notice, "no text on page 2, sent instead as 1 image", "pictures on page 4")
	want.Equal(t, len(parts), 2)
	want.Equal(t, parts[1].Image.Optional, true)

	parts, _ = attached(t, pdfOf(800, scanned))
	size, err := jpeg.DecodeConfig(bytes.NewReader(parts[1].Image.Data))
	want.NoError(t, err)
	want.Equal(t, size.Width, 1000)
	want.Equal(t, parts[1].Image.Optional, false)

	refused(t, pdfOf(200, ""), "holds no text")
	refused(t, "%PDF-1.4\n", "cannot read in")
	t.Setenv("PATH", "")
	refused(t, pdfOf(200, words), "pdftotext is not installed")
}

func TestAPageThatThereIsNoRoomForIsNamed(t *testing.T) {
	r := pdfReader{asImages: make([]int, mostPageImages)}
	for _, page := range want.Each(t, []int{21, 22, 23, 25}) {
		want.Contains(t, r.addImage(t.Context(), page, true), fmt.Sprintf("Page %d has no text, and is left out", page))
	}
	want.Contains(t, r.notice(nil), "pages 21 to 23 and 25, left out")
}
