//go:build linux

package e2e

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/binary"
	"hash/crc32"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

// capped returns a machine whose nacre has 512 MB. The cap is on data: Go reserves more address
// space than that before it starts, so ulimit -v would stop any Go program.
func capped(t *testing.T, replies ...fakellm.Reply) *machine {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector needs more memory than the cap")
	}
	m := newMachine(t, replies...)
	wrapper := filepath.Join(m.scratch.folder(), "capped")
	// With cgo, the stack of each thread counts in full.
	m.write(wrapper, "#!/bin/sh\nulimit -d 524288 && GOMAXPROCS=2 exec nacre \"$@\"\n")
	want.NoError(t, os.Chmod(wrapper, 0o700))
	m.nacre = wrapper
	return m
}

type repeater struct{ block, unread string }

func endless(text string) io.Reader { return &repeater{block: strings.Repeat(text, 1000)} }

func (r *repeater) Read(p []byte) (int, error) {
	r.unread = cmp.Or(r.unread, r.block)
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	m := capped(t, says("ok"))
	for _, args := range want.Each(t, [][]string{{"do"}, {"fix", "--command", "ls"}, {"check", "-"}}) {
		m.pipe(endless("y"), args...).fails(t, 2, "limit of 16 MB")
	}
	m.configure("[limits]\npiped_bytes = 33554432")
	for _, args := range want.Each(t, [][]string{{"ask", "hi"}, {"do", "list"}}) {
		m.pipe(endless("y\n"), args...).fails(t, 2, "limit of 32 MB", "limits.piped_bytes")
	}
	want.Equal(t, m.requests(), 0)
}

func TestBombsAreNotAttached(t *testing.T) {
	m := capped(t, says("ok"))
	docx := func(start, rest string, size int64) string {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		file, _ := archive.Create("word/document.xml")
		_, err := io.CopyN(file, io.MultiReader(strings.NewReader(start), endless(rest)), size)
		want.NoError(t, err)
		want.NoError(t, archive.Close())
		return data.String()
	}
	png := func(width, height uint32, depth byte) string {
		header := append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("IHDR"), width), height), depth, 6, 0, 0, 0)
		return "\x89PNG\r\n\x1a\n\x00\x00\x00\x0d" + string(binary.BigEndian.AppendUint32(header, crc32.ChecksumIEEE(header))) + "\x00\x00\x00\x00IDAT"
	}
	for limit, content := range want.Cases(t, map[string]string{
		"limit of 32 MB":                 docx("", " ", 40<<20),
		"limit of 1000 levels":           docx("<tabs>", "<a>", 30<<20),
		"limit of 4 MB":                  docx("<a", ` b=""`, 30<<20),
		"limit of 1,500,000 elements":    docx("<a>", "<b/>", 30<<20),
		"limit of 64 megapixels":         png(60_000, 60_000, 8),
		"limit of 32 megapixels":         png(8100, 8100, 16),
		"limit of 500,000 pixels a side": png(60_000_000, 1, 8),
	}) {
		m.write("bomb", content)
		m.run("ask", "-f", "bomb", "hi").fails(t, 2, limit)
	}
	want.Equal(t, m.requests(), 0)
}

func TestHostilePages(t *testing.T) {
	m := capped(t)
	m.configure("[web]\nallow_hosts = ['127.0.0.1']")
	fetch := func(encoding, page string) result {
		m.server.Route("/page", fakellm.Reply{Raw: page, Header: map[string]string{"Content-Type": "text/html", "Content-Encoding": encoding}})
		return m.run("tool", "fetch_url", `{"url":"`+m.server.URL+`/page"}`)
	}
	var megabyte bytes.Buffer
	packer := gzip.NewWriter(&megabyte)
	_, _ = io.CopyN(packer, endless("a"), 1<<20)
	want.NoError(t, packer.Close())
	fetch("gzip", strings.Repeat(megabyte.String(), 1024)).fails(t, 1, "5 MB", "limits.page_bytes")
	want.Contains(t, fetch("identity", strings.Repeat("<div>", 1_000_000)+"END").stdout, "END")
}

