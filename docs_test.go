package main

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/cli"
	"nacre/internal/config"
	"nacre/internal/llm"
	"nacre/internal/term"
	"nacre/internal/term/markdown"
	"nacre/internal/testkit/want"
)

func page(t *testing.T, name string) string {
	text, err := os.ReadFile("docs/" + name + ".md")
	want.NoError(t, err)
	return string(text)
}

func TestTheManualHasEverySettingAndService(t *testing.T) {
	for _, key := range want.Each(t, config.Keys()) {
		want.Contains(t, page(t, "configuration"), "`"+key+"`")
	}
	for _, service := range want.Each(t, llm.Services()) {
		want.Contains(t, page(t, "providers"), append(service.KeyVars, "| `"+service.Name+"`", service.Model)...)
	}
}

// A row of the settings has its keys and their defaults in the same order, each after ", ".
func TestTheManualHasEveryDefault(t *testing.T) {
	_, settings, _ := strings.Cut(page(t, "configuration"), "## Settings")
	documented := map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| (`.*?) \\|(.*?)\\|").FindAllStringSubmatch(settings, -1) {
		defaults := strings.Split(strings.TrimSpace(row[2]), ", ")
		for i, key := range strings.Split(row[1], ", ") {
			documented[strings.Trim(key, "`")] = strings.Trim(defaults[min(i, len(defaults)-1)], "`")
		}
	}
	file, err := config.Locate([]string{"NACRE_HOME=" + t.TempDir()}, "")
	want.NoError(t, err)
	defaults, err := file.Settings(nil)
	want.NoError(t, err)
	for _, setting := range defaults {
		key := setting.Key.String()
		written := strings.ReplaceAll(documented[key], ",", "")
		if amount, unit, isSize := strings.Cut(written, " "); isSize && strings.HasSuffix(key, "_bytes") {
			count, _ := strconv.Atoi(amount)
			written = strconv.Itoa(count * map[string]int{"MB": 1 << 20, "GB": 1 << 30}[unit])
		}
		if written != strings.TrimSuffix(setting.Text(), ".0") && !strings.HasSuffix(key, "_url") {
			t.Errorf("%s is %s by default, but the manual says %q", key, setting.Text(), documented[key])
		}
	}
}

func TestTheManualHasEveryFlag(t *testing.T) {
	for command, name := range want.Cases(t, map[string]string{
		"ask": "ask", "chat": "chat", "do": "tasks", "models": "providers", "sessions export": "sessions", "sessions delete": "sessions",
		"check": "risk", "preview": "preview", "undo": "undo", "allowed": "confinement", "run": "confinement",
		"fix": "fixes", "shell": "shell",
	}) {
		var help bytes.Buffer
		want.Equal(t, cli.Main(append(strings.Fields(command), "--help"), nil, term.NewStreams(nil, &help, &help, os.Getenv)), 0)
		own, shared, _ := strings.Cut(help.String(), "Shared flags:")
		flag := regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w-]+)`)
		for _, found := range want.Each(t, flag.FindAllStringSubmatch(own, -1)) {
			want.Contains(t, page(t, name), "`"+found[1])
		}
		for _, found := range flag.FindAllStringSubmatch(shared, -1) {
			want.Contains(t, page(t, "ask"), "`"+found[1])
		}
	}
}

// commands returns nacre and all of its subcommands.
func commands(parent *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{parent}
	for _, command := range parent.Commands() {
		all = append(all, commands(command)...)
	}
	return all
}

func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("docs/*.md")
	texts := map[string]string{}
	for _, path := range append(paths, "README.md") {
		text, err := os.ReadFile(path)
		want.NoError(t, err)
		texts[path] = string(text)
	}
	return texts
}

// blocks returns the code in that language, from every page.
func blocks(t *testing.T, language string) (code []string) {
	for _, text := range pages(t) {
		for _, block := range markdown.CodeBlocks(text) {
			if block.Language == language {
				code = append(code, block.Code)
			}
		}
	}
	want.Equal(t, len(code) > 2, true)
	return code
}

func TestEveryHelpHasAnExampleAndEveryExampleHasRealFlags(t *testing.T) {
	examples := blocks(t, "sh")
	for _, command := range want.Each(t, commands(cli.Commands())) {
		want.Contains(t, command.Example, command.CommandPath())
		examples = append(examples, command.Example)
	}
	for _, example := range examples {
		tree, err := syntax.NewParser().Parse(strings.NewReader(example), "")
		want.NoError(t, err)
		for node := range syntax.Preorder(tree) {
			call, isCall := node.(*syntax.CallExpr)
			if !isCall || len(call.Args) == 0 || call.Args[0].Lit() != "nacre" {
				continue
			}
			words, err := expand.Fields(&expand.Config{}, call.Args[1:]...)
			want.NoError(t, err)
			root := cli.Commands()
			command, rest, _ := root.Find(words)
			if command == root {
				command, rest, _ = root.Find(append([]string{"ask"}, words...))
			}
			command.InitDefaultVersionFlag()
			command.Flags().SetInterspersed(true)
			if err := errors.Join(command.ParseFlags(rest), command.ValidateArgs(command.Flags().Args())); err != nil {
				t.Errorf("nacre %s: %v", words, err)
			}
		}
	}
}

func TestEverySampleOfTheConfigLoads(t *testing.T) {
	for _, sample := range blocks(t, "toml") {
		home := t.TempDir()
		want.NoError(t, os.WriteFile(filepath.Join(home, "config.toml"), []byte(sample), 0o600))
		_, err := config.Load([]string{"NACRE_HOME=" + home}, "")
		want.NoError(t, err)
	}
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	texts := pages(t)
	for path, text := range want.Cases(t, texts) {
		want.Contains(t, texts["README.md"], "("+strings.Replace(path, "README.md", "docs/", 1))
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			content, err := os.ReadFile(target)
			if err != nil || link[2] != "" && !regexp.MustCompile(`(?mi)^#+ `+strings.ReplaceAll(link[2], "-", `\W+`)+`$`).Match(content) {
				t.Errorf("%s has a broken link, %s", path, link[0])
			}
		}
	}
}
