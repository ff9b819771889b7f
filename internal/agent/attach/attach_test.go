package attach

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"nacre/internal/config"
	"nacre/internal/secret"
	"nacre/internal/term"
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
			got += strings.Split(file.Parts[0].Text, "\n")[1]
		}
		if got != contents {
			t.Errorf("%s gave %q, want %q", typed, got, contents)
		}
	}
	for typed, cause := range want.Cases(t, map[string]string{"a.go absent": "attach absent", "my absent.txt": "attach my absent.txt", "a.go $(touch ran)": "no such file", "<(ls)": "no such file"}) {
		_, err := r.Files(t.Context(), typed)
		want.Error(t, err, cause)
	}
	want.Equal(t, Reader{}.exists("ran"), false)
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
