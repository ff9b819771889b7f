package programs

import (
	"strings"

	"nacre/internal/gate/risk/hole"
)

// These programs only look, unless one of their words has a certain form.

// search is grep and its kin, whose first operand is the pattern unless a flag gave that.
func (a *Analyzer) search(c *Call) hole.Data {
	files := c.Operands
	if !c.Has("-e", "-f") && len(files) > 0 {
		files = files[1:]
	}
	searchesHere := c.Has("-r") || (c.Input.IsTerminal() && !strings.HasSuffix(c.Name, "grep"))
	if len(files) == 0 && searchesHere {
		files = []string{"."}
	}
	a.ReadAll(files)
	switch {
	case c.Has("-c") && len(c.Operands) <= 2 && len(c.flags) == 1:
		return hole.Line(hole.SomeNumber)
	case len(files) > 0:
		return hole.AnyData
	}
	return c.Input
}

// jq skips the names and values that follow --arg and its kin.
func (a *Analyzer) jq(c *Call) {
	if filter := len(c.Values("--arg")); filter < len(c.Operands) && jqEnvironment().MatchString(c.Operands[filter]) {
		a.Pass("reveals", c.Name)
	}
	a.ReadAll(c.Operands[min(len(c.Values("--arg"))+1, len(c.Operands)):])
}

// xmllint fetches an operand that is a URL.
func (a *Analyzer) xmllint(c *Call) {
	a.ReadAll(c.Operands)
	if strings.Contains(strings.Join(c.Operands, " "), "://") {
		a.contact(c)
	}
}

func (a *Analyzer) pager(c *Call) {
	for _, operand := range c.Operands {
		if !strings.HasPrefix(operand, "+") {
			a.Read(operand)
		} else if strings.Trim(operand, "+FG0123456789") != "" {
			a.use(c, "script", operand[1:], c.Name+" +")
		}
	}
}

func (a *Analyzer) sysctl(c *Call) {
	if words := strings.Join(c.Operands, ""); strings.Contains(words, "=") || hole.Wild(words) {
		a.Pass("system", c.Name)
	}
}

func (a *Analyzer) prlimit(c *Call) {
	for _, arg := range c.Args {
		if !strings.HasPrefix(arg, "--") || strings.Contains(arg, "=") || hole.Wild(arg) {
			a.opaqueWrapper(c)
			return
		}
	}
}

func (a *Analyzer) service(c *Call) {
	if len(c.Operands) == 0 {
		return
	}
	isPlainName := hole.Known(c.Operands[0]) && !strings.Contains(c.Operands[0], "/")
	if asksForStatus := len(c.Operands) == 2 && c.Operands[1] == "status"; !asksForStatus || !isPlainName {
		a.Pass("service", c.Name)
	}
}
