package service

import (
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"nacre/internal/testkit/want"
)

func TestSend(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("left the host") }))
	defer other.Close()
	mux := http.NewServeMux()
	mux.HandleFunc("/here", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("here")) })
	mux.Handle("/moved", http.RedirectHandler("/here", http.StatusFound))
	mux.Handle("/away", http.RedirectHandler(other.URL, http.StatusFound))
	mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	mux.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9") })
	mux.HandleFunc("/large", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		_, _ = packed.Write(make([]byte, maxBodyMB<<20+1))
		_ = packed.Close()
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	get := func(path string) (Reply, error) {
		address, err := Address(server.URL, path)
		want.NoError(t, err)
		return Send(t.Context(), server.Client(), Request{URL: WithQuery(address, url.Values{"q": {"private"}})})
	}

	reply, err := get("/moved")
	want.NoError(t, err)
	want.Equal(t, string(reply.Body), "here")
	reply, err = get("/away")
	want.NoError(t, err)
	want.Error(t, reply.Err(), "was not followed")
	for path, cause := range want.Cases(t, map[string]string{"/loop": "too many redirects", "/cut": "cut short", "/large": "larger than 5 MB"}) {
		_, err := get(path)
		want.Error(t, err, cause)
		want.Lacks(t, err.Error(), "private")
	}
}

func TestTextStaysOneSegment(t *testing.T) {
	base, err := Address("https://example.test/a%2Fb/?key=1", "/")
	want.NoError(t, err)
	for text, escaped := range want.Cases(t, map[string]string{
		"São Paulo": "S%C3%A3o%20Paulo", "../x?y#z": "..%2Fx%3Fy%23z", "100%": "100%25", "..": "%2E%2E", ".": "%2E",
	}) {
		want.Equal(t, WithSegment(base, text).String(), "https://example.test/a%2Fb/"+escaped+"?key=1")
	}
}

func TestAddressMustBeWeb(t *testing.T) {
	for _, configured := range want.Each(t, []string{"", "example.test", "file:///etc/hosts", "http://%"}) {
		_, err := Address(configured, "/")
		want.Error(t, err, "not an http or https URL")
	}
}
