package repo

import (
	"maps"
	"slices"
	"strings"
)

// PackedRefs is the file that holds the refs which have no file of their own.
const PackedRefs = "packed-refs"

// parsePacked returns the refs in that file, each with its ID in hexadecimal.
func parsePacked(data []byte) State {
	refs := State{}
	for line := range strings.Lines(string(data)) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(name, "refs/") {
			refs[name] = id
		}
	}
	return refs
}

// Repack returns packed-refs with other values for some refs, where "" deletes one. It returns nil if the
// file gives them those values already. What tags peel to is left out, and git then looks that up.
func Repack(data []byte, values State) []byte {
	was := parsePacked(data)
	refs := maps.Clone(was)
	for name, value := range values {
		switch {
		case !strings.HasPrefix(name, "refs/") || strings.HasPrefix(value, symbolic):
		case value == "":
			delete(refs, name)
		default:
			refs[name] = value
		}
	}
	if maps.Equal(refs, was) {
		return nil
	}
	text := []byte("# pack-refs with: sorted \n")
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		text = append(text, refs[name]+" "+name+"\n"...)
	}
	return text
}
