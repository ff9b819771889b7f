package risk

import (
	"path"
	"slices"
	"strings"

	"nacre/internal/base/lazy"
)

// isRemote reports whether word is in the form HOST:PATH.
func isRemote(word string) bool {
	host, _, found := strings.Cut(word, ":")
	return found && host != "" && !strings.Contains(host, "/")
}

// contact is for a request that carries nothing of the user's, unless the command puts it in an argument.
func (w *walker) contact(c *call) {
	carries := w.personal || !known(strings.ReplaceAll(strings.Join(c.args, ""), someNumber, "")) || slices.ContainsFunc(c.values("-H"), carriesSecret) ||
		slices.ContainsFunc(c.values("--header"), carriesSecret)
	if carries {
		w.pass("onlySends", c.name)
	} else {
		w.pass("contacts", c.name)
	}
	for _, operand := range c.operands {
		if file, local := strings.CutPrefix(operand, "file://"); local {
			w.read(file)
		}
	}
}

func carriesSecret(header string) bool {
	header = strings.ToLower(header)
	return strings.HasPrefix(header, "@") || slices.ContainsFunc([]string{"auth", "cookie", "key", "token"}, func(word string) bool { return strings.Contains(header, word) })
}

func (w *walker) curl(c *call) {
	w.fetched = true
	w.contact(c)
	if method := strings.ToUpper(c.value("-X", "GET")); method != "GET" && method != "HEAD" {
		w.pass("onlySends", c.name+" -X "+shown(method))
	}
	if c.has("-O") {
		w.download(c, ".")
	}
	if slices.ContainsFunc(c.flags, func(f flag) bool { return f.name == "" && len(f.typed) > 2 }) {
		w.watchHere()
	}
}

func (w *walker) wget(c *call) {
	w.fetched = true
	w.contact(c)
	if file := c.value("-O", ""); file == "" && !c.has("--spider") {
		w.download(c, c.value("-P", "."))
	} else if file != "-" {
		w.change(writes, file)
	}
}

func (w *walker) download(c *call, folder string) {
	w.pass("downloads", c.name)
	for _, address := range c.operands {
		w.change(writes, under(folder, path.Base(address)))
	}
}

func (w *walker) finger(c *call) {
	if words := strings.Join(c.operands, ""); strings.Contains(words, "@") || wild(words) {
		w.contact(c)
	}
}

func (w *walker) getent(c *call) {
	switch database := strings.Join(c.operands[:min(len(c.operands), 1)], ""); {
	case strings.HasSuffix(database, "shadow"):
		w.pass("credentials", c.name+" "+database)
	case strings.Contains(database, "hosts") && len(c.operands) > 1, wild(database):
		w.contact(c)
	}
}

// cloud is for the client of a service, most of whose commands change something there.
func (w *walker) cloud(c *call) {
	looks := func(word string) bool {
		verb, _, _ := strings.Cut(word, "-")
		return slices.Contains([]string{"list", "ls", "describe", "show", "view", "status", "diff"}, verb)
	}
	words := c.args
	if end := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") }); end >= 0 {
		words = words[:end]
	}
	if at := slices.IndexFunc(words, looks); at >= 0 && (at < 2 || at == len(words)-1 && c.name != "aws" && c.name != "gh") {
		w.contact(c)
	} else if slices.ContainsFunc(words, actsOnlyThere) {
		w.pass("onlyRemote", c.name)
	} else {
		w.pass("remote", c.name)
	}
	w.suspect(c.args)
}

// actsOnlyThere reports whether word is a verb of a service's client that brings no file here.
func actsOnlyThere(word string) bool {
	verb, _, _ := strings.Cut(word, "-")
	return slices.Contains(strings.Fields("delete rm rb destroy terminate stop start restart reboot ssh"), verb)
}

func (w *walker) cluster(c *call) {
	w.contact(c)
	if strings.Contains(strings.Join(c.args, " "), "secret") {
		w.pass("credentials", c.name)
	}
}

var (
	// onlyQueries matches a database client that is given its commands as words. keepsOutput matches
	// the ways in which those can write a file here or run a program.
	onlyQueries = lazy.Regexp(`^redis-cli |^(psql|mysql|mariadb)\b.* (-[ce]|--command|--execute)`)
	keepsOutput = lazy.Regexp(`(?i)\\|(^| )-[fol]|--(file|output|log|tee|pager|rdb)|` +
		`\b(outfile|dumpfile|system|source|tee|copy)\b`)
)

func (w *walker) database(c *call) {
	words := c.name + " " + strings.Join(c.args, " ")
	if onlyQueries().MatchString(words) && !keepsOutput().MatchString(words) {
		w.report(Unknown, c.name+" runs commands that nacre cannot follow")
	} else {
		w.pass("opaque", c.name)
	}
	if c.name != "sqlite3" {
		w.escapesUndo("acts on a database server")
	}
	w.suspect(c.args)
	for word := range strings.FieldsFuncSeq(strings.ToLower(strings.Join(c.args, " ")+" "+c.input.text), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if strings.HasPrefix(word, "drop") || strings.HasPrefix(word, "delete") || strings.HasPrefix(word, "flush") || word == "truncate" {
			w.pass("erases", c.name)
		}
	}
}
