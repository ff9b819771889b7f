package repo

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"
)

// ID is the name of an object, as the bytes of its hash.
type ID string

// String returns the ID in hexadecimal, as git writes it.
func (id ID) String() string { return hex.EncodeToString([]byte(id)) }

// Names reports whether id is that of a blob with exactly this content, which is read through buffer.
func (id ID) Names(content io.Reader, size int64, buffer []byte) bool {
	hash := sha1.New()
	if len(id) == sha256.Size {
		hash = sha256.New()
	}
	_, _ = fmt.Fprintf(hash, "blob %d\x00", size) // a hash never fails
	_, err := io.CopyBuffer(hash, struct{ io.Reader }{content}, buffer)
	return err == nil && ID(hash.Sum(nil)) == id
}

// parseID accepts a whole ID in hexadecimal, other than the zeros that stand for no object.
func parseID(text string, size int) (ID, bool) {
	if len(text) != 2*size || strings.Trim(text, "0") == "" {
		return "", false
	}
	raw, err := hex.DecodeString(text)
	return ID(raw), err == nil
}

// mentioned returns the objects that one of git's own files refers to. name is the file's path in the
// repository's folder, with slashes.
func mentioned(name string, data []byte, idSize int) []ID {
	if RoleOf(name) == IndexFile {
		index, _ := parseIndex(string(data), idSize) // git could not use a damaged one either
		return index.objects()
	}
	if IsTable(name) {
		return nil // what is in force takes all the tables to tell
	}
	var ids []ID
	for line := range bytes.Lines(data) {
		// Every such file has its IDs first on a line. What follows may be a message that quotes others.
		fields := strings.Fields(strings.TrimPrefix(string(line), "^"))
		for _, field := range fields[:min(len(fields), 2)] {
			if id, ok := parseID(field, idSize); ok {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// Dropped returns the objects that one of git's files referred to when it held before, and does not
// with after.
func Dropped(name string, before, after []byte, idSize int) []ID {
	kept := mentioned(name, after, idSize)
	slices.Sort(kept)
	return slices.DeleteFunc(mentioned(name, before, idSize), func(id ID) bool {
		_, isKept := slices.BinarySearch(kept, id)
		return isKept
	})
}
