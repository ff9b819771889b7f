// Release builds the archives, the Debian packages and their checksums. Run it from the checkout:
//
//	go run ./release [-to FOLDER] [OS/ARCH...]
package main

import (
	"cmp"
	"crypto/sha256"
	"debug/buildinfo"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var targets = []string{
	"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64", "android/arm64",
}

// file is one entry of a package, or a package.
type file struct {
	name    string
	content []byte
	program bool
}

// build is nacre compiled for one target.
type build struct {
	system, architecture string
	version              string
	time                 time.Time // of the commit, so that packages can be made again byte for byte
	binary, notices      []byte
}

func main() {
	folder := flag.String("to", "dist", "the `folder` for the packages")
	flag.Parse()
	if flag.NArg() > 0 {
		targets = flag.Args()
	}
	log.SetFlags(0)
	if err := release(*folder); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(folder string) error {
	manual, err := manualFiles()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		b, err := compile(target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		generated := []file{{name: manPageName, content: manPage(b)}, {name: noticesName, content: b.notices}}
		packages, err := b.packages(slices.Concat(manual, generated))
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		for _, p := range packages {
			if err := os.WriteFile(filepath.Join(folder, p.name), p.content, 0o644); err != nil {
				return err
			}
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(p.content), p.name)
			log.Print(filepath.Join(folder, p.name))
		}
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums, 0o644)
}

func compile(target string) (b build, err error) {
	scratch, err := os.MkdirTemp("", "nacre-release")
	if err != nil {
		return b, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	b.system, b.architecture, _ = strings.Cut(target, "/")
	path := filepath.Join(scratch, "nacre")
	inGit := exec.Command("git", "rev-parse", "HEAD").Run() == nil // which is where the version comes from
	compiler := exec.Command("go", "build", fmt.Sprint("-buildvcs=", inGit),
		"-trimpath", "-ldflags=-s -w", "-o", path, ".")
	compiler.Env = append(compiler.Environ(), "CGO_ENABLED=0", "GOOS="+b.system, "GOARCH="+b.architecture)
	compiler.Stderr = os.Stderr
	if err := compiler.Run(); err != nil {
		return b, err
	}
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return b, err
	}
	b.version = cmp.Or(strings.TrimPrefix(strings.Replace(info.Main.Version, "(devel)", "", 1), "v"), "0.0.0")
	b.time = time.Now()
	for _, setting := range info.Settings {
		if committed, err := time.Parse(time.RFC3339, setting.Value); setting.Key == "vcs.time" && err == nil {
			b.time = committed
		}
	}
	if b.notices, err = notices(info); err != nil {
		return b, err
	}
	b.binary, err = os.ReadFile(path)
	return b, err
}
