// Package provider works out, from flags, environment and config, which service to talk to, at
// what address, with which key and model, and remembers where each answer came from.
package provider

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"nacre/internal/base/hint"
	"nacre/internal/base/problem"
	"nacre/internal/base/suggest"
	"nacre/internal/config"
	"nacre/internal/llm"
)

const modelVariable = "NACRE_MODEL"

// Spec is one provider's settings, resolved. Making one runs nothing and contacts nobody.
type Spec struct {
	Name    string
	Service llm.Service // for a custom endpoint, only the protocol and dialect
	Table   config.Provider

	Address config.Value // zero where it is the service's own
	Model   config.Value
	Key     config.Value
	// Slot is the account or region for a service whose address has one.
	Slot config.Value
	// Headers are the table's, unless a variable has sent requests to another host.
	Headers config.Headers
	// KeyCommand supplies the key when Key is not set.
	KeyCommand string
	// WantedKey names the variable for a key that is required but absent, or is empty.
	WantedKey string

	fullURL bool // Address is the chat URL itself rather than a base
}

// Names returns the providers that cfg knows: the user's own, then the built-in ones.
func Names(cfg *config.Config) []string {
	names := customNames(cfg)
	for _, service := range llm.Services() {
		names = append(names, service.Name)
	}
	return names
}

func customNames(cfg *config.Config) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(cfg.Providers)), func(name string) bool {
		_, builtIn := llm.FindService(name)
		return builtIn
	})
}

// Describe resolves the provider that name, or its alias, refers to in any letter case.
func Describe(cfg *config.Config, name string) (Spec, error) {
	service, builtIn := llm.FindService(name)
	spec := Spec{Name: service.Name, Service: service}
	for _, configured := range slices.Sorted(maps.Keys(cfg.Providers)) {
		other, _ := llm.FindService(configured)
		isAlias := builtIn && other.Name == service.Name
		if strings.EqualFold(configured, name) || isAlias {
			spec.Name, spec.Table = configured, cfg.Providers[configured]
		}
	}
	if spec.Name == "" {
		return Spec{}, noSuchProvider(name, Names(cfg))
	}
	// A built-in name that is given another protocol is the user's own endpoint under that name.
	if protocol := string(spec.Table.Protocol); !builtIn || (protocol != "" && !service.Speaks(protocol)) {
		if spec.Table.BaseURL == "" {
			cause := fmt.Sprintf("[providers.%s] in %s has no base_url", spec.Name, cfg.Paths.ConfigFile)
			return Spec{}, problem.Usage(cause, `add one, such as base_url = "http://127.0.0.1:8080/v1"`)
		}
		spec.Service = llm.Service{Protocol: cmp.Or(protocol, llm.OpenAI)}
	}
	return spec, spec.resolve(cfg)
}

func noSuchProvider(name string, names []string) error {
	list := hint.Format("The providers are %s; `nacre setup` adds any compatible endpoint", strings.Join(names, ", "))
	providers := suggest.Vocabulary{Names: names, List: list}
	return problem.Usage(fmt.Sprintf("there is no provider %q", name), providers.Hint(name))
}

func (s *Spec) resolve(cfg *config.Config) error {
	fromTable := func(key, text string) config.Value {
		text = strings.TrimSpace(text)
		if text == "" {
			return config.Value{}
		}
		return config.Value{Text: text, Name: "providers." + s.Name + "." + key, Origin: cfg.Paths.ConfigFile}
	}
	env := cfg.Env
	service := s.Service
	envAddress := env.Lookup(prefixed(service, "URL_ENDPOINT"), service.BaseURLVar)
	s.Address = cmp.Or(envAddress, fromTable("base_url", s.Table.BaseURL))
	s.fullURL = strings.HasSuffix(envAddress.Name, "_URL_ENDPOINT")
	s.Model = cmp.Or(env.Lookup(modelVariable, prefixed(service, "MODEL")), fromTable("model", s.Table.Model))
	s.Slot = cmp.Or(env.Lookup(service.SlotVars...), fromTable("account_id", s.Table.AccountID))
	if strings.Contains(service.BaseURL, llm.Region) { // AWS_REGION is often set for other work
		s.Slot = cmp.Or(fromTable("region", s.Table.Region), env.Lookup(service.SlotVars...))
	}
	if s.BaseURLForKey() == s.Table.BaseURL {
		s.Headers = s.Table.Headers
	}

	keyVars, useTable := s.keySources(env, envAddress)
	s.Key = env.Lookup(keyVars...)
	if s.Key.Text == "" && useTable {
		s.Key = cmp.Or(fromTable("key", s.Table.Key), env.Lookup(s.Table.KeyEnv))
		s.KeyCommand = s.Table.KeyCommand
	}

	sendKey, stated, err := sendsKey(env, service)
	switch {
	case stated && !sendKey:
		s.Key, s.KeyCommand = config.Value{}, ""
	case s.HasKey(), len(s.Headers.Credentials(env)) > 0 && s.Table.KeyEnv == "":
	case s.Table.KeyEnv != strings.ToUpper(s.Table.KeyEnv) && useTable: // it may be the key itself
		s.WantedKey = "the variable that providers." + s.Name + ".key_env names"
	case s.Table.KeyEnv != "" && useTable:
		s.WantedKey = s.Table.KeyEnv
	case stated:
		s.WantedKey = prefixed(service, "URL_API")
	case len(service.KeyVars) > 0 && (s.Address.Text == "" || s.atOwnHost()):
		s.WantedKey = service.KeyVars[0]
	}
	return err
}

