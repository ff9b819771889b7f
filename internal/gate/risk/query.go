package risk

import "strings"

// These programs only look, unless one of their words has a certain form.

// search is grep and its kin, whose first operand is the pattern unless a flag gave that.
func (w *walker) search(c *call) stream {
	files := c.operands
	if !c.has("-e", "-f") && len(files) > 0 {
		files = files[1:]
	}
	if len(files) == 0 && (c.has("-r") || c.input == stream{} && !strings.HasSuffix(c.name, "grep")) {
		files = []string{"."}
	}
	w.readAll(files)
	switch {
	case c.has("-c") && len(c.operands) <= 2 && len(c.flags) == 1:
		return line(someNumber)
	case len(files) > 0:
		return unknownStream
	}
	return c.input
}

// jq skips the names and values that follow --arg and its kin.
func (w *walker) jq(c *call) {
	if filter := len(c.values("--arg")); filter < len(c.operands) && jqEnvironment().MatchString(c.operands[filter]) {
		w.pass("reveals", c.name)
	}
	w.readAll(c.operands[min(len(c.values("--arg"))+1, len(c.operands)):])
}

// xmllint fetches an operand that is a URL.
func (w *walker) xmllint(c *call) {
	w.readAll(c.operands)
	if strings.Contains(strings.Join(c.operands, " "), "://") {
		w.contact(c)
	}
}

func (w *walker) pager(c *call) {
	for _, operand := range c.operands {
		if !strings.HasPrefix(operand, "+") {
			w.read(operand)
		} else if strings.Trim(operand, "+FG0123456789") != "" {
			w.use(c, "script", operand[1:], c.name+" +")
		}
	}
}

func (w *walker) sysctl(c *call) {
	if words := strings.Join(c.operands, ""); strings.Contains(words, "=") || wild(words) {
		w.pass("system", c.name)
	}
}

func (w *walker) prlimit(c *call) {
	for _, arg := range c.args {
		if !strings.HasPrefix(arg, "--") || strings.Contains(arg, "=") || wild(arg) {
			w.disguise(c)
			return
		}
	}
}

func (w *walker) service(c *call) {
	if len(c.operands) > 0 && (len(c.operands) != 2 || c.operands[1] != "status" || !known(c.operands[0]) || strings.Contains(c.operands[0], "/")) {
		w.pass("service", c.name)
	}
}
