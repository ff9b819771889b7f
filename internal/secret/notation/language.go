package notation

import (
	"slices"
	"strings"

	"nacre/internal/base/fence"
	"nacre/internal/base/lazy"
)

// language is the syntax of a document.
type language int

const (
	unlabelled language = iota // it has to be told from the text
	unfamiliar                 // it has a label, but not one of those below
	shell
	fish
	powerShell
	yaml
	dotenv
	ini
	properties
	xmlOrHTML
	sql
	csv
	data          // JSON or TOML
	code          // a language whose strings have backslash escapes and no interpolation
	interpolating // one that also expands $name in double quotes
)

var labels = [...]string{
	unlabelled:    "text txt plain plaintext markdown md",
	shell:         "sh bash zsh ksh dash shell console shell-session terminal",
	fish:          "fish",
	powerShell:    "powershell pwsh ps1",
	yaml:          "yaml yml",
	dotenv:        "env dotenv",
	ini:           "ini cfg cnf service",
	properties:    "properties",
	xmlOrHTML:     "xml html xhtml plist svg",
	sql:           "sql mysql psql postgres postgresql pgsql sqlite tsql plsql",
	csv:           "csv",
	data:          "json jsonc json5 jsonl toml",
	code:          "python py javascript js jsx typescript ts tsx go java c cpp csharp cs rust rs swift lua",
	interpolating: "php kotlin kt groovy gradle",
}

// languageLabelled returns the language that a fence's label or a file's extension names.
func languageLabelled(label string) language {
	if label == "" {
		return unlabelled
	}
	for named, names := range labels {
		if slices.Contains(strings.Fields(names), strings.ToLower(label)) {
			return language(named)
		}
	}
	return unfamiliar
}

// blockAround narrows s to what follows the nearest fence, and returns that fence's label. A closing
// fence has none, so what follows it is judged as a bare file is.
func blockAround(s surroundings) (label string, block surroundings) {
	if !strings.Contains(s.before, "```") && !strings.Contains(s.before, "~~~") {
		return "", s
	}
	for end := lineStart(s.before, len(s.before)); end > 0; {
		start := lineStart(s.before, end-1)
		if opened, isFence := fence.Open(s.before[start:end]); isFence {
			return strings.TrimPrefix(opened.Language, "."), s.from(end)
		}
		end = start
	}
	return "", s
}

