//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// TestInstalledPackages needs the release command to have been run, as CI does.
func TestInstalledPackages(t *testing.T) {
	packages := os.Getenv("NACRE_PACKAGES")
	if packages == "" {
		t.Skip("NACRE_PACKAGES names no folder of packages")
	}
	root := t.TempDir()
	install := exec.Command("sh", "-exc", `sha256sum --check --quiet SHA256SUMS
		mkdir -p "$1/var/lib/dpkg" "$1/archive" "$1/etc/apparmor.d/abi"
		touch "$1/etc/apparmor.d/abi/3.0"
		"$3" --root="$1" --log=/dev/null --force-not-root --force-bad-path --force-script-chrootless --install ./*_"$2".deb
		tar -xf ./*_linux_"$2".tar.gz -C "$1/archive" --strip-components=1`, "sh", root, runtime.GOARCH, need.Program(t, "dpkg"))
	install.Dir = packages
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	turnedOff, err := os.ReadFile(root + "/etc/apparmor.d/disable/nacre") // as it must be for AppArmor 3
	want.NoError(t, err)
	want.Contains(t, string(turnedOff), "profile nacre /usr/bin/nacre", "userns,")
	for _, binary := range want.Each(t, []string{"usr/bin/nacre", "archive/nacre"}) {
		m := machineFor(t, filepath.Join(root, binary), says("Hello."), runs("awk 'BEGIN { system(\"touch made\") }'"), says("Made."))
		want.Equal(t, m.run("ask", "hi").stdout, "Hello.\n")
		want.Equal(t, m.report("it").Steps[0].Confined, true)
		want.Equal(t, m.read("made"), "")
		want.Equal(t, m.run("undo", "--yes").status, 0)
		want.Equal(t, m.read("made"), "<none>")

		version := strings.TrimPrefix(strings.TrimSpace(m.run("--version").stdout), "nacre version v")
		want.Contains(t, m.read(filepath.Join(packages, "SHA256SUMS")), strings.Replace(version, "nacre version (devel)", "0.0.0", 1)+"_linux_")
		want.Contains(t, m.read(filepath.Join(root, "archive/nacre.1")), "nacre undo", `\-\-dry\-run`)
		want.Contains(t, m.read(filepath.Join(root, "usr/share/doc/nacre/THIRD-PARTY-NOTICES")), "The Go Authors", "mvdan.cc/sh")
		want.Contains(t, m.read(filepath.Join(root, "usr/share/doc/nacre/copyright")), "MIT License")
		completes := m.command(need.Program(t, "fish"), "-c", "source $argv; complete -C 'nacre prev'", filepath.Join(root, "usr/share/fish/vendor_completions.d/nacre.fish"))
		want.Contains(t, finish(completes).stdout, "preview")
	}
}
