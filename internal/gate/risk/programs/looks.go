package programs

import (
	"slices"
	"strings"
)

// listers print the names of the files in their operands, or else in the working folder.
var listers = strings.Fields("ls dir vdir exa eza lsd tree du dust file stat")

// noteLooks records what the call shows of the disk, beyond the files that its row says it reads.
func (a *Analyzer) noteLooks(c *Call) {
	switch {
	case c.Name == "git":
		a.RunsGit()
	case c.Name == "find", c.Name == "gfind":
		a.Lists(parseFind(c.Args).roots...)
	case strings.HasSuffix(c.Name, "locate"), c.Name == "mdfind":
		a.Lists("/")
	case !slices.Contains(listers, c.Name):
	case len(c.Operands) == 0:
		a.Lists(".")
	default:
		a.Lists(c.Operands...)
	}
	a.FollowsLinks = a.FollowsLinks || c.followsLinks()
}

// followsLinks reports whether the call reads through the links that it finds in a folder.
func (c *Call) followsLinks() bool {
	var letter string
	switch {
	case c.Name == "zip", strings.HasSuffix(c.Name, "diff") && !strings.HasPrefix(c.Name, "git "):
		return true
	case strings.HasSuffix(c.Name, "grep"):
		letter = "R"
	case strings.HasSuffix(c.Name, "tar"):
		letter = "h"
	case c.Name == "ag":
		letter = "f"
	case c.Name == "rg", c.Name == "ack", c.Name == "cp", c.Name == "rsync":
		letter = "L"
	default:
		return false
	}
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		if long, isLong := strings.CutPrefix(arg, "--"); isLong {
			return strings.HasPrefix(long, "der") || strings.HasPrefix(long, "fol") || strings.HasPrefix(long, "copy-")
		}
		mayBeFlags := strings.HasPrefix(arg, "-") || (letter == "h" && arg == c.Args[0]) // tar's need no dash
		return mayBeFlags && strings.Contains(arg, letter)
	})
}
