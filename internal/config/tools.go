package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"nacre/internal/base/lazy"
)

// Tool is a [tools.NAME] table: a program of the user's that a model may call.
type Tool struct {
	Description string    `toml:"description"`
	Parameters  Schema    `toml:"parameters"`
	Program     Program   `toml:"program"`
	Env         Variables `toml:"env"`
	Trusted     bool      `toml:"trusted"`
}

// Server is an [mcp.NAME] table, which has a Program or a URL.
type Server struct {
	Program Program   `toml:"program"`
	Env     Variables `toml:"env"`
	URL     Address   `toml:"url"`
	KeyEnv  string    `toml:"key_env"`
	Headers Headers   `toml:"headers"`
	Trusted Trust     `toml:"trusted"`
	Enabled *bool     `toml:"enabled"`
	// Tools are patterns that choose among the server's tools.
	Tools Names `toml:"tools"`
	// Roots is nil for the usual ones, and empty for none.
	Roots Names `toml:"roots"`
}

// IsOn reports whether the server is used without being named.
func (s Server) IsOn() bool { return s.Enabled == nil || *s.Enabled }

// Web is the [web] table.
type Web struct {
	Engines       []Engine `toml:"engines"`
	DuckDuckGoURL Address  `toml:"duckduckgo_url"`
	StartpageURL  Address  `toml:"startpage_url"`
	SearXNGURL    Address  `toml:"searxng_url"`
	BraveURL      Address  `toml:"brave_url"`
	BraveKey      string   `toml:"brave_key"`
	WeatherURL    Address  `toml:"weather_url"`
	DictionaryURL Address  `toml:"dictionary_url"`
	WikipediaURL  Address  `toml:"wikipedia_url"`
	WiktionaryURL Address  `toml:"wiktionary_url"`
	AllowHosts    []string `toml:"allow_hosts"`
	Contact       string   `toml:"contact"`
	PageChars     Count    `toml:"page_chars"`
}

// BraveKey returns the key for Brave's search API, or "".
func (c *Config) BraveKey() string {
	return cmp.Or(c.Env.Get("BRAVE_API_KEY"), strings.TrimSpace(c.Web.BraveKey))
}

// WiktionaryURL returns the fallback for the dictionary. A dictionary of the user's own has none unless they
// name one, since they may have chosen it to keep their words from the public services.
func (c *Config) WiktionaryURL() string {
	if c.Web.WiktionaryURL == "" && c.Web.DictionaryURL == Defaults().Web.DictionaryURL {
		return "https://en.wiktionary.org/"
	}
	return string(c.Web.WiktionaryURL)
}

// Engines returns the search engines in the order to try them. Unless the user has listed them, any
// that they have set up come first.
func (c *Config) Engines() (names []string) {
	listed := c.Web.Engines
	if len(listed) == 0 {
		listed = []Engine{"searxng", "brave", "duckduckgo", "startpage"}
	}
	for _, engine := range listed {
		if len(c.Web.Engines) > 0 || c.lacks(engine) == "" {
			names = append(names, string(engine))
		}
	}
	return names
}

// lacks returns the setting that engine cannot do without, if that is missing.
func (c *Config) lacks(engine Engine) string {
	switch {
	case engine == "searxng" && c.Web.SearXNGURL == "":
		return "web.searxng_url"
	case engine == "brave" && c.BraveKey() == "":
		return "BRAVE_API_KEY or web.brave_key"
	}
	return ""
}

// Research is the [research] table.
type Research struct {
	Variants    Count `toml:"variants"`
	Candidates  Count `toml:"candidates"`
	Parallel    Count `toml:"parallel"`
	PageSeconds Count `toml:"page_seconds"`
	Sources     Count `toml:"sources"`
	MaxSources  Count `toml:"max_sources"`
	SourceChars Count `toml:"source_chars"`
	MinSources  Count `toml:"min_sources"`
	Retries     Count `toml:"retries"`
}

