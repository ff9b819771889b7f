package docx

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// linear returns the terms inside e on one line, as they would be typed: (a+b)/2, x², √(x+1).
func linear(e *element) string {
	var line []byte
	fractionAt := -1 // where the last term began, if it was a fraction
	for child := range e.all("") {
		next := term(child)
		if next == "" {
			continue
		}
		last, _ := utf8.DecodeLastRune(line)
		first, _ := utf8.DecodeRuneInString(next)
		multiplies := isOperand(first) || strings.ContainsRune("([√", first)
		if fractionAt >= 0 && multiplies { // ½mv is not 1/2mv
			fraction := string(line[fractionAt:])
			line = append(line[:fractionAt], "("+fraction+")"...)
		} else if isOperand(last) && (child.name == "f" || child.name == "func") { // nor is 3½ 31/2
			line = append(line, ' ')
		}
		fractionAt = -1
		if child.name == "f" {
			fractionAt = len(line)
		}
		line = append(line, next...)
	}
	return string(line)
}

func isOperand(c rune) bool { return unicode.IsLetter(c) || unicode.IsNumber(c) }

func term(e *element) string {
	properties := e.child(e.name + "Pr")
	part := func(name string) string { return linear(e.child(name)) }
	scripts := func() string { return scripted(subscript, part("sub")) + scripted(superscript, part("sup")) }
	switch e.name {
	case "t", "delText":
		return e.text
	case "del", "moveFrom", "ins", "moveTo":
		return format{}.changed(e).apply(linear(e))
	case "f":
		if properties.value("type") == "noBar" {
			return grouped(part("num")) + " choose " + grouped(part("den"))
		}
		return grouped(part("num")) + "/" + grouped(part("den"))
	case "sSup", "sSub", "sSubSup":
		return grouped(part("e")) + scripts()
	case "sPre":
		return " " + scripts() + grouped(part("e"))
	case "rad":
		if degree := part("deg"); degree != "" {
			return "root(" + degree + ", " + part("e") + ")"
		}
		return "√(" + part("e") + ")"
	case "nary":
		return sign(properties, "chr", "∫") + scripts() + " " + grouped(part("e"))
	case "d":
		inside := joined(e, "e", sign(properties, "sepChr", "|"), linear)
		return sign(properties, "begChr", "(") + inside + sign(properties, "endChr", ")")
	case "func":
		return part("fName") + bracketed(part("e"))
	case "limLow":
		return part("e") + "_(" + part("lim") + ")"
	case "limUpp":
		return part("e") + "^(" + part("lim") + ")"
	case "acc":
		return grouped(part("e")) + sign(properties, "chr", "\u0302")
	case "bar":
		if properties.value("pos") == "top" {
			return "overline" + bracketed(part("e"))
		}
		return "underline" + bracketed(part("e"))
	case "m":
		return "[" + joined(e, "mr", "; ", func(row *element) string { return joined(row, "e", ", ", linear) }) + "]"
	case "eqArr":
		return joined(e, "e", "; ", linear)
	}
	if strings.HasSuffix(e.name, "Pr") {
		return ""
	}
	return linear(e)
}

func scripted(s script, text string) string {
	if text == "" {
		return ""
	}
	return s.write(text)
}

// sign returns a character from properties. One that is set to nothing is absent, and not the usual one.
func sign(properties *element, name, usual string) string {
	if properties.child(name) == nil {
		return usual
	}
	return clipped(properties.value(name), utf8.UTFMax)
}

func joined(e *element, name, separator string, write func(*element) string) string {
	var parts []string
	for child := range e.all(name) {
		parts = append(parts, write(child))
	}
	return strings.Join(parts, separator)
}

// grouped brackets text unless it is one number or one sign.
func grouped(text string) string {
	if utf8.RuneCountInString(text) <= 1 || strings.Trim(text, "0123456789.") == "" {
		return text
	}
	return bracketed(text)
}

// bracketed puts text in brackets, unless one pair already holds all of it.
func bracketed(text string) string {
	depth := 0
	for at, c := range text {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth <= 0 && (at == 0 || at < len(text)-1) {
			break
		}
		if depth == 0 {
			return text
		}
	}
	return "(" + text + ")"
}
