package provider

import (
	"cmp"
	"net"
	"net/url"
	"strings"

	"nacre/internal/base/problem"
	"nacre/internal/llm"
)

// addresses returns the provider's base URL, and its chat URL if that was given whole.
func (s Spec) addresses(slot string) (base, chat *url.URL, err error) {
	slot = url.PathEscape(slot)
	text := strings.NewReplacer(llm.Account, slot, llm.Region, slot).Replace(cmp.Or(s.Address.Text, s.Service.BaseURL))
	if s.Service.Protocol == llm.Ollama {
		text = ollamaURL(text)
	}
	if base, err = ParseURL(text, s.Address.Source()); err != nil {
		return nil, nil, err
	}
	if s.fullURL {
		chat = new(*base)
	}

	path := strings.TrimRight(base.Path, "/")
	switch s.Service.Protocol {
	case llm.OpenAI, llm.Responses:
		path = strings.TrimSuffix(strings.TrimSuffix(path, "/chat/completions"), "/responses")
		if s.Service.Name == "azure" && (path == "" || path == "/openai") { // as its portal gives the address
			path = "/openai/v1"
		}
	case llm.Anthropic: // Anthropic's own SDKs take the base without /v1
		path = strings.TrimSuffix(strings.TrimSuffix(path, "/messages"), "/v1") + "/v1"
	case llm.Gemini:
		path = cmp.Or(path, "/v1beta")
	case llm.Ollama:
		for _, suffix := range []string{"/api/chat", "/api/generate", "/api", "/v1"} {
			path = strings.TrimSuffix(path, suffix)
		}
	}
	base.Path, base.RawPath = path, ""
	return base, chat, nil
}

// ParseURL accepts an http or https URL. Its error names source, since text may hold a credential.
func ParseURL(text, source string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Hostname() == "" {
		return nil, problem.Usage(source+" is not an http or https URL",
			"write it in full, as in http://127.0.0.1:8080/v1")
	}
	return address, nil
}

// ollamaURL reads an address as Ollama reads OLLAMA_HOST: without a scheme the port is 11434, with
// one it is the scheme's. Since the same variable tells the server where to listen, an address that
// means "everywhere" is taken as this machine.
func ollamaURL(text string) string {
	scheme, rest, hasScheme := strings.Cut(strings.Trim(text, `"'`), "://")
	port := ""
	if !hasScheme {
		rest = scheme
		scheme, port = "http", "11434"
	}
	authority, path, _ := strings.Cut(rest, "/")
	credentials := authority[:strings.LastIndex(authority, "@")+1]
	authority = authority[len(credentials):]
	if authority == "ollama.com" && !hasScheme {
		scheme, port = "https", ""
	}

	host := strings.Trim(authority, "[]")
	if name, number, err := net.SplitHostPort(authority); err == nil {
		host, port = name, number
	}
	switch host {
	case "", "0.0.0.0":
		host = "127.0.0.1"
	case "::":
		host = "::1"
	}
	return scheme + "://" + credentials + strings.TrimSuffix(net.JoinHostPort(host, port), ":") + "/" + path
}

// hostOf returns the host and port of an address as it was typed, or "" if it is not a URL.
func (s Spec) hostOf(text string) string {
	if s.Service.Protocol == llm.Ollama {
		text = ollamaURL(text)
	}
	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil {
		return ""
	}
	return address.Host
}

func (s Spec) atOwnHost() bool {
	service, hosted := llm.ServiceAt(s.Service.Protocol, s.hostOf(s.Address.Text))
	return hosted && service.Name == s.Service.Name
}

// BaseURLForKey returns the base_url that a table needs for its key to go to the address in use.
// That is the table's own, unless a variable names a host that the key would be kept from.
func (s Spec) BaseURLForKey() string {
	sameHost := s.hostOf(s.Address.Text) == s.hostOf(s.Table.BaseURL)
	if sameHost || (s.Table.BaseURL == "" && (!s.fullURL || s.atOwnHost())) {
		return s.Table.BaseURL
	}
	return s.Address.Text
}
