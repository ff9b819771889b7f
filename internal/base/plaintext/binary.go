package plaintext

import "strings"

// isBinary tells a binary format from text that has NULs or is not UTF-8. NULs alone prove nothing: a
// crash or a rotation leaves runs of them in a log, and find -print0 puts one after each name.
func isBinary(raw string) bool {
	const (
		headerBytes      = 64
		bytesPerControl  = 50 // compressed data has one in twelve
		leastBetweenNULs = 3  // on average; UTF-16 with no byte order mark has one
		tarSignatureAt   = 257
	)
	content, controls, runsOfNULs := census(raw)
	if content == 0 || controls*bytesPerControl > content {
		return true
	}
	if runsOfNULs == 0 {
		return false
	}
	// A database or an archive can be nearly all text, but its header is not.
	start := strings.TrimLeft(raw, "\x00")
	_, controlsInHeader, _ := census(start[:min(len(start), headerBytes)])
	afterTarName := raw[min(len(raw), tarSignatureAt):]
	isTar := strings.HasPrefix(afterTarName, "ustar\x00") || strings.HasPrefix(afterTarName, "ustar  \x00")
	return controlsInHeader > 0 || isTar || content < runsOfNULs*leastBetweenNULs
}

// textControls are the control characters that terminals, printers and DOS put in text.
const textControls = "\a\b\t\n\v\f\r\x0e\x0f\x1a\x1b"

// census counts the bytes that are not NUL, the control characters among them that text does not
// have, and the runs of NULs.
func census(raw string) (content, controls, runsOfNULs int) {
	for at := range len(raw) {
		switch c := raw[at]; {
		case c >= ' ' && c != '\x7f':
			content++
		case c != 0:
			content++
			if strings.IndexByte(textControls, c) < 0 {
				controls++
			}
		case at == 0 || raw[at-1] != 0:
			runsOfNULs++
		}
	}
	return content, controls, runsOfNULs
}
