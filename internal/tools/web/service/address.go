package service

import (
	"errors"
	"maps"
	"net/url"
	"strings"
)

// Address parses a configured address. One that names only a host is given standardPath.
func Address(configured, standardPath string) (*url.URL, error) {
	address, err := url.Parse(configured)
	if err != nil || !IsWeb(address) {
		return nil, errors.New("the configured address is not an http or https URL")
	}
	if address.Path == "" || address.Path == "/" {
		address.Path = standardPath
	}
	return address, nil
}

// IsWeb reports whether address is an absolute http or https URL.
func IsWeb(address *url.URL) bool {
	return (address.Scheme == "http" || address.Scheme == "https") && address.Hostname() != ""
}

// Same reports whether to is at the same place as from, or is its upgrade to https.
func Same(from, to *url.URL) bool {
	return strings.EqualFold(from.Host, to.Host) && (to.Scheme == from.Scheme || to.Scheme == "https")
}

// WithQuery returns address with query added to the parameters that it has.
func WithQuery(address *url.URL, query url.Values) *url.URL {
	result, all := *address, address.Query()
	maps.Copy(all, query)
	result.RawQuery = all.Encode()
	return &result
}

// WithSegment returns address with text as one more segment of its path, whatever text holds.
func WithSegment(address *url.URL, text string) *url.URL {
	escaped := url.PathEscape(text)
	if strings.Trim(text, ".") == "" {
		escaped = strings.Repeat("%2E", len(text))
	}
	result := *address
	result.RawPath = strings.TrimSuffix(address.EscapedPath(), "/") + "/" + escaped
	result.Path, _ = url.PathUnescape(result.RawPath) // both parts were just escaped
	return &result
}
