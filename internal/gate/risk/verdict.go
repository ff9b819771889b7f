package risk

import (
	"slices"
	"strings"
)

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
	escapes // its phrase is an effect that undo never sees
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
	{"pushes", Risky, "sends data out", lasting | unlisted | escapes},
	{"remote", Risky, "changes things on another system", lasting | unlisted | escapes},
	// The same two, from a program that changes no file here.
	{"onlySends", Risky, "sends data out", lasting},
	{"onlyRemote", Risky, "changes things on another system", lasting | escapes},
	{"reveals", Risky, "prints environment variables, which may hold credentials", 0},
	{"overwrites", Risky, "overwrites any file that has the new name", unlisted},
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
	{"detaches", Unknown, "leaves a process running", lasting | escapes},
	{"desktop", Unknown, "acts on the clipboard or the desktop", lasting},

	{"checks", ReadOnly, "changes none of your files, but may ask its registry for a newer version of itself", 0},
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
	w.fetched = w.fetched || name == "decodes" || name == "downloads" || name == "sends" || name == "onlySends"
	w.Lasting, w.Networked = w.Lasting || v.reach&lasting != 0, w.Networked || v.reach&networked != 0
	if v.reach&unlisted != 0 {
		w.watchHere()
	}
	if v.reach&escapes != 0 {
		w.escapesUndo(v.phrase)
	}
	if v.phrase != "" {
		w.report(v.level, subject+" "+v.phrase)
	}
}

// escapesUndo records something that the command does where undo cannot reach.
func (w *walker) escapesUndo(what string) {
	const mostKept = 4
	w.Lasting = true
	w.Escapes = true
	if len(w.escaped) < mostKept && !slices.Contains(w.escaped, what) {
		w.escaped = append(w.escaped, what)
	}
}

// withEscapes adds those things to the effect on this machine's files. Beside changes that undo does
// cover, they must say that it does not cover them.
func (w *walker) withEscapes(local string) string {
	escaped := strings.Join(w.escaped, "; ")
	if escaped != "" && len(w.settled)+len(w.Watch)+len(w.Shallow) > 0 {
		escaped += ", which cannot be undone"
	}
	if escaped == "" || local == "" {
		return escaped + local
	}
	return escaped + "; " + local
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
	switch {
	case level != Unknown || w.vouch.prefix == "":
	case w.vouch.except != "":
		exception := shown(w.vouch.except) + " can make it run another program"
		w.Raise(Unknown, "your config allows "+w.vouch.prefix+", but "+exception)
	default:
		w.watchHere()
		w.Vouched = true
		level = Writes
		reason = "your config allows " + w.vouch.prefix
	}
	if level == Risky || !w.onlyRisky {
		w.Raise(level, reason)
		w.beyondHoles = w.beyondHoles || level == Unknown
	}
}
