package main

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"

	"nacre/internal/cli"
	"nacre/internal/config"
	"nacre/internal/llm"
	"nacre/internal/term"
	"nacre/internal/testkit/want"
)

func page(t *testing.T, name string) string {
	text, err := os.ReadFile("docs/" + name + ".md")
	want.NoError(t, err)
	return string(text)
}

func TestTheManualHasEverySettingAndService(t *testing.T) {
	for _, key := range config.Keys() {
		want.Contains(t, page(t, "configuration"), "`"+key+"`")
	}
	for _, service := range llm.Services() {
		want.Contains(t, page(t, "providers"), append(service.KeyVars, "| `"+service.Name+"`", service.Model)...)
	}
}

func TestTheManualHasEveryFlag(t *testing.T) {
	for command, name := range map[string]string{
		"ask": "ask", "chat": "chat", "do": "tasks", "models": "providers", "sessions export": "sessions", "sessions delete": "sessions",
		"check": "risk", "preview": "preview", "run": "undo", "undo": "undo", "fix": "fixes", "shell": "shell",
	} {
		var help bytes.Buffer
		want.Equal(t, cli.Main(append(strings.Fields(command), "--help"), nil, term.NewStreams(nil, &help, &help, os.Getenv)), 0)
		own, shared, _ := strings.Cut(help.String(), "Global Flags:")
		for flags, manual := range map[string]string{own: page(t, name), shared: page(t, "ask")} {
			found := regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w-]+)`).FindAllStringSubmatch(flags, -1)
			want.Equal(t, len(found) > 1, true)
			for _, flag := range found {
				if flag[1] != "--help" {
					want.Contains(t, manual, "`"+flag[1])
				}
			}
		}
	}
}
