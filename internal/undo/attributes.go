//go:build linux || darwin

package undo

import (
	"encoding/hex"
	"strings"

	"golang.org/x/sys/unix"
)

// readAttributes returns the extended attributes that can be read, each as NAME NUL HEX NUL.
func readAttributes(path string) string {
	var attributes strings.Builder
	names := fetch(func(buffer []byte) (int, error) { return unix.Llistxattr(path, buffer) })
	for name := range strings.FieldsFuncSeq(string(names), func(r rune) bool { return r == 0 }) {
		if value := fetch(func(buffer []byte) (int, error) { return unix.Lgetxattr(path, name, buffer) }); value != nil {
			attributes.WriteString(name + "\x00" + hex.EncodeToString(value) + "\x00")
		}
	}
	return attributes.String()
}

// fetch asks for a size and then for that many bytes. It returns nil if either fails.
func fetch(call func([]byte) (int, error)) []byte {
	size, err := call(nil)
	if err != nil || size > 1<<16 {
		return nil
	}
	buffer := make([]byte, size)
	if size > 0 {
		if size, err = call(buffer); err != nil {
			return nil
		}
	}
	return buffer[:size]
}

// writeAttributes sets those of the attributes that the user is allowed to set.
func writeAttributes(path, attributes string) {
	for fields := strings.Split(attributes, "\x00"); len(fields) >= 2; fields = fields[2:] {
		if value, err := hex.DecodeString(fields[1]); err == nil {
			_ = unix.Lsetxattr(path, fields[0], value, 0)
		}
	}
}