// keySources returns the variables that may supply the key, and whether the table may. A key that
// was set together with an address goes to no other, and no other key goes to that address.
func (s Spec) keySources(env config.Env, envAddress config.Value) (variables []string, useTable bool) {
	elsewhere := s.Address.Text != "" && !s.atOwnHost()
	if s.fullURL || env.Get(prefixed(s.Service, "URL_ENDPOINT")) == "" {
		variables = append(variables, prefixed(s.Service, "URL_API"))
	}
	useTable = s.Table.Key != "" || s.Table.KeyEnv != "" || s.Table.KeyCommand != ""
	if envAddress.Text != "" && s.Table.BaseURL != "" && s.hostOf(envAddress.Text) != s.hostOf(s.Table.BaseURL) {
		useTable = false
	}
	switch {
	case elsewhere && s.fullURL:
		return variables, useTable && s.Table.BaseURL != ""
	case elsewhere && envAddress.Text == "" && useTable:
		return nil, true
	}
	return append(variables, s.Service.KeyVars...), useTable
}

// prefixed returns the name of one of the service's PREFIX_ variables, or "" if it has no such one.
func prefixed(service llm.Service, suffix string) string {
	if service.VarPrefix == "" || (suffix != "MODEL" && !strings.HasSuffix(service.APIType, "_http")) {
		return ""
	}
	return service.VarPrefix + "_" + suffix
}

// sendsKey reads the switch PREFIX_API.
func sendsKey(env config.Env, service llm.Service) (send, stated bool, err error) {
	value := env.Lookup(prefixed(service, "API"))
	if value.Text == "" {
		return false, false, nil
	}
	if send, err = strconv.ParseBool(strings.ToLower(value.Text)); err != nil {
		// The value is not repeated, because it is probably the key.
		return false, false, problem.Usage(value.Source()+" must be true or false",
			"the key itself goes in "+prefixed(service, "URL_API"))
	}
	return send, true, nil
}

// Protocol returns the one to speak, and how far to prefer Responses to it. A service's name can lead to any
// server, such as llama.cpp behind OPENAI_BASE_URL, so elsewhere Responses is only tried.
func (s Spec) Protocol() (string, llm.API) {
	switch {
	case s.fullURL && llm.IsOpenAIs(s.Service.Protocol):
		if address, _, _ := strings.Cut(s.Address.Text, "?"); strings.HasSuffix(address, "/responses") {
			return llm.Responses, llm.ChatCompletions
		}
		return llm.OpenAI, llm.ChatCompletions
	case s.Table.Protocol != "":
		return string(s.Table.Protocol), llm.ChatCompletions
	case s.Service.Protocol != llm.Responses || s.Address.Text == "":
		return s.Service.Protocol, llm.ChatCompletions
	case s.Service.Name != "openai":
		return llm.OpenAI, llm.ResponsesFirst
	case s.atOwnHost():
		return llm.Responses, llm.ChatCompletions
	}
	return llm.OpenAI, llm.ResponsesFirstForGPT
}

// HasKey reports whether there is a key, or a command that gives one.
func (s Spec) HasKey() bool { return s.Key.Text != "" || s.KeyCommand != "" }

// KeySource says where the key comes from.
func (s Spec) KeySource() string {
	if s.Key.Text == "" && s.KeyCommand != "" {
		return "the output of providers." + s.Name + ".key_command"
	}
	return s.Key.Source()
}

// LacksSlot reports whether the address needs an account or a region that neither a setting nor the key gives.
func (s Spec) LacksSlot() bool {
	isInKey := s.Service.SlotInKey && strings.Contains(s.Key.Text, ":")
	return s.hasSlot() && s.Slot.Text == "" && !isInKey
}

func (s Spec) hasSlot() bool {
	address := cmp.Or(s.Address.Text, s.Service.BaseURL)
	isMarked := strings.Contains(address, llm.Account) || strings.Contains(address, llm.Region)
	return isMarked && len(s.Service.SlotVars) > 0
}

// SetSlot puts an account or a region in the spec and in table.
func (s *Spec) SetSlot(table *config.Provider, text string) {
	s.Slot.Text = text
	if strings.Contains(s.Service.BaseURL, llm.Region) {
		table.Region = text
	} else {
		table.AccountID = text
	}
}

// HeldKeys returns every key that cfg gives access to without running a command, in use or not.
func HeldKeys(cfg *config.Config) []string {
	var variables, keys []string
	for _, service := range llm.Services() {
		variables = append(append(variables, service.KeyVars...), prefixed(service, "URL_API"))
	}
	for _, table := range cfg.Providers {
		variables = append(variables, table.KeyEnv)
		keys = append(keys, strings.TrimSpace(table.Key))
		keys = append(keys, table.Headers.Credentials(cfg.Env)...)
	}
	for _, server := range cfg.MCP {
		variables = append(variables, server.KeyEnv)
		keys = append(keys, server.Headers.Credentials(cfg.Env)...)
	}
	keys = append(keys, cfg.BraveKey(), strings.TrimSpace(cfg.Web.BraveKey))
	for _, value := range cfg.Env.All(variables...) {
		keys = append(keys, value.Text)
	}
	for _, key := range keys {
		if _, token, joined := strings.Cut(key, ":"); joined { // ACCOUNT_ID:API_TOKEN
			keys = append(keys, token)
		}
	}
	return keys
}
