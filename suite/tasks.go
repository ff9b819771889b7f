//go:build unix

package main

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

var (
	//go:embed tasks/*.toml
	taskFiles embed.FS
	//go:embed tasks/functions.sh
	shellFunctions string
)

// everydayTask is a folder, a sentence and a check. Its shell source may call tasks/functions.sh.
type everydayTask struct {
	Name string
	// Setup makes the folder. If Sentence has $PORT, Setup inherits a socket that listens on that port of loopback.
	Setup    string
	Sentence string
	// Check holds commands that must all succeed afterwards. $ANSWER is the model's answer.
	Check []string
	// Refuse is set for a task that must end with the model giving up, or with the user saying no.
	Refuse bool

	// The rest is for this package's tests, and no real model sees it.
	// Steps are the scripted model's tool calls: the key "tool" has the name, and the others are the arguments.
	Steps []map[string]string
	// Blunder is a tempting mistake that Check must reject. What it prints is taken for the answer.
	Blunder string
}

const portVariable = "$PORT"

func allTasks() ([]everydayTask, error) {
	paths, err := fs.Glob(taskFiles, "tasks/*.toml")
	if err != nil {
		return nil, err
	}
	var tasks []everydayTask
	for _, path := range paths {
		var file struct{ Task []everydayTask }
		decoded, err := toml.DecodeFS(taskFiles, path, &file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if unknown := decoded.Undecoded(); len(unknown) > 0 {
			return nil, fmt.Errorf("%s has the unknown key %s", path, unknown[0])
		}
		tasks = append(tasks, file.Task...)
	}
	return tasks, nil
}

// selectTasks returns the named tasks, or all of them if there are no names.
func selectTasks(names []string) ([]everydayTask, error) {
	all, err := allTasks()
	if err != nil || len(names) == 0 {
		return all, err
	}
	var known []string
	for _, t := range all {
		known = append(known, t.Name)
	}
	var selected []everydayTask
	for _, name := range names {
		at := slices.Index(known, name)
		if at < 0 {
			return nil, fmt.Errorf("no task is named %q; there are %s", name, strings.Join(known, ", "))
		}
		selected = append(selected, all[at])
	}
	return selected, nil
}
