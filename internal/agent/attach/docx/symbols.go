package docx

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// script is whether text is raised or lowered.
type script int

const (
	baseline script = iota
	superscript
	subscript
)

// write uses Unicode's small digits and signs if they suffice, and otherwise ^(…) or _(…).
func (s script) write(text string) string {
	plain := []rune("0123456789+-−=()")
	small, sign := []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾"), "^"
	if s == subscript {
		small, sign = []rune("₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎"), "_"
	}
	if strings.Trim(text, string(plain)) != "" {
		return sign + "(" + text + ")"
	}
	return strings.Map(func(c rune) rune { return small[slices.Index(plain, c)] }, text)
}

// The Symbol font from 0x20 to 0x7E, and from 0xA0 to 0xE5. The rest is nearly all pieces of tall brackets.
const (
	symbolLow = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_" +
		"‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
	symbolHigh = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉" +
		"∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
)

// dingbat returns the nearest common character to the signs that forms and lists use, or "".
func dingbat(font string, code rune) string {
	var codes, signs string
	switch font {
	case "Wingdings":
		codes = "\x6f\x70\x71\x72\xa8\x78\xfd\xfe\xfb\xfc" + "\x4a\x4c\x28\x2a\x6c\x6e\xa1\xa4\xa7\xab" +
			"\xdf\xe0\xe1\xe2\xe7\xe8\xf0\xf3"
		signs = "☐☐☐☐☐☒☒☑✗✓" + "☺☹☎✉●■○◉▪★" + "←→↑↓←→⇨⇔"
	case "Wingdings 2":
		codes = "\x4f\x50\x51\x52\x53\x54\xa3"
		signs = "✗✓☒☑☒☒☐"
	case "Webdings":
		codes = "\x61\x63\x72"
		signs = "✓☐✗"
	}
	at := strings.IndexByte(codes, byte(code))
	if at < 0 || code > 0xff {
		return ""
	}
	return string([]rune(signs)[at])
}

func isSymbolFont(font string) bool {
	return font == "Symbol" || font == "Webdings" || strings.HasPrefix(font, "Wingdings")
}

// symbol returns the character that font shows for code, or else names the two.
func symbol(font string, code rune) string {
	const privateBase = 0xf000 // where Windows puts the characters of symbol fonts
	isPrivate := unicode.Is(unicode.Co, code)
	if !isPrivate && (!isSymbolFont(font) || code > 0xff || unicode.IsSpace(code)) {
		return string(code)
	}
	if code&^0xff == privateBase {
		code -= privateBase
	}
	switch {
	case font == "Symbol" && code >= 0x20 && code <= 0x7e:
		return string([]rune(symbolLow)[code-0x20])
	case font == "Symbol" && code >= 0xa0 && code <= 0xe5:
		return string([]rune(symbolHigh)[code-0xa0])
	}
	return cmp.Or(dingbat(font, code), fmt.Sprintf("[symbol %X in %.40s]", code, cmp.Or(font, "its font")))
}

// inFont returns the characters that font shows for text. An m in Symbol is the μ of μg.
func inFont(font, text string) string {
	if !isSymbolFont(font) {
		return text
	}
	var shown strings.Builder
	for _, code := range text {
		shown.WriteString(symbol(font, code))
	}
	return shown.String()
}

func hexRune(digits string) rune {
	code, err := strconv.ParseInt(digits, 16, 32)
	if err != nil || code < ' ' {
		return unicode.ReplacementChar
	}
	return rune(code)
}
