//go:build linux || darwin

package checkpoint

import (
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// attributesAt returns the extended attributes that can be read, sorted, each as NAME NUL HEX NUL.
func attributesAt(path string) string {
	list := fetch(func(buffer []byte) (int, error) { return unix.Llistxattr(path, buffer) })
	if len(list) == 0 {
		return ""
	}
	var attributes strings.Builder
	for _, name := range slices.Sorted(strings.SplitSeq(strings.TrimSuffix(string(list), "\x00"), "\x00")) {
		value := fetch(func(buffer []byte) (int, error) { return unix.Lgetxattr(path, name, buffer) })
		if value != nil {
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

func parseAttributes(attributes string) map[string]string {
	values := map[string]string{}
	for fields := strings.Split(attributes, "\x00"); len(fields) >= 2; fields = fields[2:] {
		values[fields[0]] = fields[1]
	}
	return values
}

// changeAttributes takes the attributes of path from one set to another. Those that are the system's
// to give, such as security labels, are let go if it refuses.
func changeAttributes(path, from, to string) error {
	have, want := parseAttributes(from), parseAttributes(to)
	both := maps.Clone(have)
	maps.Copy(both, want)
	// "user" before "system", since an ACL can take away the right to set the others.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(both))) {
		old, had := have[name]
		text, wanted := want[name]
		var err error
		switch {
		case !wanted:
			err = unix.Lremovexattr(path, name)
		case !had || old != text:
			value, _ := hex.DecodeString(text) // the list has a checksum
			err = unix.Lsetxattr(path, name, value, 0)
		}
		isSystems := strings.HasPrefix(name, "security.") || strings.HasPrefix(name, "com.apple.")
		if err != nil && !isSystems {
			return fmt.Errorf("setting %s: %w", name, err)
		}
	}
	return nil
}
