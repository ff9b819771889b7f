package programs

import "nacre/internal/gate/risk/hole"

// handler judges a call that the table cannot describe by itself, and returns its output.
type handler func(*Analyzer, *Call) hole.Data

// quiet adapts a handler that says nothing about the output.
func quiet(judge func(*Analyzer, *Call)) handler {
	return func(a *Analyzer, c *Call) hole.Data {
		judge(a, c)
		return hole.AnyData
	}
}

// handlers names the code that rows of the table refer to with @.
func handlers() map[string]handler {
	return map[string]handler{
		"arch":          (*Analyzer).arch,
		"archive":       quiet((*Analyzer).archive),
		"attributes":    quiet((*Analyzer).attributes),
		"awk":           quiet((*Analyzer).awk),
		"basename":      (*Analyzer).basename,
		"build":         quiet((*Analyzer).build),
		"checkout":      quiet((*Analyzer).checkout),
		"chmod":         quiet((*Analyzer).chmod),
		"chown":         quiet((*Analyzer).chown),
		"clone":         quiet((*Analyzer).clone),
		"cloud":         quiet((*Analyzer).cloud),
		"cluster":       quiet((*Analyzer).cluster),
		"compress":      quiet((*Analyzer).compress),
		"contact":       quiet((*Analyzer).contact),
		"copyAcross":    quiet((*Analyzer).copyAcross),
		"cp":            quiet((*Analyzer).cp),
		"cpio":          quiet((*Analyzer).cpio),
		"curl":          quiet((*Analyzer).curl),
		"database":      quiet((*Analyzer).database),
		"date":          (*Analyzer).date,
		"dd":            quiet((*Analyzer).dd),
		"deleteAcross":  quiet((*Analyzer).deleteAcross),
		"dirname":       (*Analyzer).dirname,
		"echo":          (*Analyzer).echo,
		"editor":        quiet((*Analyzer).editor),
		"elevate":       quiet((*Analyzer).elevate),
		"enter":         quiet((*Analyzer).enter),
		"env":           (*Analyzer).env,
		"fd":            quiet((*Analyzer).fd),
		"find":          (*Analyzer).find,
		"finger":        quiet((*Analyzer).finger),
		"flock":         quiet((*Analyzer).flock),
		"getent":        quiet((*Analyzer).getent),
		"git":           (*Analyzer).git,
		"gitConfig":     quiet((*Analyzer).gitConfig),
		"inspect":       quiet((*Analyzer).inspect),
		"install":       quiet((*Analyzer).install),
		"interpreter":   quiet((*Analyzer).interpreter),
		"jq":            quiet((*Analyzer).jq),
		"ln":            quiet((*Analyzer).ln),
		"mktemp":        (*Analyzer).mktemp,
		"mv":            quiet((*Analyzer).mv),
		"nohup":         quiet((*Analyzer).nohup),
		"npmQuery":      quiet((*Analyzer).npmQuery),
		"opaqueWrapper": quiet((*Analyzer).opaqueWrapper),
		"pager":         quiet((*Analyzer).pager),
		"parallel":      quiet((*Analyzer).parallel),
		"perl":          quiet((*Analyzer).perl),
		"printenv":      quiet((*Analyzer).printenv),
		"prlimit":       quiet((*Analyzer).prlimit),
		"ps":            quiet((*Analyzer).ps),
		"rename":        quiet((*Analyzer).rename),
		"restore":       quiet((*Analyzer).restore),
		"untrack":       quiet((*Analyzer).untrack),
		"revisions":     quiet((*Analyzer).revisions),
		"revParse":      (*Analyzer).revParse,
		"rm":            quiet((*Analyzer).rm),
		"rmdir":         quiet((*Analyzer).rmdir),
		"search":        (*Analyzer).search,
		"sed":           quiet((*Analyzer).sed),
		"service":       quiet((*Analyzer).service),
		"shell":         (*Analyzer).newShell,
		"split":         quiet((*Analyzer).split),
		"ssh":           quiet((*Analyzer).ssh),
		"sysctl":        quiet((*Analyzer).sysctl),
		"tar":           (*Analyzer).tar,
		"unzip":         quiet((*Analyzer).unzip),
		"watchCommand":  quiet((*Analyzer).watchCommand),
		"wget":          quiet((*Analyzer).wget),
		"which":         (*Analyzer).which,
		"worktree":      quiet((*Analyzer).worktree),
		"xargs":         quiet((*Analyzer).xargs),
		"xmllint":       quiet((*Analyzer).xmllint),
		"zip":           quiet((*Analyzer).zip),
	}
}
