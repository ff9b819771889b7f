package programs

import (
	"slices"
	"strings"

	"nacre/internal/gate/risk/hole"
)

// Call is one run of a program that is in the table.
type Call struct {
	*program
	Name     string // with its subcommand
	Args     []string
	Input    hole.Data
	flags    []flag
	Operands []string
	// unrecognised holds the flags that the row does not provide for, and words that could be flags.
	unrecognised []string
	// dashes is the number of operands before "--", or -1.
	dashes int
}

type flag struct {
	flagRule
	typed, text string
}

// Has reports whether the call has a flag of one of those names. A flag goes by its first name in the row.
func (c *Call) Has(names ...string) bool {
	return slices.ContainsFunc(c.flags, func(f flag) bool { return slices.Contains(names, f.name) })
}

// Values returns the value of each flag of that name.
func (c *Call) Values(name string) (values []string) {
	for _, f := range c.flags {
		if f.name == name {
			values = append(values, f.text)
		}
	}
	return values
}

// value returns the value of the last flag of that name, or otherwise.
func (c *Call) value(name, otherwise string) string {
	if values := c.Values(name); len(values) > 0 {
		return values[len(values)-1]
	}
	return otherwise
}

// parse sorts the arguments as GNU getopt does: flags may follow operands, and may be abbreviated.
func (c *Call) parse() {
	c.dashes = -1
	if c.raw {
		c.Operands = c.Args
		return
	}
	unlisted := false
	for rest := c.Args; len(rest) > 0; {
		arg := rest[0]
		rest = rest[1:]
		switch {
		case arg == "--" && unlisted && !c.inert: // it may be the value of that flag
			c.dashes = len(c.Operands)
		case arg == "--":
			c.dashes = len(c.Operands)
			c.Operands = append(c.Operands, rest...)
			return
		case len(arg) > 1 && arg[0] == '-':
			rest = c.parseFlag(arg, rest)
			unlisted = len(c.flags) > 0 && c.flags[len(c.flags)-1].name == ""
			continue
		default:
			if hole.MayBeFlag(arg) && !c.inert {
				c.unrecognised = append(c.unrecognised, arg)
			}
			c.Operands = append(c.Operands, arg)
			if c.ordered || c.role(len(c.Operands)-1) == "sub" {
				c.Operands = append(c.Operands, rest...)
				return
			}
		}
		unlisted = false
	}
}

// parseFlag takes one argument that begins with a dash, and returns what is left after its value.
func (c *Call) parseFlag(arg string, rest []string) []string {
	if c.whole || arg[1] == '-' {
		typed, value, attached := strings.Cut(arg, "=")
		return c.take(typed, value, attached, rest)
	}
	if !hole.Known(arg) && !hole.Numeric(arg) && c.program.flags[arg[:2]].value == noValue && !c.inert {
		c.unrecognised = append(c.unrecognised, arg)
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

func (c *Call) take(typed, value string, attached bool, rest []string) []string {
	rule, listed := c.program.flags[typed]
	if !listed {
		rule = c.abbreviated(typed)
		if !c.anyFlag || rule.name != "" || (!hole.Known(typed) && typed != "-"+hole.SomeNumber && !c.inert) {
			c.unrecognised = append(c.unrecognised, typed)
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
func (c *Call) abbreviated(typed string) (found flagRule) {
	if !strings.HasPrefix(typed, "--") {
		return found
	}
	for name, rule := range c.program.flags {
		matters := !c.anyFlag || !rule.harmless()
		sortsFirst := found.name == "" || rule.name < found.name
		if matters && strings.HasPrefix(name, typed) && rule.role != "asks" && sortsFirst {
			found = rule
		}
	}
	return found
}
