package config

// Version is the format of config.toml that this release writes. A file without one is version 1.
const Version = 1

// Settings is the content of config.toml over the defaults. docs/configuration.md describes each key.
type Settings struct {
	Version       int     `toml:"version"`
	Provider      string  `toml:"provider"`
	SystemPrompt  string  `toml:"system_prompt"`
	Shell         string  `toml:"shell"`
	ShowReasoning bool    `toml:"show_reasoning"`
	ShowUsage     bool    `toml:"show_usage"`
	Markdown      bool    `toml:"markdown"`
	MaxHistory    Count   `toml:"max_history_messages"`
	SessionDays   Count   `toml:"session_days"`
	ViMode        bool    `toml:"vi_mode"`
	Allow         []Words `toml:"allow"`
	Sampling

	Providers map[string]Provider `toml:"providers"`
	Aliases   map[string]string   `toml:"aliases"`
	Prices    map[string]Price    `toml:"prices"`
	Tools     map[string]Tool     `toml:"tools"`
	MCP       map[string]Server   `toml:"mcp"`
	Web       Web                 `toml:"web"`
	Research  Research            `toml:"research"`
	Do        Do                  `toml:"do"`
	Assist    Assist              `toml:"assist"`
	Undo      Undo                `toml:"undo"`
	Preview   Preview             `toml:"preview"`
	Limits    Limits              `toml:"limits"`
}

// Provider is a [providers.NAME] table: a new endpoint, or changes to a built-in one.
type Provider struct {
	Protocol      Protocol  `toml:"protocol"`
	BaseURL       string    `toml:"base_url"`
	Model         string    `toml:"model"`
	Key           string    `toml:"key"`
	KeyEnv        string    `toml:"key_env"`
	KeyCommand    string    `toml:"key_command"`
	AccountID     string    `toml:"account_id"`
	Region        string    `toml:"region"`
	Dialect       string    `toml:"dialect"`
	Headers       Headers   `toml:"headers"`
	ExtraBody     ExtraBody `toml:"extra_body"`
	Fallback      Names     `toml:"fallback"`
	ContextWindow Count     `toml:"context_window"`
	KeepAlive     string    `toml:"keep_alive"`
	Sampling
}

// Do is the [do] table.
type Do struct {
	Enhance     bool  `toml:"enhance"`
	Summary     bool  `toml:"summary"`
	MaxRetries  Count `toml:"max_retries"`
	StreamDelay Count `toml:"stream_delay"`
	// Timeout is nil unless the user chose one, which matters: the default is gentler.
	Timeout *Count `toml:"timeout"`
}

// Assist is the [assist] table, for the assisted shell and `nacre init`.
type Assist struct {
	Fixes    Fixes    `toml:"fixes"`
	FixKey   Shortcut `toml:"fix_key"`
	WriteKey Shortcut `toml:"write_key"`
}

// Undo is the [undo] table.
type Undo struct {
	CheckpointFiles Count `toml:"checkpoint_files"`
	CheckpointMB    Count `toml:"checkpoint_mb"`
	// CheckpointSeconds and StoreMB are 0 for no limit.
	CheckpointSeconds Count `toml:"checkpoint_seconds"`
	StoreMB           Count `toml:"store_mb"`
	Days              Count `toml:"days"`
	Typed             Typed `toml:"typed"`
}

// Preview is the [preview] table.
type Preview struct {
	Seconds   Count `toml:"seconds"`
	DiskMB    Count `toml:"disk_mb"`
	MemoryMB  Count `toml:"memory_mb"`
	Processes Count `toml:"processes"`
}

// Limits is the [limits] table.
type Limits struct {
	PipedBytes Count `toml:"piped_bytes"`
	FileBytes  Count `toml:"file_bytes"`
	// ConfirmTokens is how many may be attached from files without a question, or 0 for any number.
	ConfirmTokens  Count `toml:"confirm_tokens"`
	ImageBytes     Count `toml:"image_bytes"`
	DocumentBytes  Count `toml:"document_bytes"`
	PageBytes      Count `toml:"page_bytes"`
	MessageChars   Count `toml:"message_chars"`
	OutputChars    Count `toml:"output_chars"`
	ToolRounds     Count `toml:"tool_rounds"`
	ToolSeconds    Count `toml:"tool_seconds"`
	SilenceSeconds Count `toml:"silence_seconds"`
	RequestRetries Count `toml:"request_retries"`
	// MonthlyUSD is 0 for no cap.
	MonthlyUSD Dollars `toml:"monthly_usd"`
}

// DefaultTimeout applies to a command when Do.Timeout is nil.
const DefaultTimeout Count = 120

// Defaults returns the settings of an empty file.
func Defaults() Settings {
	return Settings{
		Version:       Version,
		Sampling:      Sampling{Effort: EffortAuto},
		ShowReasoning: true,
		ShowUsage:     true,
		Markdown:      true,
		Do:            Do{Summary: true, MaxRetries: 3},
		Assist:        Assist{Fixes: FixesAuto, FixKey: "\x18f", WriteKey: "\x18w"},
		Web: Web{
			DuckDuckGoURL: "https://lite.duckduckgo.com/lite/",
			StartpageURL:  "https://www.startpage.com/",
			BraveURL:      "https://api.search.brave.com/res/v1/web/search",
			WeatherURL:    "https://wttr.in/",
			DictionaryURL: "https://api.dictionaryapi.dev/api/v2/entries/en/",
			WikipediaURL:  "https://{lang}.wikipedia.org/w/api.php",
			PageChars:     12_000,
		},
		Research: Research{
			Variants: 4, Candidates: 30, Parallel: 6, PageSeconds: 8,
			Sources: 5, MaxSources: 8, SourceChars: 3000, MinSources: 4, Retries: 2,
		},
		Undo:    Undo{CheckpointFiles: 250_000, CheckpointMB: 2048, Days: 7, Typed: TypedKnown},
		Preview: Preview{Seconds: 10, DiskMB: 256, MemoryMB: 2048, Processes: 256},
		Limits: Limits{
			PipedBytes:     2 << 30,
			FileBytes:      2 << 30,
			ConfirmTokens:  50_000,
			ImageBytes:     20 << 20,
			DocumentBytes:  50 << 20,
			PageBytes:      5 << 20,
			MessageChars:   50_000,
			OutputChars:    24_000,
			ToolRounds:     10,
			ToolSeconds:    60,
			SilenceSeconds: 300,
			RequestRetries: 3,
		},
	}
}
