package secret

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"os"
	"slices"
	"strings"

	"nacre/internal/base/store"
)

// A placeholder is one word to a shell and to most languages, so models copy it intact.
const (
	placeholderWord   = "NACRE"
	placeholderPrefix = placeholderWord + "_SECRET_"
	placeholderDigits = 12
	placeholderLength = len(placeholderPrefix) + placeholderDigits
	hexDigits         = "0123456789abcdef"
)

// Placeholders returns the distinct placeholders in text.
func Placeholders(text string) []string {
	var found []string
	for at := nextPlaceholder(text, 0); at < len(text); at = nextPlaceholder(text, at+placeholderLength) {
		found = append(found, text[at:at+placeholderLength])
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// nextPlaceholder returns len(text) if there is none.
func nextPlaceholder(text string, from int) int {
	for len(text)-from >= placeholderLength {
		skipped := strings.Index(text[from:], placeholderPrefix)
		from += skipped
		if skipped < 0 || from+placeholderLength > len(text) {
			return len(text)
		}
		if beginsPlaceholder(text[from : from+placeholderLength]) {
			return from
		}
		from += len(placeholderPrefix)
	}
	return len(text)
}

// unfinishedPlaceholder returns where an ending that may grow into a placeholder starts, or len(text).
func unfinishedPlaceholder(text string) int {
	tail := lastOf(text, placeholderLength-1)
	if at := strings.LastIndexByte(tail, placeholderPrefix[0]); at >= 0 && beginsPlaceholder(tail[at:]) {
		return len(text) - len(tail) + at
	}
	return len(text)
}

func beginsPlaceholder(text string) bool {
	prefix := upTo(text, len(placeholderPrefix))
	return strings.HasPrefix(placeholderPrefix, prefix) && strings.TrimLeft(text[len(prefix):], hexDigits) == ""
}

// namer makes placeholders. It reads its key when the first is needed.
type namer struct {
	keyPath  string
	readOnly bool
	mac      hash.Hash
	scratch  []byte
}

func (n *namer) placeholder(value string) string {
	if n.mac == nil {
		n.mac = hmac.New(sha256.New, n.loadKey())
	}
	n.mac.Reset()
	n.scratch = append(n.scratch[:0], value...)
	n.mac.Write(n.scratch)
	n.scratch = n.mac.Sum(n.scratch[:0])
	var digits [placeholderDigits]byte
	hex.Encode(digits[:], n.scratch[:placeholderDigits/2])
	return placeholderPrefix + string(digits[:])
}

// loadKey returns a key that serves this run even if it cannot be kept.
func (n *namer) loadKey() []byte {
	stored := func() []byte {
		key, _ := os.ReadFile(n.keyPath)
		return key
	}
	if key := stored(); len(key) > 0 {
		return key
	}
	fresh := []byte(rand.Text())
	draft := n.keyPath + "." + rand.Text()
	if n.readOnly || store.Save(draft, fresh) != nil {
		return fresh
	}
	defer func() { _ = os.Remove(draft) }()
	// Unlike a rename, a link fails if another process got there first.
	if os.Link(draft, n.keyPath) != nil && len(stored()) == 0 {
		_ = os.Rename(draft, n.keyPath) // the file is empty, or the file system has no links
	}
	if key := stored(); len(key) > 0 {
		return key
	}
	return fresh
}
