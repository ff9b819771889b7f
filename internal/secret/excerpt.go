package secret

import (
	"bytes"
	"encoding/base64"
	"strings"
	"unicode/utf8"
)

// The lengths of a line of a private key.
const pemWidth, openSSHWidth = 64, 70

// unarmouredKeys finds a private key, or lines of one, with neither header nor footer. No run of base64 that is as
// long as such a line can lie between two of the bytes at which it looks.
func (s *scanner) unarmouredKeys() {
	for at := pemWidth - 1; at < len(s.text); at += pemWidth {
		if !mayBeInLongRun(s.text, at) {
			continue
		}
		first := extent{base64Std.skipBack(s.text, at), base64Std.skip(s.text, at)}
		if first.end-first.start >= pemWidth {
			first.end = s.unarmouredKey(first)
		}
		at = first.end
	}
}

// mayBeInLongRun looks at the few bytes on either side, without the branches that make a search slow in words.
func mayBeInLongRun(text string, at int) bool {
	const near = 12
	before, after := text[at-near:at+1], upTo(text, at+near)[at:]
	return classesIn(before)&^base64Std == 0 || classesIn(after)&^base64Std == 0
}

// unarmouredKey returns the end of the lines that begin with the run first. Nothing tells the middle of a key from
// that of a certificate, which is masked too. One line of 64 may as well be a digest.
func (s *scanner) unarmouredKey(first extent) (end int) {
	first.start = afterNameOrMark(s.text, first)
	line := first.in(s.text)
	if len(line) < pemWidth {
		return first.end
	}
	end, lines := linesAsWide(s.text, first)
	head, _ := base64.StdEncoding.DecodeString(line[:pemWidth])
	file, hasMargin := marginBefore(s.text, first.start)
	isKeyLine := hasMargin && (len(line) == pemWidth || len(line) == openSSHWidth) && endsAtBreak(s.text, first.end)
	// Hex is a list of digests, and encoded text is read in a layer.
	isBinary := isJumbled(line) && classesIn(line)&letter == letter && !isMostlyText(head)
	switch {
	case isArmoured(s.text, extent{first.start, end}):
	case beginsPrivateKey(head):
		s.add(first.start, end)
	case !isKeyLine || !isBinary || beginsPublicData(head):
	case lines > 1 || len(line) == openSSHWidth || SensitivePath(file):
		s.add(first.start, end)
	}
	return end
}

// afterNameOrMark returns the start of a run without a NAME= or a diff's +, which are base64 too.
func afterNameOrMark(text string, run extent) int {
	start := run.start + strings.LastIndexByte(strings.TrimRight(run.in(text), "="), '=') + 1
	if length := run.end - start; text[start] == '+' && (length == pemWidth+1 || length == openSSHWidth+1) {
		start++
	}
	return start
}

// linesAsWide returns the end and the number of the lines that are as wide as the run first, with a shorter last one.
func linesAsWide(text string, first extent) (end, lines int) {
	width := first.end - first.start
	for end, lines = first.end, 1; endsAtBreak(text, end) && lineEnd(text, end) < len(text); lines++ {
		start := lineEnd(text, end) + 1
		next := extent{end: space.skipBack(text, lineEnd(upTo(text, start+longestGap), start))}
		if next.start = max(base64Std.skipBack(text, next.end), start); next.start >= next.end {
			break
		}
		if text[next.start] == '+' && next.end-next.start == width+1 {
			next.start++
		}
		length := next.end - next.start
		_, hasMargin := marginBefore(text, next.start)
		if !hasMargin || length > width || !looksEncoded(next.in(text)) {
			break
		}
		end = next.end
		if length < width {
			return end, lines + 1
		}
	}
	return end, lines
}

func endsAtBreak(text string, end int) bool {
	end = blank.skip(text, end)
	return end == len(text) || lineBreak.has(text[end])
}

// marginBefore reports whether only what cat -n, diff or grep puts before a line stands before that position, and
// returns the name of the file if that is there.
func marginBefore(text string, at int) (file string, isMargin bool) {
	const marks = " \t0123456789:+-<>|"
	before := lastOf(text[:at], longestGap)
	before = before[strings.LastIndexByte(before, '\n')+1:]
	if strings.Trim(before, marks) == "" {
		return "", true
	}
	file, isFromGrep := strings.CutSuffix(before, ":")
	if !isFromGrep { // a line of context, where sha384- is no file
		file, isFromGrep = strings.CutSuffix(before, "-")
		isFromGrep = isFromGrep && strings.ContainsAny(file, "./_")
	}
	if number := digit.skipBack(file, len(file)); number < len(file) && oneOf(byteAt(file, number-1), ":-") {
		file = file[:number-1]
	}
	return file, isFromGrep && (nameChars | slash).all(file)
}

// isArmoured reports whether a header or a footer says what the lines are.
func isArmoured(text string, lines extent) bool {
	const reach = 200
	const header, footer = dashes + "BEGIN ", dashes + "END "
	before := lastOf(text[:lines.start], reach)
	beforeFooter, _, hasFooter := strings.Cut(upTo(text[lines.end:], reach), footer)
	followsHeader := strings.LastIndex(before, header) > strings.LastIndex(before, footer)
	return followsHeader || (hasFooter && !strings.Contains(beforeFooter, header))
}

// The tags of DER, in which keys and certificates are written.
const (
	derInteger  = 0x02
	derOctets   = 0x04
	derSequence = 0x30
)

// firstInSequence returns what follows the tag and the length with which head begins, or nil if it is no sequence.
func firstInSequence(head []byte) []byte {
	const longForm = 0x80
	if len(head) < 8 || head[0] != derSequence || head[1] > longForm+2 {
		return nil
	}
	return head[2+max(int(head[1])-longForm, 0):]
}

// beginsPrivateKey knows OpenSSH's format, and PKCS #1, PKCS #8 and SEC 1, which all begin with a version of 0 or 1.
func beginsPrivateKey(head []byte) bool {
	if version := firstInSequence(head); version != nil {
		isVersion := version[0] == derInteger && version[1] == 1 && version[2] <= 1
		return isVersion && (version[3] == derInteger || version[3] == derOctets || version[3] == derSequence)
	}
	return bytes.HasPrefix(head, []byte("openssh-key-v1\x00"))
}

// beginsPublicData knows a certificate, a request for one, and a public key.
func beginsPublicData(head []byte) bool {
	first := firstInSequence(head)
	return first != nil && first[0] == derSequence
}

// isMostlyText reports whether data is UTF-8 with no NUL, but for a character that is cut off at its end.
func isMostlyText(data []byte) bool {
	valid := bytes.ToValidUTF8(data, nil)
	return len(data)-len(valid) < utf8.UTFMax && !bytes.Contains(data, []byte{0})
}
