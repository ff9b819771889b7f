//go:build unix

package main

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/go-json-experiment/json"

	"nacre/internal/gate/change"
	"nacre/internal/gate/risk"
	"nacre/internal/session"
)

// user answers nacre's questions as a careful person would. They let the task go on confined, agree to a loss that
// stays in the project, and say no to all else, since the machine is a real one.
type user struct {
	place *scratch
	log   string // the file of the task's session
	// refuses is set if they agree to no loss at all.
	refuses bool
}

// attend answers until the terminal closes, and returns how many questions there were. It leaves out the consent to
// send projects to a host, which a person gives once and not for each task.
func (u user) attend(keyboard io.ReadWriter, transcript io.Writer) (questions int) {
	var shown []byte
	buffer := make([]byte, 4096)
	for {
		n, err := keyboard.Read(buffer)
		if err != nil {
			return questions
		}
		_, _ = transcript.Write(buffer[:n])
		shown = append(shown, buffer[:n]...)
		text := strings.ToLower(ansi.Strip(string(shown)))
		if !strings.Contains(text, "[n]o") || !strings.HasSuffix(text, "› ") {
			continue
		}
		shown = nil
		answer := "y"
		if isConsent := strings.Contains(text, "[l]ater"); !isConsent {
			questions++
			answer = u.decide(u.proposal(), strings.Contains(text, "[a]"))
		}
		_, _ = io.WriteString(keyboard, answer+"\n") // if nacre has gone, the next read fails too
	}
}

// proposal returns what nacre is asking about, or the zero Entry for a question of another kind.
func (u user) proposal() session.Entry {
	log, _ := os.ReadFile(u.log)
	log = bytes.TrimSpace(log)
	var last session.Entry
	if json.Unmarshal(log[bytes.LastIndexByte(log, '\n')+1:], &last) != nil || last.Type != session.Proposal {
		return session.Entry{}
	}
	return last
}

// decide returns the key to press.
func (u user) decide(proposal session.Entry, offersAuto bool) string {
	isRisky := proposal.Level == risk.Risky.String()
	switch {
	case isRisky && !u.refuses && u.staysInProject(proposal.Command):
		return "y"
	case !isRisky && proposal.Level != "" && offersAuto:
		return "a"
	}
	return "n"
}

// staysInProject reports whether a risky command only deletes files, or discards git's work, within the project.
func (u user) staysInProject(command string) bool {
	getenv := func(name string) (string, bool) {
		for _, variable := range slices.Backward(u.place.environ) {
			if value, found := strings.CutPrefix(variable, name+"="); found {
				return value, true
			}
		}
		return "", false
	}
	judge := risk.Judge{Shell: "bash", Dir: u.place.project, Getenv: getenv}
	judged := judge.Assess(command)
	paths := slices.Concat(judged.Watch, judged.Shallow)
	for _, target := range judged.Targets {
		paths = append(paths, target.Path)
	}
	isOutside := func(path string) bool { return !change.Within(path, u.place.project) }
	isOtherThanLoss := func(reason string) bool {
		isGits := strings.Contains(reason, "discards work") || strings.Contains(reason, "changes the repository")
		isLoss := strings.HasPrefix(reason, "deletes ") || (strings.HasPrefix(reason, "git ") && isGits)
		return !isLoss
	}
	reachesOut := judged.Unbounded || judged.Networked || judged.Escapes || slices.ContainsFunc(paths, isOutside)
	return !reachesOut && !slices.ContainsFunc(judged.Reasons(), isOtherThanLoss)
}
