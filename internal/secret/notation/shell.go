package notation

import (
	"path"
	"slices"
	"strings"

	"nacre/internal/base/lazy"
)

// rereaders take any of their arguments as code, where quoting for this shell is not enough.
const rereaders = "eval sh bash dash zsh ksh fish ssh su watch parallel source trap alias sed awk xargs"

// Rereads reports whether a program takes its arguments as code.
func Rereads(program string) bool {
	return slices.Contains(strings.Fields(rereaders), path.Base(program))
}

// ShellSingleQuoted returns text as a POSIX shell needs it between single quotes.
func ShellSingleQuoted(text string) string { return strings.ReplaceAll(text, "'", `'\''`) }

// ShellDoubleQuoted returns text as a POSIX shell needs it between double quotes, in a script.
func ShellDoubleQuoted(text string) string {
	written, _ := escapedBy(`\`, "$`\"").write(text) // it takes any text
	return written
}

// ShellDocument returns text as a POSIX shell needs it in a here-document that it expands.
func ShellDocument(text string) string {
	written, _ := escapedBy(`\`, "$`").write(text) // it takes any text
	return written
}

var (
	commandLine = lazy.Regexp(`^\s*(\$ \S|(export|declare|readonly|echo|printf|sudo|curl|RUN|ENV|ARG) |` +
		`([A-Z_]+=\S+ )*[a-z./~][\w./-]*( [\w./:=@-]+){0,4} (--?[A-Za-z]|<<|>>? ?[\w./~]|\\\n))`)
	scriptStart  = lazy.Regexp(`(?m)^(#!.*\b(ba|z|da|k)?sh\b|set -[eu])`)
	documentMark = lazy.Regexp(`^<<-?[ \t]*(["'\\]?)(\w+)`)
	writtenFile  = lazy.Regexp(`(?:>|\btee (?:-a )?)\s*["']?[^\s"'<>|;&]*?(?:\.(\w+))?(?:["'\s;&|]|$)`)
	escapedByte  = lazy.Regexp(`\\(.)`)
)

// scriptAround narrows s to the script or the command that the value is in, if it seems to be in one.
func scriptAround(s surroundings) (script surroundings, found bool) {
	if strings.Contains(s.before, "#!") || strings.Contains(s.before, "set -") {
		if at := scriptStart().FindStringIndex(s.before); at != nil {
			return s.from(at[0]), true
		}
	}
	const tallestCommand = 60
	start := lineStart(s.before, len(s.before))
	ownLine := start
	for range tallestCommand {
		if start == 0 {
			break
		}
		end := start
		start = lineStart(s.before, end-1)
		line := s.before[start:end]
		beginsCommand := strings.Contains(line, " ") && scanShell(line).goesOn() && commandLine().MatchString(line)
		if beginsCommand && scanShell(s.before[start:ownLine]).goesOn() {
			return s.from(start), true
		}
	}
	return s.from(ownLine), commandLine().MatchString(s.lead())
}

// shellState is where a shell has got to at the end of some source.
type shellState struct {
	source        string
	quote         string // the one that is open
	word, command int    // where those in progress began
	opening       int    // of the quote, or of the here-document's text

	documentEnd string // the word that ends the here-document that is open or about to be
	expands     bool   // that document has expansions
	inDocument  bool
}

// goesOn reports whether the command is unfinished, for source that ends with a line.
func (s shellState) goesOn() bool { return s.command < len(s.source) }

// scanShell follows quotes, comments and here-documents. A parser would need the rest of the source.
func scanShell(source string) shellState {
	state := shellState{source: source}
	var enclosing []shellState // of each $( that is open
	for i := 0; i < len(source); i++ {
		character, rest := source[i:i+1], source[i:]
		switch {
		case state.quote == "'" && character != "'":
		case character == `\`:
			i++
		case character == state.quote:
			state.quote = ""
		case strings.HasPrefix(rest, "$("):
			enclosing = append(enclosing, state)
			i++
			state = shellState{source: source, word: i + 1, command: i + 1}
		case state.quote != "":
		case character == ")" && len(enclosing) > 0:
			state, enclosing = enclosing[len(enclosing)-1], enclosing[:len(enclosing)-1]
		case strings.ContainsAny(character, "\"'`"):
			state.quote, state.opening = character, i
		case character == "#" && i == state.word:
			i += strings.IndexByte(rest+"\n", '\n') - 1
		case strings.HasPrefix(rest, "<<<"):
			i += 2
		case strings.HasPrefix(rest, "<<"):
			if match := documentMark().FindStringSubmatch(rest); match != nil {
				state.documentEnd, state.expands = match[2], match[1] == ""
			}
		case character == "\n" && state.documentEnd != "":
			length, ended := documentLength(rest[1:], state.documentEnd)
			if !ended {
				state.inDocument, state.opening = true, i+1
				return state
			}
			i += length
			state = shellState{source: source, word: i + 1, command: i + 1}
		case strings.ContainsAny(character, "\n;&|") && state.documentEnd == "":
			state.word, state.command = i+1, i+1
		case character == " " || character == "\t":
			state.word = i + 1
		}
	}
	return state
}

func documentLength(text, end string) (length int, ended bool) {
	for line := range strings.Lines(text) {
		length += len(line)
		if strings.TrimSpace(line) == end {
			return length, true
		}
	}
	return length, false
}

// shellLayers returns the shell's own layer, followed by those of the program that gets the value.
func shellLayers(s surroundings) []layer {
	state := scanShell(s.before)
	own := state.layer()
	own.isShell = true
	if state.inDocument {
		content := s.embedding(read(s.before[state.opening:], []layer{own}), s.after)
		return append([]layer{own}, fileLayers(s.before[state.command:state.opening], content)...)
	}
	content := s.inside(s.before[state.word:], own, " ")
	if state.quote != "" {
		content = s.inside(s.before[state.opening+1:], own, state.quote)
	}
	return append([]layer{own}, argumentLayers(s.before[state.command:], s.after, content)...)
}

func (s shellState) layer() layer {
	always := func(quote func(string) string) writer {
		return func(value string) (string, bool) { return quote(value), true }
	}
	switch {
	case s.inDocument && s.expands:
		return escapedBy(`\`, "$`").unless(containing("\n" + s.documentEnd))
	case s.inDocument:
		return indented("").unless(containing("\n" + s.documentEnd))
	case s.quote == "`", s.quote == "'" && strings.HasSuffix(s.source[:s.opening], "$"):
		return plainOnly()
	case s.quote == "'":
		unquote := strings.NewReplacer(`'\''`, "'").Replace
		return layer{name: "shell single quotes", write: always(ShellSingleQuoted), read: unquote}
	case s.quote == `"`:
		double := escapedBy(`\`, "$`\"")
		// At a prompt, ! recalls history even in double quotes.
		double.write = always(func(value string) string {
			return strings.ReplaceAll(ShellDoubleQuoted(value), "!", `"'!'"`)
		})
		return double
	}
	return layer{
		name:  "shell word",
		write: firstOf(plainOnly().write, enclosed("'", layer{write: always(ShellSingleQuoted)})),
		read:  func(written string) string { return escapedByte().ReplaceAllString(written, "$1") },
	}
}

// argumentLayers returns the layers within an argument, given its command so far and the rest of the line.
func argumentLayers(command, rest string, argument surroundings) []layer {
	words := strings.Fields(command)
	has := func(names ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) })
	}
	writesFile := writtenFile().MatchString(rest)
	switch {
	case slices.ContainsFunc(words, Rereads):
		return []layer{plainOnly()}
	case has("printf") && writesFile && argument.before == "" && strings.ContainsAny(command, ":=<"):
		return []layer{plainOnly()} // its place is in the format
	case has("echo", "printf"):
		layers := embeddedLayers(argument)
		if writesFile {
			argument.after, _, _ = strings.Cut(argument.after, `\n`)
			layers = fileLayers(rest, argument)
		}
		// Some shells' echo reads backslashes, and printf reads both in its format.
		isFormat := has("printf") && !strings.Contains(command, "%s")
		interpreted := containing(`\`)
		if isFormat {
			interpreted = containing(`\`, "%")
		}
		if has("echo") || isFormat {
			layers = slices.Insert(layers, 0, indented("").unless(interpreted))
		}
		return layers
	case has("curl") && formField().MatchString(command):
		return []layer{percentEncoded()}
	}
	return embeddedLayers(argument)
}

// formField ends a command in a field of a form that curl sends as it is.
var formField = lazy.Regexp(`\s(-d|--data|--data-raw)[ =]?["']?([\w%.+-]+=[^\s&"']*&)*[\w%.+-]+=$`)

// fileLayers returns the layers of content, which the command writes to a file or gives to a program.
func fileLayers(command string, content surroundings) []layer {
	written := unlabelled
	if match := writtenFile().FindStringSubmatch(command); match != nil {
		written = languageLabelled(match[1])
	}
	return layersIn(written, content)
}
