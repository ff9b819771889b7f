//go:build unix

package risk

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nacre/internal/gate/change"
	"nacre/internal/testkit/want"
)

func (s *scene) write(t *testing.T, name, text string) {
	file := filepath.Join(s.Dir, name)
	want.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
	want.NoError(t, os.WriteFile(file, []byte(text), 0o600))
}

// expectWords checks that each command has that level, and a reason that holds words.
func (s *scene) expectWords(t *testing.T, level Level, words string, commands ...string) {
	t.Helper()
	for _, command := range commands {
		got := s.Assess(command)
		if reasons := strings.Join(got.Reasons(), "; "); got.Level != level || !strings.Contains(reasons, words) {
			t.Errorf("%s\n\tis %s: %s\n\twant %s: %s", command, got.Level, reasons, level, words)
		}
	}
}

func TestFilesThatLandOnEachOther(t *testing.T) {
	s := newScene(t)
	for _, name := range []string{"x-1.jpg", "x-2.jpg", "x-1.jpeg", "sub/a.txt"} {
		s.write(t, name, name)
	}
	s.expectWords(t, Risky, "overwrite",
		`for f in *.txt; do mv "$f" sorted; done`,
		`for f in *.txt; do cp "$f" "copy-$(date +%F)"; done`,
		`for f in *.jpg; do mv "$f" "${f%-*}.png"; done`,
		`for f in *.jpeg; do mv "$f" "${f%.jpeg}.jpg"; done`,
		`for f in *.txt; do mv "$f" t; mv t last; done`,
		`find . -name '*.jpg' -exec mv {} sorted \;`,
		`find . -name '*.jpg' -exec cp {} sorted \;`,
		`find . -name a.txt -exec cp {} other \;`,
		`make; find . -name a.txt -exec mv -t other {} +`,
		`find . -name '*.jpg' | xargs -I{} mv {} sorted`,
		`find . -name '*.jpg' -print0 | while read -r -d '' f; do install "$f" sorted; done`,
		`ls | xargs -I{} cp {} sorted`,
		"mv a.txt sub/a.txt other", "mv *.txt sub", "mv a.txt c; mv b.txt c",
		"rename -f 's/-.//' *.jpg", "rename 1 2 *.jpg")
	s.expect(t, Writes,
		`mkdir -p sorted; for f in *.txt; do mv "$f" sorted; done`,
		`for f in *.txt; do mv "$f" other; done`,
		`for f in *.txt; do mv "$f" sorted/; done`,
		`for f in *.txt; do mv -n "$f" sorted; done`,
		`for f in *.txt; do sort "$f" > t && mv t "$f"; done`,
		`for f in *.txt; do sort "$f" > "$f.new"; mv "$f" "$f.old"; mv "$f.new" "$f"; done`,
		`i=0; for f in *.jpg; do i=$((i+1)); mv "$f" "photo$i.png"; done`,
		`find . -name '*.jpg' -exec mv {} other \;`,
		`find . -name b.txt -exec cp {} copy \;`,
		"if true; then cp a.txt c; else cp b.txt c; fi", "cp a.txt c || cp b.txt c",
		"mv a.txt t; mv b.txt a.txt; mv t b.txt", "mv a.txt b.txt", "cp *.txt sub")
}

func TestWhatIsLeftRunning(t *testing.T) {
	s := newScene(t)
	s.Allow = [][]string{{"make"}}
	s.expectWords(t, Unknown, "leaves a process running",
		"(sleep 1; sed -i s/a/b/ a.txt) &", "sleep 9 &", "nohup touch new &", "make &", "touch new & disown",
		"(touch new &); wait", "sh -c 'touch new &'; wait", "touch new & (wait)", "touch new & exit; wait",
		"touch a & touch b & wait $!", "touch new & true || wait", "echo x > >(sleep 1; cat > new)",
		"echo a | while read f; do touch $f & done; wait")
	s.expect(t, Writes, "touch new & wait", `for f in *.txt; do gzip "$f" & done; wait`, "touch a & ls | wc; wait")
	want.Contains(t, s.Assess("touch new &").Effect, "cannot be undone")
}

