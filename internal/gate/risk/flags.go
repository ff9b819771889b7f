package risk

import (
	"slices"
	"strings"
)

// call is one run of a program that is in the table.
type call struct {
	*program
	name     string // with its subcommand
	args     []string
	input    stream
	flags    []flag
	operands []string
	// strange holds the flags that the row does not provide for, and words that could be flags.
	strange []string
	// dashes is the number of operands before "--", or -1.
	dashes int
}

type flag struct {
	flagRule
	typed, text string
}

func (c *call) has(names ...string) bool {
	return slices.ContainsFunc(c.flags, func(f flag) bool { return slices.Contains(names, f.name) })
}

func (c *call) values(name string) (values []string) {
	for _, f := range c.flags {
		if f.name == name {
			values = append(values, f.text)
		}
	}
	return values
}

// value returns that of the last flag of that name, or otherwise.
func (c *call) value(name, otherwise string) string {
	if values := c.values(name); len(values) > 0 {
		return values[len(values)-1]
	}
	return otherwise
}

// parse sorts the arguments as GNU getopt does: flags may follow operands, and may be abbreviated.
func (c *call) parse() {
	c.dashes = -1
	if c.raw {
		c.operands = c.args
		return
	}
	unlisted := false
	for rest := c.args; len(rest) > 0; {
		arg := rest[0]
		rest = rest[1:]
		switch {
		case arg == "--" && unlisted && !c.inert: // it may be the value of that flag
			c.dashes = len(c.operands)
		case arg == "--":
			c.dashes, c.operands = len(c.operands), append(c.operands, rest...)
			return
		case len(arg) > 1 && arg[0] == '-':
			rest = c.parseFlag(arg, rest)
			unlisted = len(c.flags) > 0 && c.flags[len(c.flags)-1].name == ""
			continue
		default:
			if mayBeFlag(arg) && !c.inert {
				c.strange = append(c.strange, arg)
			}
			if c.operands = append(c.operands, arg); c.ordered || c.role(len(c.operands)-1) == "sub" {
				c.operands = append(c.operands, rest...)
				return
			}
		}
		unlisted = false
	}
}

// parseFlag takes one argument that begins with a dash, and returns what is left after its value.
func (c *call) parseFlag(arg string, rest []string) []string {
	if c.whole || arg[1] == '-' {
		typed, value, attached := strings.Cut(arg, "=")
		return c.take(typed, value, attached, rest)
	}
	if !known(arg) && !numeric(arg) && c.program.flags[arg[:2]].value == noValue && !c.inert {
		c.strange = append(c.strange, arg)
	}
	for at, letter := range arg[1:] {
		typed := "-" + string(letter)
		if c.program.flags[typed].value != noValue {
			value := arg[at+2:]
			return c.take(typed, value, value != "", rest)
		}
		c.take(typed, "", false, nil)
	}
	return rest
}

func (c *call) take(typed, value string, attached bool, rest []string) []string {
	rule, listed := c.program.flags[typed]
	if !listed {
		rule = c.abbreviated(typed)
		if !c.anyFlag || rule.name != "" || (!known(typed) && typed != "-"+someNumber && !c.inert) {
			c.strange = append(c.strange, typed)
		}
		if rule.name == "" && attached {
			rule.role = "read" // as in --from-file=PATH
		}
	}
	if rule.value == requiredValue && !attached && len(rest) > 0 {
		value, rest = rest[0], rest[1:]
	}
	c.flags = append(c.flags, flag{rule, typed, value})
	return rest
}

// abbreviated returns the long flag that typed may be short for, if that one could matter.
func (c *call) abbreviated(typed string) (found flagRule) {
	if !strings.HasPrefix(typed, "--") {
		return found
	}
	for name, rule := range c.program.flags {
		matters := !c.anyFlag || !rule.harmless()
		if matters && strings.HasPrefix(name, typed) && rule.role != "asks" && (found.name == "" || rule.name < found.name) {
			found = rule
		}
	}
	return found
}
