package main

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const noticesName = "THIRD-PARTY-NOTICES"

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`)

// notices returns the licences of Go and of every module in a binary.
func notices(info *buildinfo.BuildInfo) ([]byte, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	list := exec.Command("go", "list", "-m", "-f", "{{.Path}} {{.Version}}\t{{.Dir}}")
	for _, module := range info.Deps {
		list.Args = append(list.Args, module.Path)
	}
	modules, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("finding the modules: %w", err)
	}
	text := []byte("nacre is built with the following software.\n")
	for line := range strings.Lines(info.GoVersion + "\t" + string(root) + string(modules)) {
		name, folder, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		entries, _ := os.ReadDir(folder)
		before := len(text)
		for _, entry := range entries {
			if licenceName.MatchString(entry.Name()) && !entry.IsDir() {
				licence, err := os.ReadFile(filepath.Join(folder, entry.Name()))
				if err != nil {
					return nil, err
				}
				text = fmt.Appendf(text, "\n==== %s: %s\n\n%s", name, entry.Name(), licence)
			}
		}
		if len(text) == before {
			return nil, fmt.Errorf("%s has no licence file in %s", name, folder)
		}
	}
	return text, nil
}
