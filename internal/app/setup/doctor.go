package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"nacre/internal/base/amount"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/store"
	"nacre/internal/gate/confine"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
	"nacre/internal/sh/host"
	"nacre/internal/term"
	"nacre/internal/tools"
)

// Doctor shows what is configured, from where, and what is wrong. It asks the provider for its
// list of models, and has a model answer only where that list would not test the key.
type Doctor struct {
	Resolver   provider.Resolver
	Flags      provider.Flags
	Streams    *term.Streams
	Probe      func(context.Context, *llm.Client) error
	CheckTools func(context.Context) []tools.Checkup
	// Confinement is what a fresh probe has found.
	Confinement confine.Ability
	faults      int
}

// Examine writes the report to standard output, and fails if it found a fault.
func (d *Doctor) Examine(ctx context.Context) error {
	cfg := d.Resolver.Config
	d.file("config", cfg.Paths.ConfigFile)
	d.file("env file", cfg.Paths.EnvFile)
	d.state(cfg.Paths.State)
	shell, err := host.FindShell(cfg.Shell, cfg.Env.Get("SHELL"))
	d.finding("shell", shell.Path, err)
	d.confinement()
	selection, err := d.Resolver.Select(ctx, d.Flags)
	protocol, _ := selection.Protocol()
	chosen := fmt.Sprintf("%s, %s protocol (%s)", selection.Name, protocol, selection.Reason)
	d.finding("provider", chosen, err)
	if err == nil {
		d.route(selection)
		d.model(ctx, selection)
	}
	if !errors.Is(err, provider.ErrNoProvider) {
		d.others(ctx, selection.Spec)
	}
	stop := d.Streams.Err.Spin("Starting MCP servers")
	checkups := d.CheckTools(ctx)
	stop()
	for _, checkup := range checkups {
		d.finding(checkup.Kind, checkup.Fact, checkup.Fault)
	}
	if d.faults > 0 {
		found := fmt.Errorf("found %s", amount.Of(d.faults, "problem"))
		return cmp.Or(context.Cause(ctx), problem.WithHint(found, "the report has a hint under each line marked ✗"))
	}
	return d.Streams.Out.Err()
}

// labelWidth is that of the longest subject, with a space on each side.
const labelWidth = len(" connection ")

func (d *Doctor) line(mark term.Span, subject, text string) {
	label := term.Bold.Text(fmt.Sprintf("%-*s", labelWidth, " "+subject))
	d.Streams.Out.Hang([]term.Span{mark, label}, term.Plain.Line(d.Resolver.Masker.Mask(text)))
}

// finding writes a fact, or err with its hint in place of it.
func (d *Doctor) finding(subject, fact string, err error) {
	if err == nil {
		d.line(term.Good.Text("✓"), subject, fact)
		return
	}
	d.faults++
	d.line(term.Bad.Text("✗"), subject, err.Error())
	advice := cmp.Or(problem.Hint(err).In(doctorWording), "check the address and the key above")
	d.Streams.Out.Hang([]term.Span{term.Gap(1 + labelWidth)}, term.Dim.Line("hint: "+d.Resolver.Masker.Mask(advice)))
}

// doctorWording leaves out advice to run the doctor, which the user has just done.
func doctorWording(action hint.Action) string {
	if _, isDiagnose := action.(hint.Diagnose); isDiagnose {
		return ""
	}
	return action.OnCommandLine()
}

func (d *Doctor) file(subject, path string) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		d.finding(subject, path+" (there is none)", nil)
		return
	}
	if err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		path += " (other users can read it; `chmod 600` it if it holds a key)"
	}
	if err != nil {
		err = problem.WithHint(err, "check the permissions of its folder")
	}
	d.finding(subject, path, err)
}

func (d *Doctor) state(folder string) {
	probe := filepath.Join(folder, "doctor")
	err := store.Replace(probe, []byte("?"))
	if err != nil {
		err = fmt.Errorf("sessions cannot be saved: %w", err)
		err = problem.WithHint(err, "free some space, or make "+folder+" writable")
	}
	_ = os.Remove(probe)
	d.finding("state", folder, err)
}

// confinement is never a fault, since nacre asks where it cannot confine.
func (d *Doctor) confinement() {
	ability := d.Confinement
	if !ability.Confines() {
		d.line(term.Caution.Text("!"), "confining", "none, so unknown commands ask: "+ability.Obstacle)
		return
	}
	undo, loopback := "with a journal", "a loopback of its own"
	if !ability.Supervised {
		undo = "with a snapshot, since no seccomp listener can be had"
	}
	if !ability.Namespaces {
		loopback = "no loopback, since user namespaces are refused"
	}
	d.finding("confining", fmt.Sprintf("Landlock %d, %s, and %s", ability.Landlock, undo, loopback), nil)
}

// route reports where requests go, and with which key.
func (d *Doctor) route(selection provider.Selection) {
	client := selection.Client
	address := *cmp.Or(client.Endpoint.ChatURL, client.Endpoint.Base)
	address.User, address.RawQuery = nil, "" // either may hold a credential
	d.finding("address", fmt.Sprintf("%s (%s)", &address, cmp.Or(selection.Address.Source(), "built in")), nil)
	if proxy, _ := client.Endpoint.Proxy.For(&address); proxy != nil {
		d.finding("proxy", proxy.Host, nil)
	}
	key := cmp.Or(client.KeySource, "none is sent")
	if client.Endpoint.Key != "" && address.Scheme == "http" && !client.Local() {
		key += " (sent unencrypted, since the address is http)"
	}
	d.finding("key", key, nil)
}

// model reports whether the provider answers, and has the model.
func (d *Doctor) model(ctx context.Context, selection provider.Selection) {
	client := selection.Client
	ctx, cancel := context.WithTimeoutCause(ctx, 20*time.Second, errors.New("no answer in 20s"))
	defer cancel()
	models, err := client.Models(ctx)
	failure, refused := errors.AsType[*llm.Error](err)
	hasNoList := refused && failure.NoSuchModel() && client.Model != ""
	switch {
	case hasNoList:
		d.finding("connection", "it answers, but has no list of models, so the address and model are unchecked", nil)
	case err != nil:
		d.finding("connection", "", err)
		model := cmp.Or(client.Model, selection.DefaultModel(nil), "not known")
		d.finding("model", describeModel(selection, model), nil)
		return
	default:
		d.finding("connection", "it lists "+amount.Of(len(models), "model"), nil)
	}
	err = selection.ChooseFrom(models)
	if err == nil && len(models) > 0 && !selection.Service.Deploys && !isListed(models, client.Model) {
		err = fmt.Errorf("%s is not in the provider's list", describeModel(selection, client.Model))
		err = problem.WithHint(err, client.SuggestModels(models))
	}
	d.finding("model", describeModel(selection, client.Model), err)
	if err == nil && selection.Service.OpenList {
		d.finding("answer", "the key is accepted", d.Probe(ctx, client))
	}
}

func describeModel(selection provider.Selection, model string) string {
	return fmt.Sprintf("%s (%s)", model, cmp.Or(selection.Model.Source(), "the default"))
}

// isListed reports whether id is one of models, perhaps without its date or with a variant such as ":free".
func isListed(models []llm.Model, id string) bool {
	_, exact := llm.FindModel(models, id)
	return exact || slices.ContainsFunc(models, func(model llm.Model) bool {
		return strings.HasPrefix(model.ID, id+"-20") || strings.HasPrefix(id, model.ID+":")
	})
}