func TestTheWorseOfTheGNUAndBSDReadings(t *testing.T) {
	for _, goos := range []string{"linux", "darwin"} {
		t.Run(goos, func(t *testing.T) {
			s := newScene(t)
			s.goos = goos
			s.write(t, "hw/etc", "")
			s.expect(t, ReadOnly, "sed -n 1p a.txt", "sed -l -n 1p a.txt", "arch", "uniq -c a.txt")
			s.expect(t, Writes, "sed -i -e s/a/b/ a.txt", "sed -l -i '' s/a/b/ a.txt", "sed -i.bak /x/d a.txt",
				"sed -i -E s/a/b/ a.txt", "uuidgen -o id", "md5 -h sums a.txt", "mdls -plist out a.txt", "cp -r sub/ other")
			s.expect(t, Unknown, "uniq a.txt -c", "arch -x86_64 frobnicate")
			s.expect(t, Risky, "sed -i '' 'w ../away/file' a.txt", "sed -l 'w ../away/file' p a.txt",
				"arch -arm64 rm a.txt", "cp -R trap/ sub", "cp -S a.txt ../away", "touch a.txt -r ../away/file",
				"mktemp -t a ../away/b.XXX", `awk --assign 'BEGIN { system("rm a.txt") }' 1`)
			targets := s.Assess("sed -i -e s/a/b/ a.txt; install -D root a.txt b.txt").Targets
			for _, name := range want.Each(t, []string{"/a.txt", "/a.txt-e", "/b.txt"}) {
				want.Equal(t, slices.Contains(targets, change.Target{Path: s.Dir + name}), true)
			}
		})
	}

	// What is only an error to the other side changes neither the level nor the words.
	s := newScene(t)
	s.goos = "linux"
	s.expectWords(t, Writes, "writes a.txt", "sed -i s/a/b/ a.txt", "sed -i -e s/a/b/ -e /x/d a.txt",
		"sed -i 1d a.txt example.txt", "sed -i 1d hw/etc a.txt", "sed -i s/a/b/ a.txt b.txt")
	want.Equal(t, s.Assess("sed -i -e s/a/b/ a.txt").Effect, "changes 1 file, 8 bytes")
	s.expectWords(t, Risky, "that is how BSD cp reads it", "cp -R trap/ sub")
	s.goos = "darwin"
	s.expect(t, Writes, "sed -i '' /x/d a.txt", "sed -i .bak s/a/b/ a.txt")
}

func TestToolchainsThatTheProjectChooses(t *testing.T) {
	s := newScene(t)
	s.write(t, "../go/bin/go", "")
	s.write(t, "../go/VERSION", "go1.24.2\ntime 2025-03-26T19:09:39Z\n")
	s.environ = append([]string{"PATH=" + s.root + "/home/go/bin:/usr/bin:/bin"}, s.environ...)
	queries := []string{"cargo --version", "rustc --version", "yarn -v", "pnpm --version", "npm ls"}
	s.write(t, "go.mod", "module m\n\ngo 1.24.1\n")
	s.write(t, "package.json", "{}")
	s.expect(t, ReadOnly, append(queries, "go version", "go env GOPATH")...)
	s.expectWords(t, ReadOnly, "may ask its registry", "npm ls --depth=0", "pip list")
	s.expectWords(t, Unknown, "go.mod asks for", "echo 'go 1.99' > go.mod; go version")

	s.write(t, "rust-toolchain.toml", "")
	s.write(t, "package.json", `{"packageManager": "pnpm@9.0.0"}`)
	s.write(t, ".npmrc", "registry=https://registry.example\n")
	s.expect(t, Unknown, append(queries, "terraform --version")...)
	for _, module := range []string{"go 1.25\n", "go 1.21\ntoolchain go1.24.3 // newer\n"} {
		s.write(t, "go.mod", module)
		s.expectWords(t, Unknown, "download and run", "go version", "cd sub && go env GOPATH", "go --help")
	}
	s.environ = append(s.environ, "GOTOOLCHAIN=local")
	s.expect(t, ReadOnly, "go version")
}

func TestARepositoryThatNamesAProgram(t *testing.T) {
	for name, text := range want.Cases(t, map[string]string{
		"config":                  "[core]\n\tfsmonitor = ./x\n",
		"config.worktree":         "[diff \"a\"]\n\ttextconv = ./x\n",
		"hooks/post-index-change": "",
	}) {
		s := newScene(t)
		for _, file := range []string{"HEAD", "objects/a", "refs/a", "config"} {
			s.write(t, "sub/.git/"+file, "")
		}
		s.expect(t, ReadOnly, "git -C sub status")
		s.write(t, "sub/.git/"+name, text)
		s.expectWords(t, Unknown, "settings may", "git -C sub status", "cd sub/deep && git diff", `git -C "$ELSEWHERE" log`)
		s.Allow = [][]string{{"git", "status"}}
		s.expect(t, Writes, "cd sub; git status")
	}
}

func TestReadersThatDoMore(t *testing.T) {
	s := newScene(t)
	s.environ = append(s.environ, "DATABASE_URL=postgres://app:s3cr3t-pass9@db/app")
	s.expect(t, Unknown, "podman info --runtime ./x", "podman ps --conmon=./x", "podman image ls --cpu-profile out",
		"nerdctl ps --cni-path .", "xmllint http://example.com/a.xml")
	s.expectWords(t, Risky, "may hold credentials", "printenv", "env | sort", "env | grep -v HOME", "env | grep GITHUB", "set", "export -p", "declare -x",
		"printenv GITHUB_TOKEN", "printenv DATABASE_URL", "declare -p API_KEY", "ps auxeww", "ps -E", "jq -n env",
		"awk 'BEGIN { for (k in ENVIRON) print ENVIRON[k] }'", "docker inspect web", "docker compose config",
		"podman container inspect -f '{{json .Config}}' web")
	s.expect(t, ReadOnly, "podman ps -a --format '{{.Names}}'", "podman logs --tail 5 web", "printenv HOME PATH EDITOR",
		"env -i", "printenv | grep ^PATH=", "declare -f", "ps -ef", "ps aux", "ps -u eve", "ps axo user", "jq .env a.txt",
		"docker inspect -f '{{.State.Status}}' web", "docker compose config --services")
}

