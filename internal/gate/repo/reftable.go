package repo

import (
	"maps"
	"strings"
)

// tableList is the file that names the tables of a repository which keeps its refs in them, the oldest first.
const tableList = "reftable/tables.list"

// The kinds of value in a table's record. Git's technical/reftable document describes the format.
const (
	deletedRef = iota
	plainRef
	peeledRef
	symbolicRef
)

// readTables adds the refs of one stack of tables to the state. prefix is "", or the folder of a linked
// work tree with its slash.
func (s State) readTables(prefix string, read func(name string) []byte, idSize int) {
	for _, table := range strings.Fields(string(read(prefix + tableList))) {
		for name, value := range parseTable(string(read(prefix+"reftable/"+table)), idSize) {
			s[prefix+name] = value
		}
	}
	maps.DeleteFunc(s, func(name, value string) bool {
		return value == "" || RoleOf(name) == Trace // such as ORIG_HEAD, which is in the tables too
	})
}

// parseTable returns a table's refs, with "" for one that it deletes, as far as the table is sound.
func parseTable(data string, idSize int) map[string]string {
	file := &reader{rest: data}
	if file.take(4) != "REFT" {
		return nil
	}
	version := file.number(1)
	file.take(3 + 8 + 8) // the size of a block, and the range of updates
	if version == 2 {
		file.take(4) // the name of the hash
	}
	refs := map[string]string{}
	header := len(data) - len(file.rest) // which counts towards the first block's length
	for file.take(1) == "r" {
		block := file.take(int(file.number(3)) - 4 - header)
		if len(block) < 2 {
			break
		}
		restarts := int((&reader{rest: block[len(block)-2:]}).number(2))
		records := block[:max(len(block)-2-3*restarts, 0)]
		(&reader{rest: records, idSize: idSize}).refRecords(refs)
		file.rest = strings.TrimLeft(file.rest, "\x00")
		header = 0
	}
	return refs
}

func (r *reader) refRecords(refs map[string]string) {
	for name := ""; r.rest != ""; {
		shared := r.varint()
		lengthAndKind := r.varint()
		if shared < 0 || shared > len(name) {
			return
		}
		name = name[:shared] + r.take(lengthAndKind>>3)
		r.varint() // the update that wrote it
		var value string
		switch lengthAndKind & 7 {
		case deletedRef:
		case plainRef:
			value = ID(r.take(r.idSize)).String()
		case peeledRef:
			value = ID(r.take(r.idSize)).String()
			r.take(r.idSize)
		case symbolicRef:
			value = symbolic + r.take(r.varint())
		default:
			return
		}
		if r.failed {
			return
		}
		refs[name] = value
	}
}

// IsTable reports whether a file in a repository's folder is one of the tables of refs, or their list.
func IsTable(name string) bool {
	return RoleOf(name) == Ref && strings.Contains("/"+name, "/reftable/") && !strings.HasPrefix(name, "refs/")
}
