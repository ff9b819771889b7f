package report

import (
	"slices"
	"strings"

	"nacre/internal/gate/risk/hole"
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
	{"attributes", Risky, "changes the access rights or attributes of files", 0},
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

// IsVerdict reports whether name is that of a verdict.
func IsVerdict(name string) bool { return findVerdict(name) != nil }

func findVerdict(name string) *verdict {
	for i := range verdicts {
		if verdicts[i].name == name {
			return &verdicts[i]
		}
	}
	return nil
}

// Pass gives subject, such as "git push", the verdict of that name.
func (r *Report) Pass(name, subject string) {
	v := findVerdict(name)
	r.Fetched = r.Fetched || name == "decodes" || name == "downloads" || name == "sends" || name == "onlySends"
	r.found.Lasting = r.found.Lasting || v.reach&lasting != 0
	r.found.Networked = r.found.Networked || v.reach&networked != 0
	if v.reach&unlisted != 0 {
		r.WatchHere()
	}
	r.noteLoss(name)
	if v.reach&escapes != 0 {
		r.EscapesUndo(v.phrase)
	}
	if v.phrase != "" {
		r.Note(v.level, subject+" "+v.phrase)
	}
}

// EscapesUndo records something that the command does where undo cannot reach.
func (r *Report) EscapesUndo(what string) {
	const mostKept = 4
	r.found.Lasting = true
	r.found.Escapes = true
	if len(r.escaped) < mostKept && !slices.Contains(r.escaped, what) {
		r.escaped = append(r.escaped, what)
	}
}

// withEscapes adds those things to the effect on this machine's files. Beside changes that undo does
// cover, they must say that it does not cover them.
func (r *Report) withEscapes(local string) string {
	escaped := strings.Join(r.escaped, "; ")
	if escaped != "" && len(r.settled)+len(r.found.Watch)+len(r.found.Shallow) > 0 {
		escaped += ", which cannot be undone"
	}
	if escaped == "" || local == "" {
		return escaped + local
	}
	return escaped + "; " + local
}

// Doubt records something that cannot be vouched for, and that could change any file.
func (r *Report) Doubt(reason string) {
	r.WatchHere()
	r.Note(Unknown, reason)
}

// DoubtHole is doubt for what might be settled by knowing what fills a hole.
func (r *Report) DoubtHole(reason string) {
	settled := r.beyondHoles
	r.Doubt(reason)
	r.beyondHoles = settled
}

// Note records a finding, unless the user vouches for the command or its text may be no command at all.
func (r *Report) Note(level Level, reason string) {
	switch {
	case level != Unknown || r.vouch.Prefix == "":
	case r.vouch.Except != "":
		exception := hole.Shown(r.vouch.Except) + " can make it run another program"
		r.Raise(Unknown, "your config allows "+r.vouch.Prefix+", but "+exception)
	default:
		r.WatchHere()
		r.found.Vouched = true
		level = Writes
		reason = "your config allows " + r.vouch.Prefix
	}
	if level == Risky || !r.At().OnlyRisky {
		r.Raise(level, reason)
		r.beyondHoles = r.beyondHoles || level == Unknown
	}
}

// Vouch is the entry of the user's list that the command in hand matches. The zero value is none.
type Vouch struct {
	Prefix string
	// Except is a later word that can have the command run another program, so that the entry does not hold.
	Except string
}

// SetVouch says which entry of the user's list the command in hand matches, and returns the one before.
func (r *Report) SetVouch(entry Vouch) (outer Vouch) {
	outer = r.vouch
	r.vouch = entry
	return outer
}

// Unvouch is for a word that is known to run another program. The user's entry covers it only by naming it.
func (r *Report) Unvouch(word string) {
	if r.vouch.Prefix != "" && !strings.Contains(r.vouch.Prefix, word) {
		r.vouch.Except = word
	}
}
