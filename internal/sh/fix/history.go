package fix

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// ReadHistory returns the last commands in the history file of bash, zsh or fish, oldest first.
// It returns nil for another shell, or if there is no such file.
func ReadHistory(shell, home string, getenv func(string) string) []string {
	switch shell {
	case "bash":
		return bashHistory(tail(cmp.Or(getenv("HISTFILE"), filepath.Join(home, ".bash_history"))))
	case "zsh":
		folder := cmp.Or(getenv("ZDOTDIR"), home)
		in := func(name string) string { return filepath.Join(folder, name) }
		return zshHistory(tail(getenv("HISTFILE"), in(".zsh_history"), in(".histfile"), in(".zhistory")))
	case "fish":
		data := cmp.Or(getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
		return fishHistory(tail(filepath.Join(data, "fish", cmp.Or(getenv("fish_history"), "fish")+"_history")))
	}
	return nil
}

// tail returns the last whole lines of the first of the files that exists.
func tail(paths ...string) string {
	const most = 64 << 10
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		file, err := os.Open(path)
		if err != nil {
			continue
		}
		start := max(info.Size()-most, 0)
		data := make([]byte, info.Size()-start)
		n, _ := io.ReadFull(io.NewSectionReader(file, start, most), data)
		_ = file.Close()
		text := string(data[:n])
		if start > 0 {
			_, text, _ = strings.Cut(text, "\n")
		}
		return text
	}
	return ""
}

func bashHistory(text string) (commands []string) {
	for line := range strings.SplitSeq(text, "\n") {
		if line != "" && (line[0] != '#' || digits(line) != line[1:]) {
			commands = append(commands, line)
		}
	}
	return commands
}

func zshHistory(text string) (commands []string) {
	const meta, flipped = 0x83, 0x20 // zsh writes some bytes as meta, then the byte with one bit flipped
	var entry []byte
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == meta && i+1 < len(text):
			i++
			entry = append(entry, text[i]^flipped)
		case strings.HasPrefix(text[i:], "\\\n"):
			i++
			entry = append(entry, '\n')
		case text[i] != '\n':
			entry = append(entry, text[i])
		case len(entry) > 0:
			command := string(entry)
			stamp, rest, found := strings.Cut(command, ";")
			if found && strings.HasPrefix(stamp, ": ") && strings.Trim(stamp, ": 0123456789") == "" {
				command = rest
			}
			commands = append(commands, command)
			entry = entry[:0]
		}
	}
	return commands
}

func fishHistory(text string) (commands []string) {
	escapes := strings.NewReplacer(`\\`, `\`, `\n`, "\n")
	for line := range strings.SplitSeq(text, "\n") {
		if command, found := strings.CutPrefix(line, "- cmd: "); found {
			commands = append(commands, escapes.Replace(command))
		}
	}
	return commands
}
