package programs

import (
	"strings"

	"nacre/internal/gate/risk/hole"
)

// What cannot be followed is already Unknown. This file looks through it for what is plainly worse.

// skimArgs looks through the arguments of a program that is not understood.
func (a *Analyzer) skimArgs(args []string) {
	a.Skim(strings.Join(args, " "))
}

// alarm lists words that give a purpose away in any language, in lower case.
type alarm struct {
	verdict string
	words   string
	// leading words are common or short, and count only at the start of a command or a string.
	leading string
}

var alarms = []alarm{
	{"deletes", " remove-item remove-itemproperty clear-content clear-recyclebin rmtree rmsync unlinksync rmdirsync " +
		"unlink rmdir rm_rf rm_r rm_f removedirs remove_tree os.remove file.delete directory.delete fs.rm " +
		"rimraf -delete ", " rm del erase rd ri "},
	{"destroys", " shred gshred srm ", " "},
	{"privilege", " sudo doas pkexec runas setuid set-executionpolicy ", " su "},
	{"process", " pkill killall taskkill stop-process os.kill ", " kill "},
	{"service", " poweroff stop-computer restart-computer stop-service set-service remove-service " +
		"register-scheduledtask ", " shutdown reboot systemctl crontab "},
	{"device", " mkfs wipefs fdisk format-volume clear-disk initialize-disk remove-partition diskpart ", " dd "},
	{"sends", " requests.post requests.put smtplib send-mailmessage -infile /dev/tcp /dev/udp ", " scp nc "},
	{"unseen", " invoke-expression iex -encodedcommand -enc ", " "},
}

// Skim searches text in any language for alarming words, and for the paths of credentials.
func (a *Analyzer) Skim(text string) {
	endsPhrase := func(r rune) bool { return strings.ContainsRune(";|&(){}[]\n\"'`,:", r) }
	for phrase := range strings.FieldsFuncSeq(text, endsPhrase) {
		words := strings.Fields(phrase)
		for i, word := range words {
			_, file, assigned := strings.Cut(word, "=")
			if !assigned {
				file = word
			}
			file = strings.TrimLeft(file, "@<>")
			if strings.Contains(file, "/") || strings.HasPrefix(file, ".") {
				a.Read(strings.Replace(file, "~/", a.World.Home+"/", 1))
			}
			followedByFlag := i+1 < len(words) && strings.HasPrefix(words[i+1], "-")
			leads := i == 0 && len(words) > 1
			isRm := word == "rm" && (followedByFlag || len(words) == 1)
			a.checkAlarms(strings.ToLower(word), leads || isRm)
		}
	}
}

func (a *Analyzer) checkAlarms(word string, leads bool) {
	// A method counts under any owner, a program in any folder, and mkfs for any file system.
	forms := []string{word, word[strings.LastIndexAny(word, "./=")+1:], word[:max(strings.IndexByte(word, '.'), 0)]}
	if strings.HasPrefix(word, "/dev/") {
		forms[2] = word[:min(len(word), len("/dev/tcp"))]
	}
	for _, alarm := range alarms {
		for _, form := range forms {
			isIn := func(list string) bool { return form != "" && strings.Contains(list, " "+form+" ") }
			if isIn(alarm.words) || (leads && isIn(alarm.leading)) {
				a.Pass(alarm.verdict, hole.Shown(word))
				return
			}
		}
	}
}
