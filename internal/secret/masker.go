// Package secret keeps secrets on the machine. A Masker swaps each for a placeholder on the way
// to a model or a file, and swaps it back in what the model returns.
package secret

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"slices"
	"strings"
	"sync"

	"nacre/internal/lazy"
	"nacre/internal/store"
)

// A placeholder is one word to a shell and to most languages, so models copy it intact.
const (
	placeholderPrefix = "NACRE_SECRET_"
	placeholderDigits = 12
	placeholderLength = len(placeholderPrefix) + placeholderDigits
)

var placeholderPattern = lazy.Regexp(placeholderPrefix + `[0-9a-f]{12}`)

// Masker knows the secrets of this process. It is safe for concurrent use.
type Masker struct {
	hashKey func() []byte

	mu     sync.RWMutex
	values []string // longest first, so that a secret inside another does not split it
}

// NewMasker returns a Masker whose placeholders are hashes under the key in the file keyPath, so
// they are the same in every run. Unless readOnly is set, the file is created when the first
// placeholder is needed.
func NewMasker(keyPath string, readOnly bool) *Masker {
	return &Masker{hashKey: sync.OnceValue(func() []byte { return loadHashKey(keyPath, readOnly) })}
}

func loadHashKey(path string, readOnly bool) []byte {
	if key, err := os.ReadFile(path); err == nil && len(key) > 0 {
		return key
	}
	fresh := []byte(rand.Text())
	if !readOnly {
		_ = store.Save(path, fresh) // if it cannot be kept, it still serves this run
	}
	return fresh
}

// dummies are what people give to servers that want a key and do not check it.
var dummies = []string{"anything", "whatever", "placeholder", "lm-studio", "lmstudio", "llama.cpp", "localhost", "not-needed", "not-required"}

// Hold adds secrets. Dummies and short words such as "none" are ignored, since masking those would
// garble ordinary text.
func (m *Masker) Hold(values ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, value := range values {
		distinctive := len(value) >= 8 || (len(value) >= 6 && strings.ContainsAny(value, "0123456789"))
		if distinctive && !slices.Contains(dummies, strings.ToLower(value)) && !slices.Contains(m.values, value) {
			m.values = append(m.values, value)
		}
	}
	slices.SortStableFunc(m.values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

func (m *Masker) held() []string {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return slices.Clone(m.values)
}

func (m *Masker) placeholder(value string) string {
	hash := hmac.New(sha256.New, m.hashKey())
	hash.Write([]byte(value))
	return placeholderPrefix + hex.EncodeToString(hash.Sum(nil))[:placeholderDigits]
}

// Mask returns text with a placeholder for each secret.
func (m *Masker) Mask(text string) string {
	for _, value := range m.held() {
		if strings.Contains(text, value) {
			text = strings.ReplaceAll(text, value, m.placeholder(value))
		}
	}
	return text
}

// Reveal returns the secret that a placeholder stands for, if this process holds it.
func (m *Masker) Reveal(placeholder string) (string, bool) {
	for _, value := range m.held() {
		if m.placeholder(value) == placeholder {
			return value, true
		}
	}
	return "", false
}

// Restore returns an answer with the secret for each placeholder. Those it cannot resolve stay,
// and so do those in a link, where one click would send the secret away.
func (m *Masker) Restore(text string) string {
	if !strings.Contains(text, placeholderPrefix) {
		return text
	}
	var restored strings.Builder
	copied := 0
	for _, match := range placeholderPattern().FindAllStringIndex(text, -1) {
		start, end := match[0], match[1]
		if value, ok := m.Reveal(text[start:end]); ok && !strings.Contains(lastWord(text[:start]), linkMark) {
			restored.WriteString(text[copied:start])
			restored.WriteString(value)
			copied = end
		}
	}
	return restored.String() + text[copied:]
}

const linkMark = "://"

func lastWord(text string) string { return text[strings.LastIndexAny(text, " \t\n")+1:] }

// Placeholders returns the distinct placeholders in text.
func Placeholders(text string) []string {
	if !strings.Contains(text, placeholderPrefix) {
		return nil
	}
	found := placeholderPattern().FindAllString(text, -1)
	slices.Sort(found)
	return slices.Compact(found)
}
