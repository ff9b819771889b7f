package programs

import (
	"path"
	"slices"
	"strings"

	"nacre/internal/base/lazy"
	"nacre/internal/gate/risk/hole"
	"nacre/internal/gate/risk/report"
	"nacre/internal/gate/risk/world"
)

// isRemote reports whether word is in the form HOST:PATH.
func isRemote(word string) bool {
	host, _, found := strings.Cut(word, ":")
	return found && host != "" && !strings.Contains(host, "/")
}

// contact is for a request that carries nothing of the user's, unless the command puts it in an argument.
func (a *Analyzer) contact(c *Call) {
	hasUnknownText := !hole.Known(strings.ReplaceAll(strings.Join(c.Args, ""), hole.SomeNumber, ""))
	headers := slices.Concat(c.Values("-H"), c.Values("--header"))
	if a.Personal || hasUnknownText || slices.ContainsFunc(headers, carriesSecret) {
		a.Pass("onlySends", c.Name)
	} else {
		a.Pass("contacts", c.Name)
	}
	for _, operand := range c.Operands {
		if file, local := strings.CutPrefix(operand, "file://"); local {
			a.Read(file)
		}
	}
}

func carriesSecret(header string) bool {
	header = strings.ToLower(header)
	return strings.HasPrefix(header, "@") || containsAny(header, "auth", "cookie", "key", "token")
}

func (a *Analyzer) curl(c *Call) {
	a.Fetched = true
	a.contact(c)
	if method := strings.ToUpper(c.value("-X", "GET")); method != "GET" && method != "HEAD" {
		a.Pass("onlySends", c.Name+" -X "+hole.Shown(method))
	}
	if c.Has("-O") {
		a.download(c, ".")
	}
	if slices.ContainsFunc(c.flags, func(f flag) bool { return f.name == "" && len(f.typed) > 2 }) {
		a.WatchHere()
	}
}

func (a *Analyzer) wget(c *Call) {
	a.Fetched = true
	a.contact(c)
	if file := c.value("-O", ""); file == "" && !c.Has("--spider") {
		a.download(c, c.value("-P", "."))
	} else if file != "-" {
		a.Change(report.Writing, file)
	}
}

func (a *Analyzer) download(c *Call, folder string) {
	a.Pass("downloads", c.Name)
	for _, address := range c.Operands {
		a.Change(report.Writing, world.Under(folder, path.Base(address)))
	}
}

func (a *Analyzer) finger(c *Call) {
	if words := strings.Join(c.Operands, ""); strings.Contains(words, "@") || hole.Wild(words) {
		a.contact(c)
	}
}

func (a *Analyzer) getent(c *Call) {
	switch database := strings.Join(c.Operands[:min(len(c.Operands), 1)], ""); {
	case strings.HasSuffix(database, "shadow"):
		a.Pass("credentials", c.Name+" "+database)
	case strings.Contains(database, "hosts") && len(c.Operands) > 1, hole.Wild(database):
		a.contact(c)
	}
}

// cloud is for the client of a service, most of whose commands change something there.
func (a *Analyzer) cloud(c *Call) {
	looks := func(word string) bool {
		verb, _, _ := strings.Cut(word, "-")
		return slices.Contains([]string{"list", "ls", "describe", "show", "view", "status", "diff"}, verb)
	}
	words := c.Args
	if end := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") }); end >= 0 {
		words = words[:end]
	}
	at := slices.IndexFunc(words, looks)
	isFinalVerb := at == len(words)-1 && c.Name != "aws" && c.Name != "gh"
	switch {
	case at >= 0 && (at < 2 || isFinalVerb):
		a.contact(c)
	case slices.ContainsFunc(words, actsOnlyThere):
		a.Pass("onlyRemote", c.Name)
	default:
		a.Pass("remote", c.Name)
	}
	a.skimArgs(c.Args)
}

// actsOnlyThere reports whether word is a verb of a service's client that brings no file here.
func actsOnlyThere(word string) bool {
	verb, _, _ := strings.Cut(word, "-")
	return slices.Contains(strings.Fields("delete rm rb destroy terminate stop start restart reboot ssh"), verb)
}

func (a *Analyzer) cluster(c *Call) {
	a.contact(c)
	if strings.Contains(strings.Join(c.Args, " "), "secret") {
		a.Pass("credentials", c.Name)
	}
}

var (
	// onlyQueries matches a database client that is given its commands as words. keepsOutput matches
	// the ways in which those can write a file here or run a program.
	onlyQueries = lazy.Regexp(`^redis-cli |^(psql|mysql|mariadb)\b.* (-[ce]|--command|--execute)`)
	keepsOutput = lazy.Regexp(`(?i)\\|(^| )-[fol]|--(file|output|log|tee|pager|rdb)|` +
		`\b(outfile|dumpfile|system|source|tee|copy)\b`)
)

// onlyReadsDatabase reports whether sqlite3 is given statements after its file, and all of them are questions.
func onlyReadsDatabase(args []string, file string) bool {
	sql := strings.Join(args[slices.Index(args, file)+1:], ";")
	statements := strings.FieldsFunc(sql, func(r rune) bool { return r == ';' })
	mayWrite := func(statement string) bool {
		verb, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(statement)), " ")
		return !slices.Contains([]string{"", "select", "explain", ".schema", ".tables", ".dump"}, verb)
	}
	return slices.Contains(args, "-readonly") || (len(statements) > 0 && !slices.ContainsFunc(statements, mayWrite))
}

func (a *Analyzer) database(c *Call) {
	words := c.Name + " " + strings.Join(c.Args, " ")
	if onlyQueries().MatchString(words) && !keepsOutput().MatchString(words) {
		a.Note(report.Unknown, c.Name+" runs commands that nacre cannot follow")
	} else {
		a.Pass("opaque", c.Name)
	}
	if c.Name != "sqlite3" {
		a.EscapesUndo("acts on a database server")
	} else if files := a.existingFiles(c.Args); len(files) > 0 && !onlyReadsDatabase(c.Args, files[0]) {
		a.Change(report.Writing, files[0])
	}
	a.skimArgs(c.Args)
	commands := strings.ToLower(strings.Join(c.Args, " ") + " " + c.Input.Text)
	for word := range strings.FieldsFuncSeq(commands, func(r rune) bool { return r < 'a' || r > 'z' }) {
		beginsWith := func(verb string) bool { return strings.HasPrefix(word, verb) }
		if beginsWith("drop") || beginsWith("delete") || beginsWith("flush") || word == "truncate" {
			a.Pass("erases", c.Name)
		}
	}
}
