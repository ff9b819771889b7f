//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"nacre/internal/base/lazy"
)

// source is one of the user's own caches.
type source struct {
	folder string
	// dataOf, if it is set, returns the files that an entry of an index stands for. The tool looks for those
	// with a stat, which the supervisor does not see.
	dataOf func(name, entry string) []string
}

func (c *caches) sources() map[string]source {
	t := c.tools
	return map[string]source{
		"go-build/":       {t.at("GOCACHE", t.cacheHome(), "go-build"), goOutputs},
		"npm/_cacache/":   {t.at("npm_config_cache", t.home, ".npm") + "/_cacache", npmContents},
		"pip/":            {folder: t.at("PIP_CACHE_DIR", t.cacheHome(), "pip")},
		"cargo/registry/": {folder: t.cargoHome() + "/registry"},
	}
}

// goOutputs reads an entry such as "v1 ACTION OUTPUT SIZE TIME".
func goOutputs(name, entry string) []string {
	fields := strings.Fields(entry)
	if !strings.HasSuffix(name, "-a") || len(fields) < 3 || len(fields[2]) < 2 {
		return nil
	}
	return []string{fields[2][:2] + "/" + fields[2] + "-d"}
}

var npmIntegrity = lazy.Regexp(`"integrity":"(sha\d+)-([^" ]{8,})`)

func npmContents(name, entry string) (names []string) {
	if !strings.HasPrefix(name, "index-") {
		return nil
	}
	for _, match := range npmIntegrity().FindAllStringSubmatch(entry, -1) {
		if sum, err := base64.StdEncoding.DecodeString(match[2]); err == nil {
			names = append(names, fmt.Sprintf("content-v2/%s/%x/%x/%x", match[1], sum[:1], sum[1:2], sum[2:]))
		}
	}
	return names
}

// warm copies a file that the caches lack from the user's own, if that has it. name is clean, and is the
// path from the caches' folder. slow is called before any copying.
func (c *caches) warm(name string, slow func()) {
	for prefix, from := range c.sources() {
		inside, found := strings.CutPrefix(name, prefix)
		// That Cargo has unpacked a crate there does not mean that it has here.
		if !found || strings.HasPrefix(inside, "src/") || unix.Access(from.folder+"/"+inside, unix.R_OK) != nil {
			continue
		}
		slow()
		_ = c.copyEntry(from, prefix, inside) // the tool makes for itself what it does not find
	}
}

// copyEntry follows no link out of either cache. The command may have put some in its own.
func (c *caches) copyEntry(from source, prefix, name string) error {
	theirs, err := os.OpenRoot(from.folder)
	if err != nil {
		return err
	}
	defer func() { _ = theirs.Close() }()
	ours, err := os.OpenRoot(c.folder)
	if err != nil {
		return err
	}
	defer func() { _ = ours.Close() }()
	if from.dataOf != nil && !strings.HasSuffix(name, "-d") && !strings.HasPrefix(name, "content-") {
		entry, _ := theirs.ReadFile(name) // then copying it fails too
		for _, data := range from.dataOf(name, string(entry)) {
			_ = copyBetween(theirs, data, ours, prefix+data)
		}
	}
	return copyBetween(theirs, name, ours, prefix+name)
}

func copyBetween(from *os.Root, name string, to *os.Root, newName string) error {
	if _, err := to.Lstat(newName); err == nil {
		return nil
	}
	original, err := from.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = original.Close() }()
	if err := to.MkdirAll(filepath.Dir(newName), privateFolder); err != nil {
		return err
	}
	draftName := newName + "." + rand.Text()
	draft, err := to.OpenFile(draftName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(draft, original)
	if err = errors.Join(err, draft.Close()); err != nil {
		return errors.Join(err, to.Remove(draftName))
	}
	return to.Rename(draftName, newName)
}
