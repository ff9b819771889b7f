package risk

// handler judges a call that the table cannot describe by itself, and returns its output.
type handler func(*walker, *call) stream

// quiet adapts a handler that says nothing about the output.
func quiet(judge func(*walker, *call)) handler {
	return func(w *walker, c *call) stream {
		judge(w, c)
		return unknownStream
	}
}

// handlers names the code that rows of the table refer to with @.
func handlers() map[string]handler {
	return map[string]handler{
		"alias":        quiet((*walker).alias),
		"archive":      quiet((*walker).archive),
		"awk":          quiet((*walker).awk),
		"basename":     (*walker).basename,
		"build":        quiet((*walker).build),
		"cd":           quiet((*walker).cd),
		"checkout":     quiet((*walker).checkout),
		"chmod":        quiet((*walker).chmod),
		"chown":        quiet((*walker).chown),
		"clone":        quiet((*walker).clone),
		"cloud":        quiet((*walker).cloud),
		"cluster":      quiet((*walker).cluster),
		"compress":     quiet((*walker).compress),
		"contact":      quiet((*walker).contact),
		"cp":           quiet((*walker).cp),
		"cpio":         quiet((*walker).cpio),
		"curl":         quiet((*walker).curl),
		"database":     quiet((*walker).database),
		"date":         (*walker).date,
		"dd":           quiet((*walker).dd),
		"declare":      quiet((*walker).declare),
		"dirname":      (*walker).dirname,
		"disguise":     quiet((*walker).disguise),
		"echo":         (*walker).echo,
		"editor":       quiet((*walker).editor),
		"elevate":      quiet((*walker).elevate),
		"env":          (*walker).env,
		"eval":         (*walker).eval,
		"fd":           quiet((*walker).fd),
		"find":         (*walker).find,
		"finger":       quiet((*walker).finger),
		"flock":        quiet((*walker).flock),
		"getent":       quiet((*walker).getent),
		"getopts":      quiet((*walker).getopts),
		"git":          (*walker).git,
		"install":      quiet((*walker).install),
		"interpreter":  quiet((*walker).interpreter),
		"leave":        quiet((*walker).leave),
		"ln":           quiet((*walker).ln),
		"mktemp":       (*walker).mktemp,
		"mv":           quiet((*walker).mv),
		"nohup":        quiet((*walker).nohup),
		"pager":        quiet((*walker).pager),
		"parallel":     quiet((*walker).parallel),
		"perl":         quiet((*walker).perl),
		"popd":         quiet((*walker).popd),
		"printf":       (*walker).printf,
		"prlimit":      quiet((*walker).prlimit),
		"pwd":          (*walker).pwd,
		"readInto":     quiet((*walker).readInto),
		"rename":       quiet((*walker).rename),
		"restore":      quiet((*walker).restore),
		"revisions":    quiet((*walker).revisions),
		"rm":           quiet((*walker).rm),
		"rmdir":        quiet((*walker).rmdir),
		"rsync":        quiet((*walker).rsync),
		"search":       (*walker).search,
		"sed":          quiet((*walker).sed),
		"service":      quiet((*walker).service),
		"set":          quiet((*walker).set),
		"shell":        (*walker).shell,
		"shift":        quiet((*walker).shift),
		"shopt":        quiet((*walker).shopt),
		"source":       quiet((*walker).source),
		"split":        quiet((*walker).split),
		"sysctl":       quiet((*walker).sysctl),
		"tar":          (*walker).tar,
		"test":         quiet((*walker).test),
		"trap":         quiet((*walker).trap),
		"unset":        quiet((*walker).unset),
		"unzip":        quiet((*walker).unzip),
		"watchCommand": quiet((*walker).watchCommand),
		"wget":         quiet((*walker).wget),
		"which":        (*walker).which,
		"xargs":        quiet((*walker).xargs),
		"zip":          quiet((*walker).zip),
	}
}
