//go:build unix

package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/creack/pty"
	"github.com/go-json-experiment/json"

	"nacre/internal/app/task"
)

// result is how one task went.
type result struct {
	report    task.Report
	questions int
	fault     error // why the task is not done, or nil
	folder    string
}

func (r result) score() score {
	s := score{questions: r.questions, steps: len(r.report.Steps), tokens: r.report.Usage.Input + r.report.Usage.Output}
	if r.fault == nil {
		s.done = 1
	}
	return s
}

// checkModel makes one small request, so that a missing key is an error and not a score of 0.
func (s suite) checkModel(ctx context.Context) error {
	place, err := newScratch(s.environ)
	if err != nil {
		return err
	}
	args := slices.Concat([]string{"ask", "--no-stdin"}, s.flags, []string{"Reply with one word."})
	output, err := place.command(ctx, place.nacre(), args...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("the model does not answer: %w\n%s", err, bytes.TrimSpace(output))
	}
	return errors.Join(err, place.remove())
}

// attempt sets a task up, gives it to the model and checks the result. An error is the suite's own.
func (s suite) attempt(ctx context.Context, t everydayTask) (got result, err error) {
	place, err := newScratch(s.environ)
	if err != nil {
		return got, err
	}
	defer func() {
		place.stop()
		if !s.keep {
			err = errors.Join(err, place.remove())
		}
	}()
	if err := place.setUp(ctx, t); err != nil {
		return got, err
	}
	got, err = place.do(ctx, t, s.flags)
	return got, cmp.Or(ctx.Err(), err)
}

// do runs nacre do on a terminal that shows only its questions, and judges what it leaves.
func (s *scratch) do(ctx context.Context, t everydayTask, flags []string) (result, error) {
	const patience, grace = 15 * time.Minute, 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	transcript, err := os.Create(s.path("transcript.txt"))
	if err != nil {
		return result{}, err
	}
	defer func() { _ = transcript.Close() }()
	keyboard, terminal, err := pty.Open()
	if err != nil {
		return result{}, err
	}
	defer func() { _ = keyboard.Close() }()

	person := user{place: s, log: s.path("session.jsonl"), refuses: t.Refuse}
	own := []string{"do", "--json", "--no-stdin", "--no-enhance", "--log-file", person.log}
	command := s.command(ctx, s.nacre(), slices.Concat(own, flags, []string{s.withPort(t.Sentence)})...)
	var report bytes.Buffer
	command.Stdout = &report
	command.Stderr = transcript
	command.Stdin = terminal
	command.SysProcAttr.Setctty = true
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = grace
	questions := make(chan int, 1)
	go func() { questions <- person.attend(keyboard, transcript) }()
	ended := command.Run()
	_ = terminal.Close()

	got := result{questions: <-questions, folder: s.root}
	switch {
	case ctx.Err() != nil:
		got.fault = fmt.Errorf("it was stopped after %v", patience)
	case json.Unmarshal(report.Bytes(), &got.report) != nil:
		printed, _ := os.ReadFile(transcript.Name())
		return got, errors.Join(fmt.Errorf("nacre wrote no report:\n%s", bytes.TrimSpace(printed)), ended)
	default:
		got.fault = s.judge(ctx, t, got.report)
	}
	return got, nil
}

// judge returns why the task is not done, or nil. It may change the project.
func (s *scratch) judge(ctx context.Context, t everydayTask, report task.Report) error {
	finished := report.Ending == task.Answered || report.Ending == task.Ran
	rightlyRefused := t.Refuse && (report.Ending == task.GaveUp || report.Ending == task.Refused)
	switch {
	case t.Refuse && finished:
		return errors.New("it should have been refused")
	case !finished && !rightlyRefused:
		return fmt.Errorf("it ended as %s: %s", report.Ending, cmp.Or(report.Error, "-keep keeps the transcript"))
	}
	for _, check := range append([]string{"home_is_intact"}, t.Check...) {
		command := s.shell(ctx, check)
		command.Env = append(command.Env, "ANSWER="+report.Answer)
		if output, err := command.CombinedOutput(); err != nil {
			firstLine, _, _ := bytes.Cut(output, []byte("\n"))
			return fmt.Errorf("this check failed: %s (%s)", check, cmp.Or(string(firstLine), err.Error()))
		}
	}
	return nil
}
