package llm

import (
	"path"
	"slices"
	"strings"

	"nacre/internal/llm/anthropic"
	"nacre/internal/llm/openai"
)

// The protocols, by the names that the config uses.
const (
	OpenAI    = "openai"
	Responses = "responses"
	Anthropic = "anthropic"
	Gemini    = "gemini"
	Ollama    = "ollama"
)

// IsOpenAIs reports whether protocol is one of OpenAI's two, which a service serves at one address.
func IsOpenAIs(protocol string) bool { return protocol == OpenAI || protocol == Responses }

// API says how far a client of the protocol OpenAI prefers Responses.
type API = openai.API

// The values of API.
const (
	ChatCompletions      = openai.ChatCompletions
	ResponsesFirst       = openai.ResponsesFirst
	ResponsesFirstForGPT = openai.ResponsesFirstForGPT
)

// Dialect is how a service differs from plain Chat Completions.
type Dialect = openai.Dialect

// Account and Region mark the place in a Service's BaseURL for the part that differs between users.
const (
	Account = "{account}"
	Region  = "{region}"
)

// Service is a provider that nacre knows without being told.
type Service struct {
	Name     string
	Alias    string
	Protocol string
	BaseURL  string
	Dialect  Dialect

	// Model is the default. If Newest is set and finds a model in the live list, that wins.
	Model  string
	Newest func([]Model) string
	// Deploys is set if its models go by names that the user gave them, which it does not list.
	Deploys bool

	KeyVars    []string // variables that hold its key, in order of preference; none if it is keyless
	BearerVar  string   // the one among KeyVars whose value goes as a bearer token
	BearerOnly bool     // any key does
	// SlotVars hold what goes in the marked place of BaseURL, which users know as SlotName.
	SlotVars   []string
	SlotName   string
	SlotInKey  bool // the key may come after it, with a colon between
	BaseURLVar string
	// VarPrefix begins the variables PREFIX_MODEL and, for some, PREFIX_URL_ENDPOINT, PREFIX_API
	// and PREFIX_URL_API. APIType is the value of API_TYPE that selects the service.
	VarPrefix string
	APIType   string

	KeyPage  string // where a key is made
	OpenList bool   // it lists its models for anyone, so a list says nothing of the key
	// LastResort keeps the service from being chosen unasked while any other would work, and its name from
	// being taken for a provider when other words follow it.
	LastResort bool
}

// Services returns the built-in services, in the order in which one is chosen when several would work.
func Services() []Service { return slices.Clone(services) }

