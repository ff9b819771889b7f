package web

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"nacre/internal/testkit/want"
)

func TestRedirectsAndCookies(t *testing.T) {
	n := serving(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/login":
			http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
			echo(w, r)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/moved":
			_, _ = io.WriteString(w, `<html><meta http-equiv="refresh" content="0; url=`+r.URL.RawQuery+`">Redirecting`)
		default:
			_, _ = io.WriteString(w, r.UserAgent()+" ["+r.Header.Get("Cookie")+"]")
		}
	})
	n.UserAgent = "agent"
	for _, test := range want.Each(t, [][3]string{
		{"/login?to=/page", "http://example.com/page", "agent [seen=1]"},
		{"/page", "http://example.com/page", "agent []"},
		{"/login?to=http://other.test/", "http://other.test/", "agent []"},
		{"/moved?/page", "http://example.com/page", "agent []"},
	}) {
		page, err := n.Fetch(t.Context(), "http://example.com"+test[0])
		want.NoError(t, err)
		want.Equal(t, page, Page{URL: test[1], Text: test[2]})
	}
	_, err := n.Fetch(t.Context(), "http://example.com/loop")
	want.Error(t, err, "too many redirects")
	_, err = n.Fetch(t.Context(), "http://example.com/moved?http://10.0.0.1/")
	want.Error(t, err, "private")
}

func TestFailuresAreNamed(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	n := serving(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/announced":
			w.Header().Set("Content-Length", "999999")
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		case "/bomb": // it never ends
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Content-Encoding", "gzip")
			for packer := gzip.NewWriter(w); packer.Flush() == nil; {
				_, _ = packer.Write(make([]byte, 1<<20))
			}
		case "/cut":
			w.Header().Set("Content-Length", "100")
			_, _ = io.WriteString(w, "half")
		case "/brotli":
			w.Header().Set("Content-Encoding", "br")
		case "/hang":
			cancel(errors.New("out of time"))
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	})
	n.MaxBytes = 2048
	for address, message := range want.Cases(t, map[string]string{
		"http://example.com/announced": "larger than 2 KB (limits.page_bytes)",
		"http://example.com/bomb":      "larger than 2 KB (limits.page_bytes)",
		"http://example.com/cut":       "cut short",
		"http://example.com/brotli":    "compressed with br",
		"http://example.com/missing":   "example.com answered HTTP 404 Not Found",
		"https://example.com/":         "example.com speaks http, not https",
		"http://unknown.test/":         "cannot find the host unknown.test",
	}) {
		_, err := n.Fetch(ctx, address)
		want.Error(t, err, message)
	}
	_, err := n.Fetch(ctx, "http://example.com/hang")
	want.Error(t, err, "out of time")
}

func TestACertificateMustNameTheHost(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(echo))
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	n := newInternet(t, server)
	page, err := n.Fetch(t.Context(), "example.com/x")
	want.NoError(t, err)
	want.Equal(t, page.Text, "example.com /x")
	_, err = n.Fetch(t.Context(), "other.test/x")
	want.Error(t, err, "the TLS certificate of other.test is not trusted")
}

func TestFormats(t *testing.T) {
	const rss = `<?xml version="1.0"?><rss><channel><title>News</title><item><title>One</title><link>/1</link>
		<pubDate>Monday</pubDate><description>&lt;p&gt;First &lt;b&gt;post&lt;/b&gt;</description></item></channel></rss>`
	const atom = `<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry><title>One</title><updated>Monday</updated>
		<content type="xhtml"><div><p>First post</p></div></content></entry></feed>`
	for _, test := range want.Each(t, [][3]string{
		{"text/plain", "  a <b>\r\n\tc\n", "  a <b>\n\tc"},
		{"text/markdown", "# Title", "# Title"},
		{"application/problem+json", `{"a": "<p>"}`, `{"a": "<p>"}`},
		{"application/octet-stream", "#!/bin/sh", "#!/bin/sh"},
		{"", "<!DOCTYPE html><p>a &amp; b", "a & b"},
		{"application/xml", "<config><a>1</a></config>", "<config><a>1</a></config>"},
		{"application/rss+xml", rss, "## One\n\nMonday\n\nFirst post"},
		{"application/atom+xml", atom, "## One\n\nMonday\n\nFirst post"},
	}) {
		page, err := fetchBody(t, test[0], test[1])
		want.NoError(t, err)
		want.Equal(t, page.Text, test[2])
	}
	for _, test := range want.Each(t, [][3]string{
		{"image/png", "x", "image/png, which is not text"},
		{"text/html", "%PDF-1.7", "application/pdf"},
		{"application/octet-stream", "PK\x03\x04\x00\x00\x00", "application/zip"},
		{"text/plain", "\x7fELF\x00\x00\x00", "binary data"},
		{"text/plain", " \n", "no readable text"},
	}) {
		_, err := fetchBody(t, test[0], test[1])
		want.Error(t, err, test[2])
	}
}

func TestCharsets(t *testing.T) {
	padding := "<!--" + strings.Repeat("x", 3000) + "-->"
	for _, test := range []struct{ name, charset, header, head, text string }{
		{"header", "shift_jis", "; charset=Shift_JIS", "", "日本語のページ"},
		{"header before meta", "koi8-r", `; charset="koi8-r"`, "<meta charset=windows-1251>", "Привет"},
		{"late meta", "gb18030", "", padding + `<meta http-equiv=Content-Type content="text/html; charset=gb2312">`, "中文网页"},
		{"late UTF-8", "utf-8", "", padding, "naïve"},
		{"UTF-8 under a stale label", "utf-8", "; charset=iso-8859-1", "", "naïve"},
		{"byte order mark", "utf-16le", "; charset=iso-8859-1", "\ufeff", "naïve"},
		{"undeclared", "windows-1252", "; charset=nonsense", "", "café €"},
	} {
		t.Run(test.name, func(t *testing.T) {
			charset, err := htmlindex.Get(test.charset)
			want.NoError(t, err)
			body, err := charset.NewEncoder().String(test.head + "<p>" + test.text)
			want.NoError(t, err)
			page, err := fetchBody(t, "text/html"+test.header, body)
			want.NoError(t, err)
			want.Equal(t, page.Text, test.text)
		})
	}
}

func TestTrustedKeepsAKeyFromOtherHosts(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the request went elsewhere") }))
	defer elsewhere.Close()
	server := httptest.NewServer(http.HandlerFunc(echo))
	defer server.Close()
	client := Trusted(variables(map[string]string{"HTTP_PROXY": elsewhere.URL}))
	get := func(to string) error {
		response, err := client.Get(server.URL + "/?to=" + to)
		if err == nil {
			_ = response.Body.Close()
		}
		return err
	}
	want.NoError(t, get("/near"))
	want.Error(t, get(elsewhere.URL), "does not follow")
}
