package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nacre/internal/app/approval"
	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
	"nacre/internal/gate"
	"nacre/internal/llm/provider"
	"nacre/internal/message"
	"nacre/internal/message/cite"
	"nacre/internal/term"
	"nacre/internal/tools"
)

// toolsFlag is --tools, which is a switch unless it is given names.
type toolsFlag struct {
	on, given bool
	chosen    tools.Selection
}

func (t *toolsFlag) define(flags *pflag.FlagSet) {
	flags.Var(t, "tools", "let the model call tools; --tools=NAME,... only those tools or MCP servers")
	flags.Lookup("tools").NoOptDefVal = "true"
}

func (t *toolsFlag) String() string { return strconv.FormatBool(t.on) }

func (t *toolsFlag) Type() string { return "bool" }

func (t *toolsFlag) IsBoolFlag() bool { return true }

func (t *toolsFlag) Set(text string) error {
	on, err := strconv.ParseBool(text)
	if err != nil {
		t.chosen = append(t.chosen, tools.ParseSelection(text)...)
		on = len(t.chosen) > 0
	}
	t.on = on
	t.given = true
	return nil
}

// tools returns those that chosen takes, for a model to call.
func (a *app) tools(ctx context.Context, chosen tools.Selection) (tools.Registry, error) {
	registry := a.toolsFor(ctx, chosen, false)
	if ctx.Err() != nil {
		return tools.Registry{}, context.Cause(ctx)
	}
	return registry.Only(chosen, a.launcher.ServerNames())
}

// toolsFor returns nacre's tools, the user's programs, and the tools of the servers that chosen needs.
// Of two with one name, the user's program wins, and then nacre's own.
func (a *app) toolsFor(ctx context.Context, chosen tools.Selection, afresh bool) tools.Registry {
	launcher := a.readyLauncher()
	if a.ownTools == nil {
		a.ownTools = slices.Concat(launcher.Programs(), tools.Local(a.masker), tools.Web(a.config, a.masker, version()))
	}
	defer a.streams.Err.Spin("Starting MCP servers")()
	registry := tools.Registry{Timeout: a.config.Limits.ToolSeconds.Seconds()}
	registry.Add(slices.Concat(a.ownTools, launcher.Served(ctx, chosen, afresh, a.streams.Notice)))
	return registry
}

func (a *app) readyLauncher() *tools.Launcher {
	if a.launcher.Config == nil {
		workspace := a.inherited()
		workspace.Dir, _ = os.Getwd() // if it has gone, there is no project
		a.launcher = tools.Launcher{
			Config: a.config, Masker: a.masker, Version: version(), Keys: provider.HeldKeys(a.config),
			Gate: approval.New(a.streams, a.gateOptions(nil), workspace, gate.Child{}).Gate, Word: a.streams.Word,
		}
	}
	return &a.launcher
}

func (a *app) toolCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tool [flags] [NAME [JSON]]",
		Short: "List the tools, or run one without a model",
		Long:  "List the tools that a model may call, or run one with its arguments as a JSON object.",
		Example: `  nacre tool
  nacre tool calculator '{"expression": "2**100"}'`,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) <= 2 {
				return nil
			}
			return wrongWords(command, args, "a name and one JSON object", hint.Text("put the JSON in single quotes"))
		},
		RunE: a.configured(func(ctx context.Context, args []string) error {
			if len(args) == 0 {
				return a.listTools(ctx)
			}
			return a.runTool(ctx, message.Call{Name: args[0], Arguments: append(args, "{}")[1]})
		}),
	}
}

func (a *app) listTools(ctx context.Context) error {
	var rows [][]term.Span
	for _, spec := range a.toolsFor(ctx, nil, true).Specs() {
		purpose, _, _ := strings.Cut(strings.TrimSpace(spec.Description), "\n")
		purpose, _, _ = strings.Cut(purpose, ". ")
		summary := strings.TrimSuffix(purpose, ".") + ". Takes " + tools.Signature(spec)
		rows = append(rows, []term.Span{term.Accent.Line(spec.Name), term.Plain.Line(summary)})
	}
	a.streams.Out.Glossary(rows)
	return cmp.Or(context.Cause(ctx), a.streams.Out.Err())
}

// runTool asks for no approval, since the call is the user's own.
func (a *app) runTool(ctx context.Context, call message.Call) error {
	registry := a.toolsFor(ctx, tools.Selection{call.Name}, true)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	tool, found := registry.Find(call.Name)
	if !found {
		known := suggest.Vocabulary{Names: registry.Names(), List: hint.Text("`nacre tool` lists them")}
		return problem.WithHint(fmt.Errorf("there is no tool %q", call.Name), known.Hint(call.Name))
	}
	var progress atomic.Pointer[string]
	progress.Store(&call.Name)
	stop := a.streams.Err.SpinLive(func() string { return *progress.Load() })
	outcome := registry.Run(ctx, call, tools.Caller{
		Ledger:   &cite.Ledger{},
		Progress: func(state string) { progress.Store(&state) },
		Approve: func(_ context.Context, concern string) error {
			a.streams.Notice(concern)
			return nil
		},
	})
	stop()
	for _, notice := range outcome.Notices {
		a.streams.Notice(notice)
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case outcome.Err != nil:
		cause, _, _ := strings.Cut(outcome.Err.Error(), "\n\n")
		return problem.WithHint(errors.New(cause), toolHint(outcome.Err, tool.Spec()))
	}
	a.streams.Out.Line(term.Plain.Text(a.masker.Restore(outcome.ForUser)))
	return a.streams.Out.Err()
}

func toolHint(err error, spec message.ToolSpec) string {
	_, badArguments := errors.AsType[tools.ArgumentsError](err)
	_, tooLarge := errors.AsType[tools.TooLargeError](err)
	switch {
	case badArguments:
		return fmt.Sprintf("%s takes a JSON object of: %s", spec.Name, tools.Signature(spec))
	case errors.Is(err, tools.ErrSearchFailed):
		return "try again later, or set web.searxng_url or BRAVE_API_KEY"
	case tooLarge, errors.Is(err, tools.ErrTimedOut):
		return "raise that limit in the config"
	}
	return "check the arguments, or try again"
}
