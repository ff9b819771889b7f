//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestABundlersLookUpwardsIsNoRefusal(t *testing.T) {
	need.Namespaces(t)
	t.Parallel()
	s := newScene(t, best(), `mkdir ~/notes; cp "$(type -P find)" esbuild`)
	want.Lacks(t, s.works("! ./esbuild ~ -maxdepth 1"), "notes")
	s.refuses("./esbuild ~/notes", "read ~/notes")
	s.refuses("find ~", "read ~")
}

func TestEditorsAndLintersGetTheirSettingsButNoHistory(t *testing.T) {
	need.Namespaces(t)
	t.Parallel()
	s := newScene(t, best(), "echo set | tee ~/.vimrc ~/.prettierrc; echo private | tee ~/.viminfo ~/.lesshst")
	want.Equal(t, s.works(`cat ~/.vimrc ~/.prettierrc
		for f in .viminfo .viminfo.tmp .lesshst .lesshsQ; do cat ~/$f || tee ~/$f || true; done 2> /dev/null`), "set\nset\n")
	want.Equal(t, s.free("cat ~/.viminf* ~/.lesshs*"), "private\nprivate\n")
}

func TestCargoReadsWhatReplacesItsRegistry(t *testing.T) {
	inEachWay(t, func(t *testing.T, ability Ability) {
		s := newScene(t, ability, `mkdir ~/.cargo ~/crates $OUT/local; echo 1 | tee ~/crates/a $OUT/local/b
			printf '[source.a]\ndirectory = "crates"\n[source.b]\nlocal-registry = "%s"\n' $OUT/local > ~/.cargo/config.toml`)
		want.Equal(t, s.works("cat ~/crates/a $OUT/local/b"), "1\n1\n")
	})
}

func TestListingTheMachinesConnectionsIsReported(t *testing.T) {
	need.Namespaces(t)
	t.Parallel()
	s := newScene(t, best(), "")
	s.refuses("try list-connections", "to list its connections")
}

func TestGoNotesItsVersionQuietlyAndADownloadWantsTheNetwork(t *testing.T) {
	need.Namespaces(t)
	need.Program(t, "git")
	t.Parallel()
	programs := filepath.Dir(need.Program(t, "go"))
	s := newScene(t, best(), `git init -q; printf 'module example.com/m\ngo 1.24\n' > go.mod
		echo 'package main; func main() {}' > m.go; git add .; git commit -qm one`)
	proxy := httptest.NewServer(http.NotFoundHandler())
	defer proxy.Close()
	s.rules.Environ = append(s.rules.Environ, "PATH="+programs+":/usr/bin:/bin", "GOPROXY="+proxy.URL)
	got := s.confined("go list -f '{{.Stale}}'; go list -f '{{.Stale}}'; exit 1")
	want.Equal(t, got.output+got.refusals, "true\ntrue\n")

	got = s.confined("go get example.com/absent@v1.0.0")
	want.Equal(t, strings.TrimSpace(got.refusals), "wanted the network ("+proxy.Listener.Addr().String()+")")
	s.refuses("mkdir ~/go", "write ~/go")
	want.Equal(t, s.free("ls ~"), "own\np\n")
}