// layersIn returns the layers around a value in a document.
func layersIn(written language, s surroundings) []layer {
	if s.depth > deepestNesting {
		return []layer{plainOnly()}
	}
	switch written {
	case unlabelled, unfamiliar:
		return guessLayers(written, s)
	case shell:
		return shellLayers(s)
	case yaml:
		return yamlLayers(s)
	case dotenv:
		return dotenvLayers(s)
	case xmlOrHTML:
		return xmlLayers(s)
	case ini:
		return around(without(`#;"'\%$ `), s)
	case properties:
		return around(escapedBy(`\`, "").unless(func(value string) bool { return !isASCIILine(value) }), s)
	case csv:
		return csvLayers(s)
	}
	return stringLayers(written, s)
}

var (
	xmlElement = lazy.Regexp(`<[\w:.-]+(\s[^<>]*)?>[^<>]*$`)
	xmlInTag   = lazy.Regexp(`<[\w:.-]+\s[^<>]*=\s*("[^"<]*|'[^'<]*)$|<!\[CDATA\[[^\]]*$`)
	sqlClause  = lazy.Regexp(`(?i)^\s*(select\s.*\s(from|where)|insert\s+into|update\s+\S+\s+set|` +
		`(create|alter)\s+(user|role|login)|grant\s.*\sto|set\s+password)\b|` +
		`\bidentified\s+(with\s+\w+\s+)?by\b|\b(VALUES|WHERE|SET|WITH PASSWORD)[ (]`)
	assignment = lazy.Regexp(`^\s*([\w.-]+)(\s*)=`)
	iniSection = lazy.Regexp(`^\s*\[[\w .-]+\]\s*$`)
	// codeBeforeString ends the text before a string in code, but not a sentence before a quotation.
	codeBeforeString = lazy.Regexp(`(^\s+|[=(\[{]\s*|=>\s*|["'\d]\s*[:,]\s*|` +
		`\([^)]*,\s*|[{,]\s*\w+:\s*|[=(,]\s*[a-z@])$`)
	// sentence has a capitalised first word, a word that only prose has, or letters of another language.
	sentence = lazy.Regexp(`^[^A-Za-z]*([A-Z][a-z]*\b|$)|^\s*[|*#>]|[^\x00-\x7f]|` +
		`(^|\s)(is|was|are|be|it|the|an?|my|your|to|of|for|with|and|or|as|use|try)[\s:]`)
	thenCommand   = lazy.Regexp(`^ +[a-z./]`)
	bareTag       = lazy.Regexp(`<[\w:.-]+>\s*$`)
	fieldOfRecord = lazy.Regexp(`^\S*\w([,:;|])$`)
)

// guessLayers judges a document without a label that says enough, mostly by the value's own line.
func guessLayers(written language, s surroundings) []layer {
	lead := s.lead()
	if script, isScript := scriptAround(s); isScript {
		return shellLayers(script)
	}
	if strings.Contains(s.before, "<?php") {
		return stringLayers(interpolating, s)
	}
	if jsonSoFar().MatchString(s.before) {
		return stringLayers(data, s)
	}
	if isInXML(s) {
		return xmlLayers(s)
	}
	if isInYAML(s) {
		return yamlLayers(s)
	}
	quote, opening := openQuote(lead, `"'`)
	if quote == "'" && isInSQL(s) {
		return stringLayers(sql, s)
	}
	if match := assignment().FindStringSubmatch(lead); match != nil && !strings.Contains(lead, "(") {
		name := match[1]
		isSpaced := match[2] != ""
		inSection := slices.ContainsFunc(s.earlierLines(), isSectionHeader)
		switch {
		case quote == "" && !isSpaced && thenCommand().MatchString(s.after):
			return shellLayers(s.from(len(s.before) - len(lead)))
		case quote == "" && strings.Contains(name, "."):
			return layersIn(properties, s)
		case quote == "" && (isSpaced || inSection):
			return layersIn(ini, s)
		case !isSpaced && !inSection:
			return dotenvLayers(s)
		}
	}
	if written == unfamiliar {
		return stringLayers(unfamiliar, s)
	}
	if quote != "" && codeBeforeString().MatchString(lead[:opening]) {
		return stringLayers(unlabelled, s)
	}
	return proseLayers(s)
}

// proseLayers leaves a value as it is, unless its line shows that a program will read it.
func proseLayers(s surroundings) []layer {
	lead := s.lead()
	if inCodeSpan(lead) {
		span := s.inside(lead[strings.LastIndexByte(lead, '`')+1:], layer{}, "`")
		return layersIn(unlabelled, span)
	}
	if lead != "" && strings.TrimSpace(lead) == "" {
		return []layer{indented(lead)}
	}
	if match := fieldOfRecord().FindStringSubmatch(lead); match != nil && !isInURL(lead) {
		if separator := match[1]; separator != "," {
			return []layer{without(separator + `\`)}
		}
		return csvLayers(s)
	}
	// What is neither a sentence nor a lone word is a command or a setting, in some language.
	if strings.ContainsAny(lead, " \t=") && !sentence().MatchString(lead) && !isInURL(lead) {
		return stringLayers(unfamiliar, s)
	}
	return wordLayers(s)
}

func isSectionHeader(line string) bool {
	return strings.Contains(line, "[") && iniSection().MatchString(line)
}

func isInXML(s surroundings) bool {
	const longestTag = 1 << 10
	recent := s.before[max(len(s.before)-longestTag, 0):]
	if !strings.Contains(recent, "<") {
		return false
	}
	isIndentedContent := indentOf(s.lead()) > 0 && strings.HasSuffix(strings.TrimSpace(recent), ">")
	isOwnLine := isIndentedContent || (s.lead() == "" && bareTag().MatchString(recent))
	inElement := xmlElement().MatchString(recent) && (strings.Contains(s.after, "</") || isOwnLine)
	return inElement || xmlInTag().MatchString(recent)
}

// isInSQL looks at the statement so far, which may have begun on an earlier line.
func isInSQL(s surroundings) bool {
	const mostLines = 20
	if sqlClause().MatchString(s.lead()) {
		return true
	}
	if assignment().MatchString(s.lead()) && indentOf(s.lead()) == 0 {
		return false
	}
	earlier := s.earlierLines()
	for _, line := range earlier[:min(len(earlier), mostLines)] {
		if strings.Contains(line, ";") {
			return false
		}
		if sqlClause().MatchString(line) {
			return true
		}
	}
	return false
}

// openQuote returns the one of quotes that is open at the end of line, and where it opened. A
// backslash escapes a quote, and an apostrophe inside a word opens nothing.
func openQuote(line, quotes string) (quote string, opening int) {
	for i := 0; i < len(line); i++ {
		character := line[i : i+1]
		switch {
		case quote != "" && character == `\`:
			i++
		case character == quote:
			quote = ""
		case quote == "" && strings.Contains(quotes, character) && !isApostrophe(line, i):
			quote, opening = character, i
		}
	}
	return quote, opening
}

func isApostrophe(line string, at int) bool {
	return line[at] == '\'' && at >= 2 && isLetter(line[at-1]) && isLetter(line[at-2])
}

func isLetter(c byte) bool { return 'a' <= c|' ' && c|' ' <= 'z' }

func isASCIILine(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
}
