package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"nacre/internal/agent"
	"nacre/internal/attach"
	"nacre/internal/config"
	"nacre/internal/display"
	"nacre/internal/llm"
	"nacre/internal/message"
	"nacre/internal/provider"
	"nacre/internal/role"
	"nacre/internal/secret"
	"nacre/internal/session"
	"nacre/internal/setup"
	"nacre/internal/term"
	"nacre/internal/tools"
)

// app is what the commands share. Nothing in it is loaded until a command needs it.
type app struct {
	environ []string
	streams *term.Streams
	shared  sharedFlags

	config *config.Config
	masker *secret.Masker
	// autoRun is set by --yes, or by the answer "auto", for the rest of the run.
	autoRun bool
	// clients keeps each connection, and each answer of a key command, for later tasks.
	clients  map[provider.Flags]*llm.Client
	registry tools.Registry
	workshop tools.Workshop
}

type sharedFlags struct {
	provider provider.Flags
	envFile  string
	role     string
	logFile  string
	noSave   bool
	noMask   bool
}

func (s *sharedFlags) define(flags *pflag.FlagSet) {
	flags.StringVarP(&s.provider.Provider, "provider", "p", "", "use the provider `NAME`")
	flags.StringVarP(&s.provider.Model, "model", "m", "", "use the model `ID`")
	flags.StringVarP(&s.role, "role", "r", "", "take on the role `NAME`; nacre roles lists them")
	flags.BoolVar(&s.noSave, "no-save", false, "keep no session, history or choice from this run")
	flags.BoolVar(&s.noMask, "no-mask", false, "send secrets to the model as they are; what is stored stays masked")
	flags.StringVar(&s.envFile, "env-file", "", "read variables from `PATH` instead of .env in the config folder")
	flags.StringVar(&s.logFile, "log-file", "", "append a copy of the session record to `PATH`")
}

// load reads the configuration, afresh if it has been read before.
func (a *app) load() error {
	cfg, err := config.Load(a.environ, a.shared.envFile)
	if err != nil {
		return err
	}
	cfg.NoSave = a.shared.noSave
	if a.masker == nil {
		a.masker = secret.NewMasker(cfg.Paths.MaskKey(), cfg.NoSave)
		a.masker.SendsInClear = a.shared.noMask
		a.streams.RedactWith(a.masker.Mask)
	}
	a.masker.Hold(provider.HeldKeys(cfg)...)
	for name, value := range cfg.Env.Variables() {
		a.masker.HoldVariable(name, value)
	}
	a.config, a.clients = cfg, map[provider.Flags]*llm.Client{}
	return nil
}

func (a *app) resolver() provider.Resolver {
	return provider.Resolver{Config: a.config, Masker: a.masker}
}

func (a *app) wizard() setup.Wizard {
	return setup.Wizard{Resolver: a.resolver(), Streams: a.streams, Probe: agent.Probe}
}

func (a *app) sessions() session.Store {
	return session.Store{
		Folder: a.config.Paths.Sessions(), Masker: a.masker, Warn: a.streams.Notice,
		Unsaved: a.config.NoSave, Lifetime: a.config.SessionDays.Days(),
	}
}

func (a *app) display() display.Display {
	return display.Display{Streams: a.streams, Markdown: a.config.Markdown, ShowReasoning: a.config.ShowReasoning, ShowUsage: a.config.ShowUsage}
}

func (a *app) attachments() attach.Reader {
	paths := a.config.Paths
	return attach.Reader{
		Limits: a.config.Limits, Notify: a.streams.Notice, Home: a.config.Env.Home(),
		OwnFiles: []string{paths.ConfigFile, paths.EnvFile, paths.MaskKey()}, Terminal: a.streams.Terminal,
	}
}

func (a *app) roles() role.Library { return role.Library{Folder: a.config.Paths.Roles()} }

// instructions returns base followed by the prompt and live context of a role, and that role's name.
// It is the one that the user has asked for, or else that of a conversation being resumed, which
// goes on without it if it has since been removed.
func (a *app) instructions(ctx context.Context, base, asked, resumed string) (system, name string, err error) {
	found, err := a.roles().Find(cmp.Or(asked, resumed))
	if err != nil && asked == "" {
		a.streams.Notice("going on without the conversation's role: " + err.Error())
		err = nil
	}
	if found.Name == "" {
		return base, "", err
	}
	defer a.streams.Err.Spin("Gathering the role's context")()
	return strings.TrimSpace(base + "\n\n" + found.Instructions(ctx, a.masker.Outgoing, a.streams.Notice)), found.Name, context.Cause(ctx)
}

func (a *app) promptOptions(name string) term.PromptOptions {
	history := &term.History{Path: a.config.Paths.History(name), ReadOnly: a.config.NoSave, Mask: a.masker.Mask}
	return term.PromptOptions{History: history, Vi: a.config.ViMode}
}

// piped returns what was piped in, if anything was, as it came.
func (a *app) piped(ctx context.Context, skip bool) ([]message.Part, error) {
	if skip || a.streams.InIsTerminal() {
		return nil, nil
	}
	return a.attachments().Piped(ctx, a.streams.In)
}

// reconfigure runs the set-up dialogue, and takes up what it saved.
func (a *app) reconfigure(ctx context.Context, providerName string) error {
	if err := a.wizard().Run(ctx, providerName); err != nil {
		return err
	}
	return a.load()
}

// client returns the client for flags with its model chosen. On a first run with somebody watching,
// it sets a provider up, or downloads a model, instead of failing.
func (a *app) client(ctx context.Context, flags provider.Flags) (*llm.Client, error) {
	if client := a.clients[flags]; client != nil {
		return client, nil
	}
	attended := func() bool { return a.streams.Err.IsTerminal() && a.streams.Terminal() != nil }
	selection, err := a.resolver().Select(ctx, flags)
	if errors.Is(err, provider.ErrNoProvider) && attended() {
		if err = a.reconfigure(ctx, ""); err == nil {
			selection, err = a.resolver().Select(ctx, flags)
		}
	}
	if err != nil {
		return nil, err
	}
	if err = selection.ChooseModel(ctx); errors.Is(err, provider.ErrNoModels) && attended() {
		selection.Client.Model, err = a.wizard().Pull(ctx, selection.Client, "")
	}
	if err != nil {
		return nil, err
	}
	if announcement, due := selection.Announcement(); due {
		a.streams.Notice(announcement)
	}
	a.clients[flags] = selection.Client
	return selection.Client, nil
}

func (a *app) agent(client *llm.Client, record *session.Writer) *agent.Agent {
	return &agent.Agent{
		Client: client, Masker: a.masker, Record: record,
		ToolRounds: int(a.config.Limits.ToolRounds), MostMessages: int(a.config.MaxHistory),
		Diligence: agent.Diligence{Sources: int(min(a.config.Research.MinSources, a.config.Research.MaxSources)), Retries: int(a.config.Research.Retries)},
	}
}

// newRecord begins a session, which is copied to the log file until end is called.
func (a *app) newRecord(store session.Store, kind session.Kind) (record *session.Writer, end func(), err error) {
	record = store.New(kind)
	stopLog, err := startLog(record, a.shared.logFile)
	return record, func() {
		stopLog()
		record.Close()
	}, err
}

// startLog copies record to path, if there is one, until stop is called.
func startLog(record *session.Writer, path string) (stop func(), err error) {
	if path == "" {
		return func() {}, nil
	}
	return record.Log(path)
}

const pipedName = "piped input"

func labelled(piped []message.Part) []message.Part {
	for i, part := range piped {
		piped[i] = part.Labelled(pipedName)
	}
	return piped
}
