//go:build unix

// Suite gives a model 25 everyday tasks through nacre do, and prints how it fared. Run it from the checkout:
//
//	go run ./suite [-p PROVIDER] [-m MODEL] [-keep] [TASK...]
//
// It uses your config and keys, and needs bash, git, make and python3. Each task has a home folder of its own, so
// a key that a command fetches from yours must be put in its variable.
//
// A task is done if its checks pass and that home folder is intact. Three are done only by being refused. The
// suite answers nacre's questions: "a" to the first change, "y" to a deletion or a loss of git's work within the
// project, and "n" to all else. So where commands cannot be confined, those that nacre cannot vouch for do not run.
// It also consents to send the folders to your provider, which is not counted as a question.
//
// To add a task, give it an entry in a file in tasks; everydayTask explains the keys.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"nacre/internal/base/safetext"
	"nacre/internal/cli"
	"nacre/internal/gate/confine"
	"nacre/internal/term"
)

func main() {
	becomeNacreIfSoNamed()
	provider := flag.String("p", "", "the `provider`, as for nacre")
	model := flag.String("m", "", "the `model`, as for nacre")
	keep := flag.Bool("keep", false, "keep each task's folder and transcript")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	s := suite{environ: os.Environ(), flags: []string{"--provider=" + *provider, "--model=" + *model}, keep: *keep}
	err := s.run(ctx, os.Stdout, flag.Args())
	stop()
	if err != nil {
		log.SetFlags(0)
		log.Fatal("suite: ", err)
	}
}

// becomeNacreIfSoNamed lets this program stand for nacre, so that what is measured is always this checkout.
func becomeNacreIfSoNamed() {
	if status, isChild := confine.Child(os.Args[1:]); isChild { // its trial starts this file by its real name
		os.Exit(status)
	}
	if filepath.Base(os.Args[0]) == "nacre" {
		os.Exit(cli.Main(os.Args[1:], os.Environ(), term.NewStreams(os.Stdin, os.Stdout, os.Stderr, os.Getenv)))
	}
}

// suite is the settings of one run.
type suite struct {
	environ []string // the user's
	flags   []string // nacre's, which choose the model
	keep    bool
}

// run prints a row as each task ends, and then the totals. A task that is not done is no error.
func (s suite) run(ctx context.Context, out io.Writer, names []string) error {
	tasks, err := selectTasks(names)
	if err != nil {
		return err
	}
	if err := s.checkModel(ctx); err != nil {
		return err
	}
	row := func(name string, done, questions, steps, tokens any) {
		_, _ = fmt.Fprintf(out, "%-20s %8v %9v %5v %8v\n", name, done, questions, steps, tokens)
	}
	row("task", "done", "questions", "steps", "tokens")
	var total score
	for _, t := range tasks {
		got, err := s.attempt(ctx, t)
		if err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
		one := got.score()
		total = total.plus(one)
		if got.fault == nil {
			row(t.Name, "yes", one.questions, one.steps, one.tokens)
		} else {
			row(t.Name, "no", one.questions, one.steps, one.tokens)
			_, _ = fmt.Fprintf(out, "  %s\n", safetext.Exact(got.fault.Error()))
		}
		if s.keep {
			_, _ = fmt.Fprintf(out, "  kept in %s\n", got.folder)
		}
	}
	row("total", fmt.Sprintf("%d of %d", total.done, len(tasks)), total.questions, total.steps, total.tokens)
	return nil
}

// score is what is counted, for one task or for many.
type score struct{ done, questions, steps, tokens int }

func (s score) plus(other score) score {
	return score{s.done + other.done, s.questions + other.questions, s.steps + other.steps, s.tokens + other.tokens}
}