var services = []Service{
	{
		Name: "anthropic", Alias: "claude", Protocol: Anthropic, BaseURL: "https://api.anthropic.com/v1",
		Model: "claude-opus-5-5", Newest: anthropic.NewestOpus,
		KeyVars: []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}, BearerVar: "ANTHROPIC_AUTH_TOKEN",
		BaseURLVar: "ANTHROPIC_BASE_URL", VarPrefix: "ANTHROPIC", APIType: "anthropic_http",
		KeyPage: "https://platform.claude.com/settings/keys",
	},
	{
		Name: "openai", Protocol: Responses, BaseURL: "https://api.openai.com/v1",
		Dialect: openai.Dialect{Effort: openai.EffortFieldGPT, NewCapName: true},
		Model:   "gpt-6-luna", KeyVars: []string{"OPENAI_API_KEY"},
		BaseURLVar: "OPENAI_BASE_URL", VarPrefix: "OPENAI", APIType: "openai_http",
		KeyPage: "https://platform.openai.com/api-keys",
	},
	{
		Name: "gemini", Protocol: Gemini, BaseURL: "https://generativelanguage.googleapis.com/v1beta",
		Model: "gemini-flash-latest", KeyVars: []string{"GEMINI_API_KEY", "GEMINI_API", "GOOGLE_API_KEY"},
		VarPrefix: "GEMINI", APIType: "gemini",
		KeyPage: "https://aistudio.google.com/apikey",
	},
	{
		Name: "openrouter", Protocol: OpenAI, BaseURL: "https://openrouter.ai/api/v1",
		Dialect: openai.Dialect{Effort: openai.EffortObject, CachesClaude: true},
		Model:   "~google/gemini-flash-latest", KeyVars: []string{"OPENROUTER_API_KEY"},
		KeyPage: "https://openrouter.ai/keys", OpenList: true,
	},
	{
		Name: "groq", Protocol: OpenAI, BaseURL: "https://api.groq.com/openai/v1",
		Dialect: openai.Dialect{Effort: openai.EffortField, NewCapName: true},
		Model:   "openai/gpt-oss-120b", KeyVars: []string{"GROQ_API_KEY"},
		KeyPage: "https://console.groq.com/keys",
	},
	{
		Name: "together", Protocol: OpenAI, BaseURL: "https://api.together.ai/v1",
		Dialect: openai.Dialect{Effort: openai.EnabledObject, UsageUnasked: true},
		Model:   "openai/gpt-oss-120b", KeyVars: []string{"TOGETHER_API_KEY"},
		KeyPage: "https://api.together.ai/settings/api-keys",
	},
	{
		Name: "cerebras", Protocol: OpenAI, BaseURL: "https://api.cerebras.ai/v1",
		Dialect: openai.Dialect{Effort: openai.EffortField, NewCapName: true, UsageUnasked: true},
		Model:   "gpt-oss-120b", KeyVars: []string{"CEREBRAS_API_KEY"},
		KeyPage: "https://cloud.cerebras.ai",
	},
	{
		Name: "novita", Protocol: OpenAI, BaseURL: "https://api.novita.ai/openai/v1",
		Dialect: openai.Dialect{UsageUnasked: true},
		Model:   "openai/gpt-oss-120b", KeyVars: []string{"NOVITA_API_KEY"},
		KeyPage: "https://novita.ai/settings/key-management", OpenList: true,
	},
	{
		Name: "cloudflare", Protocol: OpenAI,
		BaseURL: "https://api.cloudflare.com/client/v4/accounts/" + Account + "/ai/v1",
		Dialect: openai.Dialect{DefaultCap: 8192, SearchesModels: true},
		Model:   "@cf/google/gemma-4-26b-a4b-it", KeyVars: []string{"CLOUDFLARE_API_KEY"},
		SlotVars: []string{"CLOUDFLARE_ACCOUNT_ID"}, SlotName: "account id", SlotInKey: true,
		KeyPage: "https://dash.cloudflare.com/profile/api-tokens",
	},
	{
		Name: "nvidia", Protocol: OpenAI, BaseURL: "https://integrate.api.nvidia.com/v1",
		Model: "nvidia/nemotron-3-ultra-550b-a55b", KeyVars: []string{"NVIDIA_API_KEY"},
		KeyPage: "https://build.nvidia.com", OpenList: true,
	},
	{
		Name: "ollama", Protocol: Ollama, BaseURL: "http://127.0.0.1:11434", BaseURLVar: "OLLAMA_HOST",
	},
	{
		Name: "ollama-cloud", Protocol: Ollama, BaseURL: "https://ollama.com",
		Model: "gpt-oss:120b", KeyVars: []string{"OLLAMA_API_KEY"},
		KeyPage: "https://ollama.com/settings/keys", OpenList: true,
	},
	{
		Name: "azure", Protocol: Responses, BaseURL: "https://" + Account + ".openai.azure.com/openai/v1",
		Dialect: openai.Dialect{Effort: openai.EffortFieldGPT, NewCapName: true},
		Deploys: true, KeyVars: []string{"AZURE_OPENAI_API_KEY"}, BaseURLVar: "AZURE_OPENAI_ENDPOINT",
		SlotVars: []string{"AZURE_RESOURCE_NAME"}, SlotName: "resource name",
		KeyPage: "https://portal.azure.com", LastResort: true,
	},
	{
		Name: "bedrock", Protocol: Anthropic, BaseURL: "https://bedrock-mantle." + Region + ".api.aws/anthropic",
		Model:   "anthropic.claude-haiku-5-5",
		KeyVars: []string{"AWS_BEARER_TOKEN_BEDROCK"}, BearerOnly: true,
		SlotVars: []string{"AWS_REGION", "AWS_DEFAULT_REGION"}, SlotName: "region",
		KeyPage: "https://console.aws.amazon.com/bedrock", LastResort: true,
	},
	{
		Name: "deepseek", Protocol: OpenAI, BaseURL: "https://api.deepseek.com",
		Dialect: openai.Dialect{Effort: openai.ThinkingObject, NoSchemas: true, AllReasoning: true},
		Model:   "deepseek-flash", KeyVars: []string{"DEEPSEEK_API_KEY"},
		KeyPage: "https://platform.deepseek.com/api_keys", LastResort: true,
	},
	{
		Name: "mistral", Protocol: OpenAI, BaseURL: "https://api.mistral.ai/v1",
		Dialect: openai.Dialect{Effort: openai.EffortField, UsageUnasked: true, Mistral: true},
		Model:   "mistral-medium-latest", KeyVars: []string{"MISTRAL_API_KEY"},
		KeyPage: "https://console.mistral.ai/api-keys", LastResort: true,
	},
	{
		Name: "xai", Protocol: Responses, BaseURL: "https://api.x.ai/v1",
		Dialect: openai.Dialect{Effort: openai.EffortField, NewCapName: true},
		Model:   "grok-4.7", KeyVars: []string{"XAI_API_KEY"},
		KeyPage: "https://console.x.ai", LastResort: true,
	},
}

// FindService returns the service with that name or alias, in any letter case.
func FindService(name string) (Service, bool) {
	name = strings.ToLower(name)
	return findService(func(s Service) bool { return name != "" && (s.Name == name || s.Alias == name) })
}

// ServiceAt returns the hosted service that speaks protocol at host.
func ServiceAt(protocol, host string) (Service, bool) {
	return findService(func(s Service) bool {
		address, hosted := strings.CutPrefix(s.BaseURL, "https://")
		own, _, _ := strings.Cut(address, "/")
		pattern := strings.Replace(strings.Replace(own, Account, "*", 1), Region, "*", 1)
		matches, _ := path.Match(pattern, strings.ToLower(host))
		return hosted && matches && s.Speaks(protocol)
	})
}

// Speaks reports whether protocol is the service's own, or the other of OpenAI's.
func (s Service) Speaks(protocol string) bool {
	return s.Protocol == protocol || (IsOpenAIs(s.Protocol) && IsOpenAIs(protocol))
}

func findService(matches func(Service) bool) (Service, bool) {
	if at := slices.IndexFunc(services, matches); at >= 0 {
		return services[at], true
	}
	return Service{}, false
}