func TestHostileStreamsAreRefused(t *testing.T) {
	m := capped(t)
	for _, c := range want.Each(t, []struct{ start, repeated, limit string }{
		{"data: ", "a", "event over the limit of 32 MB"},
		{"", "data: " + strings.Repeat("a", 100) + "\n", "event over the limit of 32 MB"},
		{`data: {"x":"` + strings.Repeat("a", 33<<20) + "\"}\n\n", "\n", "event over the limit of 32 MB"},
		{`data: {"choices":[{"delta":{"content":` + strings.Repeat(`[{"thinking":`, 100_000) + "\n\n", "\n", "limit of 100 levels"},
		{`data: {"choices":[` + strings.Repeat("{},", 5_000_000) + "{}]}\n\n", "\n", "limit of 250000 JSON tokens"},
		{"", `data: {"choices":[{"delta":{"content":"` + strings.Repeat("a ", 4000) + "\"}}]}\n\n", "answer is over the limit of 16 MB"},
		{"", `data: {"choices":[{"delta":{"tool_calls":[{"function":{"arguments":"` + strings.Repeat("a", 8000) + "\"}}]}}]}\n\n", "answer is over the limit of 16 MB"},
	}) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.Copy(w, io.MultiReader(strings.NewReader(c.start), endless(c.repeated)))
		}))
		m.write(m.configPath(), "provider = 'work'\n[providers.work]\nmodel = 'fake'\nbase_url = '"+server.URL+"'")
		m.run("ask", "hi").fails(t, 1, c.limit)
		server.Close()
	}
}

func TestDeepNesting(t *testing.T) {
	m := capped(t, fakellm.Command(strings.Repeat("(", 100_000)))
	m.run("do", "--print", "list").fails(t, 1, "limit on nesting")
	for _, opening := range want.Each(t, []string{"(", "$(", "$(("}) {
		want.Contains(t, m.pipe(strings.NewReader(strings.Repeat(opening, 250_000/len(opening))), "check", "-").stdout[250_000-3:], "limit on nesting")
	}
	m.run("tool", "calculator", `{"expression":"`+strings.Repeat("(", 2000)+`1"}`).fails(t, 1, "limit is 200 levels")
	m.run("tool", "calculator", strings.Repeat("[", 100_000)).fails(t, 1, "not a valid JSON object")
	for _, setting := range want.Each(t, []string{"a = " + strings.Repeat("[", 200_000), "a = " + strings.Repeat("{a=", 50_000), strings.Repeat("a.", 50_000) + "a = 1"}) {
		m.configure(setting)
		m.run("ask", "hi").fails(t, 2, "limit of 32 levels")
	}
}

func TestADeeplyNestedAnswerIsDrawn(t *testing.T) {
	var answer strings.Builder
	for _, opening := range []string{"> ", "- ", "[", "**a _", `$\frac{`, "![a]("} {
		answer.WriteString(strings.Repeat(opening, 10_000) + "\n\n")
	}
	want.Contains(t, capped(t, says(answer.String()+"END")).start("ask", "hi").exits(0), "END")
}

func TestHugeSettingsAreRefused(t *testing.T) {
	m := capped(t, says("ok"))
	want.NoError(t, os.Mkdir(filepath.Join(m.home, "roles"), 0o700))
	m.run("ask", "--env-file", "/dev/zero", "hi").fails(t, 2, "limit of 256 KB")
	for _, name := range want.Each(t, []string{"roles/mine.md", "config.toml", ".env"}) {
		path := filepath.Join(m.home, name)
		m.write(path, "")
		want.NoError(t, os.Truncate(path, 1<<30))
		m.run("ask", "-r", "mine", "hi").fails(t, 2, name, "limit of 256 KB")
	}
}
