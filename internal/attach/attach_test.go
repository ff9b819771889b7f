package attach

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"nacre/internal/config"
	"nacre/internal/secret"
	"nacre/internal/term"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// readerIn returns a Reader whose home and working directory hold files.
func readerIn(t *testing.T, files map[string]string) Reader {
	home := t.TempDir()
	t.Chdir(home)
	for name, content := range files {
		want.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		want.NoError(t, os.WriteFile(name, []byte(content), 0o600))
	}
	return Reader{Limits: config.Defaults().Limits, Home: home, Notify: func(string) {}, Terminal: func() *term.Terminal { return nil }}
}

func TestPathsAsPeopleTypeAndDragThem(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the paths are written for Unix")
	}
	r := readerIn(t, map[string]string{
		"a.go": "a", "b.go": "b", ".hidden.go": "h", "my docs/it's (1).txt": "c", "my docs/deep/d.go": "d", "[id] $x.ts": "e", "dir.go/f": "f", ".git/f": "g",
	})
	for typed, contents := range map[string]string{
		"my docs/it's (1).txt": "c", `my\ docs/it\'s\ \(1\).txt `: "c", `"my docs/it's (1).txt"`: "c", `'my docs/it'\''s (1).txt'`: "c",
		"~/a.go": "a", `'~/my docs/deep/d.go'`: "d", "file://" + r.Home + "/my%20docs/deep/d.go": "d", "[id] $x.ts": "e",
		"*.go": "ab", "*/f": "f", ".*/f": "g", "~/*.go": "ab", "my docs/*.txt": "c", "**/*.go": "abd", "{b,a}.go": "ba", `a.go "my docs/deep/d.go" a.go`: "ad",
	} {
		files, err := r.Files(t.Context(), typed)
		want.NoError(t, err)
		got := ""
		for _, file := range files {
			got += strings.Split(file.Text, "\n")[1]
		}
		if got != contents {
			t.Errorf("%s gave %q, want %q", typed, got, contents)
		}
	}
	for typed, cause := range map[string]string{"a.go absent": "attach absent", "my absent.txt": "attach my absent.txt", "a.go $(touch ran)": "no such file", "my docs": "is a folder", "<(ls)": "no such file"} {
		_, err := r.Files(t.Context(), typed)
		want.Error(t, err, cause)
	}
	want.Equal(t, exists("ran"), false)
}

func TestWhatIsSensitive(t *testing.T) {
	for _, path := range strings.Fields("/p/.env /p/.ENV.local /p/prod.env /p/.env-prod /p/.env~ /p/a.env.bak /h/.ssh/work /h/id_ed25519 /p/tls.key /h/.aws/sso/cache/x.json " +
		"/h/.config/gcloud/adc.json /h/.kube/config /h/.docker/config.json /p/service-account-1.json /h/.netrc /etc/shadow /proc/self/environ") {
		if !secret.SensitivePath(path) {
			t.Errorf("%s is sensitive", path)
		}
	}
	for _, path := range strings.Fields("/p/.env.example /h/.ssh/id_rsa.pub /p/environment.go /p/keyboard.go /p/config.json /p/credentials/README.md /p/shadow.css") {
		if secret.SensitivePath(path) {
			t.Errorf("%s is not sensitive", path)
		}
	}
	_, err := readerIn(t, map[string]string{"copy": "key: |\n  -----BEGIN OPENSSH PRIVATE KEY-----\n  abc"}).Files(t.Context(), "copy")
	want.Error(t, err, "holds a private key")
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
	cell := func(text string) string { return "<w:tc><w:p><w:r><w:t>" + text + "</w:t></w:r></w:p></w:tc>" }
	document := func(body string) string {
		return zipped(t, "word/document.xml", `<?xml version="1.0" encoding="UTF-8"?><w:document xmlns:w="w"><w:body>`+body+"</w:body></w:document>")
	}
	r := readerIn(t, map[string]string{
		"report": document(`<w:p><w:pPr><w:pStyle w:val="Heading2"/><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Ti</w:t></w:r><w:r><w:t>tle</w:t></w:r></w:p>` +
			`<w:p><w:r><w:t>a &amp; b</w:t><w:tab/><w:t>c</w:t><w:delText>gone</w:delText></w:r></w:p>` +
			"<w:tbl><w:tr>" + cell("k") + cell("v") + "</w:tr><w:tr>" + cell("") + cell("2") + "</w:tr></w:tbl>"),
		"wordy": document(strings.Repeat("<w:p><w:t>many words</w:t></w:p>", 30_000)),
		"bomb":  document(strings.Repeat(" ", mostXML)),
		"torn":  zipped(t, "word/document.xml", "<w:document><w:p>"),
		"other": zipped(t, "readme", "text"),
	})
	files, err := r.Files(t.Context(), "report")
	want.NoError(t, err)
	want.Contains(t, files[0].Text, "\n## Title\na & b\tc\n| k | v |\n|  | 2 |\n")
	for name, cause := range map[string]string{"wordy": "over the limit of 200000", "bomb": "unpacks to over", "torn": "damaged", "other": "is binary"} {
		_, err := r.Files(t.Context(), name)
		want.Error(t, err, cause)
	}
}

func TestPDF(t *testing.T) {
	need.Program(t, "pdftotext")
	page := func(drawing string) string {
		return "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
			"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n" +
			"4 0 obj<</Length 0>>stream\n" + drawing + "\nendstream\nendobj\ntrailer<</Root 1 0 R>>\n"
	}
	r := readerIn(t, map[string]string{"-words": page("BT /F 12 Tf 10 100 Td (Some words) Tj ET"), "scan": page(""), "torn": "%PDF-1.4\n"})
	files, err := r.Files(t.Context(), "-words")
	want.NoError(t, err)
	want.Contains(t, files[0].Text, "Some words")
	for name, cause := range map[string]string{"scan": "holds no text", "torn": "cannot read torn"} {
		_, err := r.Files(t.Context(), name)
		want.Error(t, err, cause)
	}
	t.Setenv("PATH", "")
	_, err = r.Files(t.Context(), "-words")
	want.Error(t, err, "pdftotext is not installed")
}