// Engine is the name of a search engine.
type Engine string

// UnmarshalText accepts the engines that nacre can use.
func (e *Engine) UnmarshalText(text []byte) error {
	return oneOf(e, text, []string{"duckduckgo", "startpage", "searxng", "brave"})
}

// Address is the URL of a web service.
type Address string

// UnmarshalText accepts an http or https URL. The error leaves it out, since it may hold a password.
func (a *Address) UnmarshalText(text []byte) error {
	*a = Address(strings.TrimSpace(string(text)))
	parsed, err := url.Parse(strings.ReplaceAll(string(*a), "{lang}", "en"))
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return errors.New("that is not an address that begins with http:// or https://")
	}
	return nil
}

// Program is a program's name and arguments.
type Program []string

// UnmarshalTOML accepts a list, or a string of plain words.
func (p *Program) UnmarshalTOML(value any) (err error) {
	line, isText := value.(string)
	switch {
	case !isText:
		*p, err = textList(value, `["server", "--port", "80"]`)
	case strings.ContainsAny(line, `"'|&;<>$*`+"`"):
		err = errors.New(`no shell reads the program, so write it as a list, ` +
			`such as ["python3", "my tool.py"] or ["sh", "-c", "a | b"]`)
	default:
		*p = strings.Fields(line)
	}
	return err
}

// Trust has a server's own names for the tools that need no approval, or "*".
type Trust []string

// UnmarshalTOML accepts a list, or true for all of the tools.
func (t *Trust) UnmarshalTOML(value any) (err error) {
	switch value {
	case true:
		*t = Trust{"*"}
	case false:
	default:
		*t, err = textList(value, `["search", "read"], or true for all`)
	}
	return err
}

func textList(value any, example string) ([]string, error) {
	items, isList := value.([]any)
	var list []string
	for _, item := range items {
		if text, isText := item.(string); isText {
			list = append(list, text)
		}
	}
	if !isList || len(list) < len(items) {
		return nil, errors.New("that must be a list of text in quotes, such as " + example)
	}
	return list, nil
}

// Variables are the variables to add to an environment.
type Variables map[string]string

// UnmarshalTOML accepts a table of text. Left to itself, the parser would ignore what is not a table.
func (v *Variables) UnmarshalTOML(value any) error {
	table, isTable := value.(object)
	*v = Variables{}
	for name, setting := range table {
		if text, isText := setting.(string); isText {
			(*v)[name] = text
		}
	}
	if !isTable || len(*v) < len(table) {
		return errors.New(`that must be a table of text in quotes, such as { LOG_LEVEL = "error", PORT = "80" }`)
	}
	return nil
}

// toolName is what every protocol accepts.
var toolName = lazy.Regexp(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

func (c *Config) checkTools() error {
	for _, engine := range c.Web.Engines {
		if setting := c.lacks(engine); setting != "" {
			return fmt.Errorf("web.engines has %s, which needs %s", engine, setting)
		}
	}
	const badName = "the name in [%s.%s] must be a letter and then letters, digits, _ or -"
	for name, tool := range c.Tools {
		switch {
		case !toolName().MatchString(name):
			return fmt.Errorf(badName, "tools", name)
		case len(tool.Program) == 0 || tool.Description == "":
			return fmt.Errorf("[tools.%s] needs a description and a program", name)
		}
	}
	for name, server := range c.MCP {
		switch {
		case !toolName().MatchString(name):
			return fmt.Errorf(badName, "mcp", name)
		case (len(server.Program) == 0) == (server.URL == ""):
			return fmt.Errorf("[mcp.%s] needs either a program or a url", name)
		case len(server.Headers) > 0 && server.URL == "":
			return fmt.Errorf("[mcp.%s] has headers, which are for a url; a program takes env", name)
		case server.Tools != nil && len(server.Tools) == 0:
			return fmt.Errorf("[mcp.%s] has an empty list of tools; enabled = false turns a server off", name)
		}
	}
	return nil
}
