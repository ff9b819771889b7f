package secret

import "strings"

// binaryPatches returns the bodies of git's binary patches in text. They are compressed bytes in
// base85, which by chance spells names, signs and passwords.
func binaryPatches(text string) (patches []extent) {
	const header = "GIT binary patch\n"
	for end := 0; ; {
		skipped := strings.Index(text[end:], header)
		if skipped < 0 {
			return patches
		}
		start := end + skipped + len(header)
		end = start
		for line := range strings.Lines(text[start:]) {
			if !isPatchLine(strings.TrimSuffix(line, "\n")) {
				break
			}
			end += len(line)
		}
		patches = append(patches, extent{start, end})
	}
}

// isPatchLine reports whether a line begins or ends a hunk, or is a row of one. A row's first letter
// is its number of bytes, and five characters follow for every four of those.
func isPatchLine(line string) bool {
	if line == "" {
		return true
	}
	if kind, size, hasBlank := strings.Cut(line, " "); hasBlank {
		return (kind == "literal" || kind == "delta") && digit.all(size)
	}
	size := strings.IndexByte(base64Digits[:52], line[0]) + 1
	return size > 0 && len(line) == 1+(size+3)/4*5
}