func TestAVouchedPrefixDoesNotVouchForAnotherProgram(t *testing.T) {
	s := newScene(t)
	want.NoError(t, os.WriteFile(s.Dir+"/x", nil, 0o700))
	for _, prefix := range []string{"go test", "make", "npm test", "cargo", "python3 -m pytest", "git", "rg", "sed", "lint", "mvn"} {
		s.Allow = append(s.Allow, strings.Fields(prefix))
	}
	s.expectWords(t, Unknown, "can make it run another program",
		"go test -exec ./x", "go test -toolexec=wrap ./...", "go test -ldflags=-extld=wrap", "make CC=wrap",
		"make SHELL:=wrap all", "make -kf other.mk", "make --eval 'all: ; wrap'", "npm test --script-shell wrap",
		"npm test -- --require hook.js", "cargo test --config 'target.x.runner=\"wrap\"'", "cargo +nightly test",
		"python3 -m pytest -p hook", "git -c core.pager=wrap log", "git rebase -x wrap main", "rg --pre wrap a",
		"sed 'e wrap' a.txt", "lint --with ./x", "mvn exec:exec")
	s.expect(t, Unknown, "CC=wrap make", "export GOFLAGS=-exec=wrap; go test", "env NODE_OPTIONS=--import=./x npm test")
	s.expect(t, Writes, "go test -race -count=1 -run X ./...", "make -j4 V=1 all", "npm test -- --watch=false",
		"cargo test --release", "python3 -m pytest -x -q -k slow sub", "git commit -m done", "lint --fix sub")
	s.Allow = append(s.Allow, strings.Fields("go test -exec ./x"))
	s.expect(t, Writes, "go test -exec ./x ./...")
}

func TestWhatRunsElsewhere(t *testing.T) {
	s := newScene(t)
	for command, effect := range map[string]string{
		"ssh box rm -rf /srv/data":                            "deletes /srv/data on box",
		"ssh -p 22 me@box -t 'cd /srv && rm -r a ~/b'":        "deletes /srv/a and ~/b on me@box",
		"ssh box 'echo x > a.txt'":                            "writes a.txt on box",
		"ssh box <<'E'\nrm *.txt\nE":                          "deletes *.txt on box",
		`ssh box 'find /var/log -name "*.gz" -delete'`:        "deletes /var/log/<path>.gz on box",
		"ssh box sudo reboot":                                 "runs sudo reboot on box",
		"sshpass -e ssh box uptime":                           "runs uptime on box",
		"docker exec -it -u root web rm -rf /data":            "deletes /data in the container web",
		"docker exec web tar -C /tmp -x":                      "runs tar -C /tmp -x in the container web",
		"docker compose exec -w /app db sh -c 'rm -r cache'":  "deletes /app/cache in the container db",
		"podman run --rm -e A=1 alpine touch /a":              "writes /a in a new container of alpine",
		"kubectl -n prod exec web-0 -c app -- rm -r /var/lib": "deletes /var/lib in the pod web-0",
		"kubectl delete pod web-0":                            "changes things on another system",
		"aws s3 rm s3://bucket/a":                             "changes things on another system",
		"rsync -a --delete sub/ box:/srv/www":                 "writes to /srv/www on box, and deletes what else is there",
		"scp -P 22 a.txt box:":                                "writes to ~ on box",
		"rclone purge drive:old":                              "deletes old on drive",
		"psql -h db -c 'drop table a'":                        "acts on a database server",
		"curl -X DELETE https://example.com/a":                "",
	} {
		got := s.Assess(command)
		if got.Level != Risky || got.Effect != effect || !got.Lasting || len(got.Watch)+len(got.Targets) > 0 {
			t.Errorf("%s\n\tis %s, with the effect %q, and undo would cover %v %v", command, got.Level, got.Effect, got.Watch, got.Targets)
		}
	}
	want.Equal(t, s.Assess("ssh box rm /a > log").Effect, "deletes /a on box, which cannot be undone; creates 1 file")
	want.Equal(t, s.Assess("rsync -a --delete box:/srv/ other").Watch, []string{s.Dir, s.Dir + "/other"})
	s.expectWords(t, Risky, "deletes a.txt", "ssh -o 'ProxyCommand rm a.txt' box")
}
