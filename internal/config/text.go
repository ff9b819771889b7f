package config

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nacre/internal/base/amount"
)

// ReadText returns a file as UTF-8, honouring a byte order mark.
func ReadText(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	return decoded(data)
}

func decoded(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(data), err
}

const mostEditedBytes = 256 << 10

// ReadEdited is ReadText for a file that people edit: the config, an env file or a role. Its lines
// end in LF or CRLF. An error does not repeat the path.
func ReadEdited(path string) (string, error) {
	data, err := readStart(path, mostEditedBytes+1)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return "", pathErr.Err
	}
	if len(data) > mostEditedBytes {
		return "", errors.New("it is over the limit of " + amount.Bytes(mostEditedBytes))
	}
	text, err := decoded(data)
	if strings.ContainsRune(text, 0) {
		return "", errors.New("it is not UTF-8 text (UTF-16 with no byte order mark, perhaps)")
	}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return text, err
}

func readStart(path string, length int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, length))
}

// inAnyCase returns path, unless its name exists only in another letter case, as after a copy from
// a file system that ignores case.
func inAnyCase(path string) string {
	if _, err := os.Lstat(path); err == nil {
		return path
	}
	folder, name := filepath.Split(path)
	entries, _ := os.ReadDir(folder) // there may be none yet
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), name) {
			return folder + entry.Name()
		}
	}
	return path
}
