//go:build unix

package gate

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"nacre/internal/gate/checkpoint"
	"nacre/internal/secret"
	"nacre/internal/session"
	"nacre/internal/sh/host"
	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

// fixture is a workspace in a scratch folder, and a user who answers from a script.
type fixture struct {
	t         *testing.T
	options   Options
	policy    Policy
	workspace host.Workspace

	answers     []Answer
	unprotected bool // the answer to ApproveUnprotected
	// whileAsking and onceProtected change the files behind the gate's back.
	whileAsking, onceProtected func()

	questions  []Question
	shortfalls []Shortfall
	stale      int
}

var (
	yes = Answer{Decision: Run, Chosen: []int{0}}
	no  = Answer{Decision: Decline, Chosen: []int{0}}

	errNobody = errors.New("there is nobody to ask")
)

func newFixture(t *testing.T, answers ...Answer) *fixture {
	root, err := filepath.EvalSymlinks(t.TempDir())
	want.NoError(t, err)
	dir, home, state := filepath.Join(root, "project"), filepath.Join(root, "home"), filepath.Join(root, "state")
	want.NoError(t, errors.Join(os.Mkdir(dir, 0o700), os.Mkdir(home, 0o700)))
	masker := secret.NewMasker(filepath.Join(state, "key"), true)
	return &fixture{
		t: t, answers: answers,
		workspace: host.Workspace{
			Dir: dir, Environ: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home},
			Shell: host.Shell{Name: "bash", Path: need.Program(t, "bash")},
		},
		options: Options{
			Masker: masker, Record: session.Store{Masker: masker, Unsaved: true}.New(session.Task),
			OutputLimit: 1000, AutoRun: new(bool),
			Undo: &checkpoint.Store{
				Folder: filepath.Join(state, "undo"), Home: home, Lifetime: time.Hour,
				Budget: checkpoint.Budget{Files: 100, Bytes: 1 << 20},
			},
		},
	}
}

func (f *fixture) gate() *Gate {
	return New(f.options, f.policy, f, f.workspace, Child{Stdout: io.Discard, Stderr: io.Discard})
}

func (f *fixture) offer(actions ...Action) (Outcome, error) {
	return f.gate().Decide(f.t.Context(), Offer{Actions: actions})
}

func (f *fixture) decide(actions ...Action) Outcome {
	f.t.Helper()
	outcome, err := f.offer(actions...)
	want.NoError(f.t, err)
	return outcome
}

func (f *fixture) path(name string) string { return filepath.Join(f.workspace.Dir, name) }

func (f *fixture) write(name, content string) {
	f.t.Helper()
	want.NoError(f.t, os.MkdirAll(filepath.Dir(f.path(name)), 0o700))
	want.NoError(f.t, os.WriteFile(f.path(name), []byte(content), 0o600))
}

const absent = "<absent>"

func (f *fixture) read(name string) string {
	content, err := os.ReadFile(f.path(name))
	if err != nil {
		return absent
	}
	return string(content)
}

func (f *fixture) undo(id string) {
	f.t.Helper()
	plan, err := f.options.Undo.Plan(f.t.Context(), id)
	want.NoError(f.t, err)
	_, err = plan.Apply(f.t.Context(), nil)
	want.NoError(f.t, err)
}

// breakStore puts a file where the checkpoints' folder should be.
func (f *fixture) breakStore() {
	f.write("../broken", "")
	f.options.Undo.Folder = f.path("../broken/undo")
}

func (f *fixture) Approve(_ context.Context, question Question) (Answer, error) {
	f.questions = append(f.questions, question)
	if len(f.answers) == 0 {
		return Answer{}, errNobody
	}
	if f.whileAsking != nil {
		f.whileAsking()
	}
	answer := f.answers[0]
	f.answers = f.answers[1:]
	return answer, nil
}

func (f *fixture) ApproveUnprotected(_ context.Context, shortfall Shortfall) (bool, error) {
	f.shortfalls = append(f.shortfalls, shortfall)
	return f.unprotected, nil
}

func (f *fixture) Present(_ []Assessment, stale bool) {
	if stale {
		f.stale++
	}
}

func (f *fixture) Working(Stage, *checkpoint.Progress) func() { return func() {} }

func (f *fixture) Protected(*Protection) {
	if f.onceProtected != nil {
		f.onceProtected()
	}
}

func (f *fixture) Finished(Result) {}
