package term

import (
	"bytes"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/store"
)

// History is the lines typed at a prompt. The zero History is kept only in memory. Since it is a
// convenience, a file that cannot be read or written is passed over in silence.
type History struct {
	Path     string
	ReadOnly bool
	// Mask is applied to a line before it is stored. It must be set if Path is.
	Mask func(string) string

	loaded  bool
	entries []string
}

const (
	historyVersion = 1
	historyLength  = 1000
	longestEntry   = 64 << 10
)

// historyEntry is a line of the file. Each has its version, so that appending needs no header.
type historyEntry struct {
	Version int    `json:"version"`
	Text    string `json:"text"`
}

func (h *History) lines() []string {
	if h.loaded || h.Path == "" {
		return h.entries
	}
	h.loaded = true
	data, _ := os.ReadFile(h.Path)
	for line := range bytes.Lines(store.LastLines(data, historyLength)) {
		var entry historyEntry
		if json.Unmarshal(line, &entry) == nil && entry.Version == historyVersion {
			h.entries = append(h.entries, entry.Text)
		}
	}
	return h.entries
}

// Add records line, unless it is blank or repeats the last.
func (h *History) Add(line string) {
	lines := h.lines()
	repeats := len(lines) > 0 && lines[len(lines)-1] == line
	if repeats || strings.TrimSpace(line) == "" {
		return
	}
	h.entries = append(h.entries, line)
	if h.Path == "" || h.ReadOnly || len(line) > longestEntry {
		return
	}
	encoded, _ := json.Marshal(historyEntry{historyVersion, h.Mask(line)}, jsontext.AllowInvalidUTF8(true))
	_ = store.AddLine(h.Path, encoded, historyLength)
}
