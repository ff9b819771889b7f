package files

import (
	"strings"

	"nacre/internal/base/amount"
)

// folder is a node in a tree of names.
type folder struct {
	path    string // "" or with a slash at its end
	files   []string
	folders []*folder
	count   int // of the files in it, however deep
	isOpen  bool
}

// Listing describes files, whose names have slashes, in about that many tokens. Each line is a folder and
// the files in it. Folders are opened from the top down while there is room, and the rest are only counted.
func Listing(names []string, tokens int) string {
	top := treeOf(names)
	for len(top.files) == 0 && len(top.folders) == 1 {
		top = top.folders[0]
	}
	top.isOpen = true
	left := tokens - top.costOfOpening()
	for queue := top.folders; len(queue) > 0; queue = queue[1:] {
		if cost := queue[0].costOfOpening(); cost <= left {
			left -= cost
			queue[0].isOpen = true
			queue = append(queue[:len(queue):len(queue)], queue[0].folders...)
		}
	}
	var text strings.Builder
	top.write(&text, &tokens)
	return text.String()
}

func treeOf(names []string) *folder {
	top := &folder{}
	byPath := map[string]*folder{}
	for _, name := range names {
		in := top
		in.count++
		for {
			length := strings.IndexByte(name[len(in.path):], '/') + 1
			if length == 0 {
				break
			}
			path := name[:len(in.path)+length]
			if byPath[path] == nil {
				byPath[path] = &folder{path: path}
				in.folders = append(in.folders, byPath[path])
			}
			in = byPath[path]
			in.count++
		}
		in.files = append(in.files, name[len(in.path):])
	}
	return top
}

func (f *folder) closedLine() string { return f.path + " (" + amount.Of(f.count, "file") + ")\n" }

func (f *folder) costOfOpening() (tokens int) {
	for _, name := range f.files {
		tokens += tokensOf(name) + 1
	}
	for _, inner := range f.folders {
		tokens += tokensOf(inner.closedLine())
	}
	return tokens
}

// write takes what it writes from room, which only the top folder can run out of.
func (f *folder) write(text *strings.Builder, room *int) {
	if !f.isOpen {
		text.WriteString(f.closedLine())
		*room -= tokensOf(f.closedLine())
		return
	}
	if len(f.files) > 0 {
		f.writeFiles(text, room)
	}
	for i, inner := range f.folders {
		if *room < 0 {
			text.WriteString("and " + amount.Of(len(f.folders)-i, "more folder") + "\n")
			return
		}
		inner.write(text, room)
	}
}

func (f *folder) writeFiles(text *strings.Builder, room *int) {
	if f.path != "" {
		text.WriteString(f.path + ": ")
	}
	forFolders := 0 // a crowd of files is not to hide them
	if len(f.folders) > 0 && f.costOfOpening() > *room {
		forFolders = *room / 2
	}
	fitting := 0
	for ; fitting < len(f.files) && *room > forFolders; fitting++ {
		*room -= tokensOf(f.files[fitting]) + 1
	}
	text.WriteString(strings.Join(f.files[:fitting], ", "))
	if fitting < len(f.files) {
		text.WriteString(" and " + amount.Of(len(f.files)-fitting, "more file"))
	}
	text.WriteByte('\n')
}
