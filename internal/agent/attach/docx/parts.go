package docx

import (
	"path"
	"slices"
	"strings"
)

// relationship leads from a part to another, or to an address outside the document.
type relationship struct{ kind, target string }

// relationships returns a part's relationships by id, or the whole archive's if part is empty.
func (a *archive) relationships(part string) map[string]relationship {
	found := map[string]relationship{}
	folder, file := path.Split(part)
	for e := range a.parse(folder + "_rels/" + file + ".rels").all("Relationship") {
		found[e.attribute("Id")] = relationship{path.Base(e.attribute("Type")), e.attribute("Target")}
	}
	return found
}

// related returns the names of a part's parts of that kind. Simple writers leave the relationships
// out, so failing those it returns the names that match Word's usual one.
func (a *archive) related(part, kind, usual string) []string {
	var names []string
	for _, relationship := range a.relationships(part) {
		if name, fromRoot := strings.CutPrefix(relationship.target, "/"); relationship.kind == kind && fromRoot {
			names = append(names, name)
		} else if relationship.kind == kind {
			names = append(names, path.Join(path.Dir(part), name))
		}
	}
	if len(names) == 0 {
		for _, file := range a.files.File {
			if matched, _ := path.Match(usual, file.Name); matched {
				names = append(names, file.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// single is related for a kind that a document has at most one of.
func (a *archive) single(part, kind string) string {
	names := a.related(part, kind, "word/"+kind+".xml")
	if len(names) == 0 {
		return ""
	}
	return names[0]
}
