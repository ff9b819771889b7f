package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nacre/internal/agent/role"
	"nacre/internal/app/consent"
	"nacre/internal/app/display"
	"nacre/internal/base/problem"
	"nacre/internal/config"
	"nacre/internal/llm"
	"nacre/internal/llm/provider"
	"nacre/internal/secret"
	"nacre/internal/term"
	"nacre/internal/tools"
)

// app is what the commands share. Nothing in it is loaded until a command needs it.
type app struct {
	args    []string // as they were typed
	root    *cobra.Command
	environ []string
	streams *term.Streams
	shared  sharedFlags

	config *config.Config
	masker *secret.Masker
	// autoRun is set by --yes, or by the answer "auto", for the rest of the run.
	autoRun bool
	// consent is nil until a task needs it.
	consent *consent.Answers
	// clients keeps each connection, and each answer of a key command, for later tasks.
	clients  map[provider.Flags]*llm.Client
	ownTools []tools.Tool
	launcher tools.Launcher
	// diedOfCtrlC says that the user's own command did, and that nacre is to end in the same way.
	diedOfCtrlC bool
}

type sharedFlags struct {
	provider  provider.Flags
	envFile   string
	role      string
	logFile   string
	noSave    bool
	noMask    bool
	noRestore bool
}

func (s *sharedFlags) define(flags *pflag.FlagSet) {
	flags.StringVarP(&s.provider.Provider, "provider", "p", "", "use the provider `NAME`")
	flags.StringVarP(&s.provider.Model, "model", "m", "", "use the model `ID`")
	flags.StringVarP(&s.role, "role", "r", "", "take on the role `NAME`; nacre roles lists them")
	flags.BoolVar(&s.noSave, "no-save", false, "keep no session, history or choice from this run")
	flags.BoolVar(&s.noMask, "no-mask", false, "send secrets to the model as they are; what is stored stays masked")
	flags.BoolVar(&s.noRestore, "no-restore", false, "keep secrets out of the answer, and leave their placeholders")
	flags.StringVar(&s.envFile, "env-file", "", "read variables from `PATH` instead of .env in the config folder")
	flags.StringVar(&s.logFile, "log-file", "", "append a copy of the session record to `PATH`")
}

// load reads the configuration, afresh if it has been read before.
func (a *app) load() error {
	if a.shared.noMask && a.shared.noRestore {
		return problem.Usage("with --no-mask there are no placeholders for --no-restore to keep", "leave out --no-mask")
	}
	cfg, err := config.Load(a.environ, a.shared.envFile)
	if err != nil {
		return err
	}
	cfg.NoSave = a.shared.noSave
	if a.shared.provider, err = a.shared.provider.Expand(cfg); err != nil {
		return err
	}
	if a.masker == nil {
		a.masker = secret.NewMasker(cfg.Paths.MaskKey(), cfg.NoSave)
		a.masker.SendsInClear = a.shared.noMask
		a.masker.KeepsPlaceholders = a.shared.noRestore
		a.streams.RedactWith(a.masker.Mask)
	}
	a.masker.Hold(provider.HeldKeys(cfg)...)
	for name, value := range cfg.Env.Variables() {
		a.masker.HoldVariable(name, value)
	}
	a.config, a.clients = cfg, map[provider.Flags]*llm.Client{}
	return nil
}

func (a *app) display() display.Display {
	return display.Display{
		Streams:       a.streams,
		Markdown:      a.config.Markdown,
		ShowReasoning: a.config.ShowReasoning,
		ShowUsage:     a.config.ShowUsage,
		ConfirmTokens: int(a.config.Limits.ConfirmTokens),
	}
}

func (a *app) roles() role.Library { return role.Library{Folder: a.config.Paths.Roles()} }

func (a *app) promptOptions(name string) term.PromptOptions {
	history := &term.History{Path: a.config.Paths.History(name), ReadOnly: a.config.NoSave, Mask: a.masker.Mask}
	return term.PromptOptions{History: history, Vi: a.config.ViMode}
}
