package risk

// verdict is a judgement that the table can pass on a program, a flag or an operand.
type verdict struct {
	name   string
	level  Level
	phrase string // follows the program's name
	reach  reach
}

// reach says what a verdict means for undo.
type reach uint8

const (
	unlisted reach = 1 << iota // it may change files that it does not name
	lasting                    // putting files back does not reverse it
	networked
)

var verdicts = []verdict{
	{"privilege", Risky, "raises or changes privileges", lasting},
	{"owner", Risky, "changes who owns files", 0},
	{"process", Risky, "acts on other processes", lasting},
	{"service", Risky, "acts on services or scheduled jobs", lasting},
	{"device", Risky, "acts on disks or devices", lasting},
	{"system", Risky, "changes the system's settings", lasting},
	{"packages", Risky, "installs, removes or runs packages", lasting | unlisted},
	{"credentials", Risky, "handles credentials", lasting | unlisted},
	{"sends", Risky, "sends data out", lasting | unlisted},
	{"remote", Risky, "changes things on another system", lasting | unlisted},
	{"unseen", Risky, "runs text that cannot be read first as code", unlisted},
	{"erases", Risky, "erases records", lasting},
	{"deletes", Risky, "deletes files", unlisted},
	{"destroys", Risky, "destroys what is in files", 0},
	{"discards", Risky, "discards work or history", unlisted},
	{"settings", Risky, "changes its configuration", unlisted},

	{"opaque", Unknown, "does more than nacre can follow", unlisted},
	{"edits", Unknown, "changes files in ways that nacre cannot follow", unlisted},
	{"backups", Unknown, "makes backups under names of its own", unlisted},
	{"special", Unknown, "makes a special file", 0},
	{"repository", Unknown, "changes the repository, and may run its hooks", unlisted},
	{"contacts", Unknown, "contacts another machine", networked},
	{"downloads", Unknown, "downloads files", unlisted | networked},
	{"detaches", Unknown, "leaves a process running", lasting},
	{"desktop", Unknown, "acts on the clipboard or the desktop", lasting},

	{"decodes", ReadOnly, "", 0},
}

func findVerdict(name string) *verdict {
	for i := range verdicts {
		if verdicts[i].name == name {
			return &verdicts[i]
		}
	}
	return nil
}

// pass gives subject, such as "git push", the verdict of that name.
func (w *walker) pass(name, subject string) {
	v := findVerdict(name)
	w.fetched = w.fetched || name == "decodes" || name == "downloads" || name == "sends"
	w.Lasting, w.Networked = w.Lasting || v.reach&lasting != 0, w.Networked || v.reach&networked != 0
	if v.reach&unlisted != 0 {
		w.watchHere()
	}
	if v.level > ReadOnly {
		w.report(v.level, subject+" "+v.phrase)
	}
}

// doubt records something that cannot be vouched for, and that could change any file.
func (w *walker) doubt(reason string) {
	w.watchHere()
	w.report(Unknown, reason)
}

// doubtHole is doubt for what might be settled by knowing what fills a hole.
func (w *walker) doubtHole(reason string) {
	settled := w.beyondHoles
	w.doubt(reason)
	w.beyondHoles = settled
}

func (w *walker) report(level Level, reason string) {
	if level == Unknown && w.vouched != "" {
		w.watchHere()
		w.Vouched, level, reason = true, Writes, "your config allows "+w.vouched
	}
	if level == Risky || !w.onlyRisky {
		w.Raise(level, reason)
		w.beyondHoles = w.beyondHoles || level == Unknown
	}
}
