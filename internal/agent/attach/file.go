package attach

import (
	"slices"

	"nacre/internal/base/amount"
	"nacre/internal/message"
)

// File is an attachment with where it came from.
type File struct {
	Path string
	// Parts are its text or its image, followed for a PDF by the pages that are images. A folder has one
	// for each file.
	Parts []message.Part
}

// Parts returns the files as they go in a message.
func Parts(attached []File) []message.Part {
	var parts []message.Part
	for _, file := range attached {
		parts = append(parts, file.Parts...)
	}
	return parts
}

// Count returns how many files there are, those in folders included.
func Count(attached []File) (count int) {
	for _, file := range attached {
		count += max(file.inFolder(), 1)
	}
	return count
}

// inFolder returns how many files a folder has, and 0 for anything else.
func (f File) inFolder() int {
	if input := f.Parts[0].Input; input != nil {
		return input.Files
	}
	return 0
}

// Describe names files, or some of them, and says about how large they are together.
func Describe(attached []File) string {
	const mostNamed = 5
	var (
		names []string
		size  int64
	)
	for _, file := range attached {
		name := file.Path
		if count := file.inFolder(); count > 0 {
			name = amount.Of(count, "file") + " in " + name
		}
		names = append(names, name)
	}
	for _, part := range Parts(attached) {
		size += heldSize(part)
		if part.Input != nil && part.Input.IsLarge {
			size += part.Input.Size
		}
	}
	size = max(size, 1024) // less would be mostly the label
	return amount.List(names, mostNamed) + " (" + amount.Bytes(size) + ")"
}

func heldSize(part message.Part) int64 {
	if part.Image != nil {
		return int64(len(part.Image.Data))
	}
	return int64(len(part.Text))
}

// Merge returns older followed by newer, which replaces any file of the same path.
func Merge(older, newer []File) []File {
	return append(slices.DeleteFunc(older, func(old File) bool {
		return slices.ContainsFunc(newer, func(file File) bool { return file.Path == old.Path })
	}), newer...)
}
