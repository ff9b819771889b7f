// Package files lets a model read text that is too large to be sent whole, through the tools read_file and
// search_files. A [Scope] says what they may reach. Memory does not grow with the size of a file, and
// whatever they return has been masked in its context.
package files

import (
	"context"
	"io"
	"iter"

	"nacre/internal/message"
	"nacre/internal/secret"
	"nacre/internal/tools"
)

// The names of the tools.
const (
	Reading   = "read_file"
	Searching = "search_files"
)

// Scope is what the tools may reach.
type Scope interface {
	// Find returns what a model means by path. "" is the whole scope. use is nil outside a tool's call.
	Find(ctx context.Context, use *tools.Use, path string) (Found, error)
}

// Found is one file, or the files in a folder.
type Found struct {
	Files    iter.Seq[File]
	IsFolder bool
}

func one(file File) Found { return Found{Files: func(yield func(File) bool) { yield(file) }} }

// File is a text with the name that the model knows it by. One of path, spool and text holds it.
type File struct {
	Name string

	path  string
	spool *io.SectionReader
	text  string

	// fault is why it cannot be opened, if that is known beforehand.
	fault error
	// isText is set if the file is to be read whatever it begins with.
	isText bool
	// onRead hears when the model has been shown a part of the file. It may be nil.
	onRead func(content []byte)
	// index, if it is not nil, outlives one call.
	index *index
}

// Reader reads a scope for a model.
type Reader struct {
	Scope  Scope
	Masker *secret.Masker
	// Tokens is the most that one result may take up. 0 is DefaultTokens.
	Tokens int
}

// DefaultTokens is the size of a result for a model with a large window.
const DefaultTokens = 12_000

// Tools returns read_file and search_files.
func (r Reader) Tools() []tools.Tool { return []tools.Tool{r.readFile(), r.searchFiles()} }

func (r Reader) room() int {
	const least = 300
	if r.Tokens == 0 {
		return DefaultTokens
	}
	return max(r.Tokens, least)
}

func tokensOf(text string) int { return message.EstimateTokens(text, nil, nil) + 1 }
