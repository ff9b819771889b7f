package attach

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/base/lazy"
	"nacre/internal/base/problem"
	"nacre/internal/secret"
	"nacre/internal/term"
)

var privateKey = lazy.Regexp(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\[nr])+[A-Za-z0-9]`)

func holdsPrivateKey(text string) bool {
	return strings.Contains(text, "PRIVATE KEY") && privateKey().MatchString(text)
}

// allow asks before a file that may hold secrets is sent.
func (r Reader) allow(ctx context.Context, file, text string) error {
	reason := r.suspicion(file, text)
	if reason == "" {
		return nil
	}
	terminal := r.Terminal()
	if terminal == nil {
		return problem.With(errors.New("not sent: "+file+" "+reason+", and there is no terminal to ask on"),
			"run it on a terminal, or pipe the file in if you do mean to send it", problem.StatusNotRun)
	}
	allowed, err := terminal.Confirm(ctx, file+" "+reason+". Attach it anyway?", term.No)
	if err == nil && !allowed {
		return problem.WithStatus(errors.New("nothing was attached"), problem.StatusNotRun)
	}
	return err
}

func (r Reader) suspicion(file, text string) string {
	file = r.inDir(file)
	absolute, _ := filepath.Abs(file)
	target, _ := filepath.EvalSymlinks(absolute)
	isOwn := slices.ContainsFunc(r.OwnFiles, func(own string) bool { return sameFile(own, file) })
	switch {
	case isOwn, secret.SensitivePath(absolute):
		return "may hold keys or passwords"
	case secret.SensitivePath(target):
		return "leads to " + target + ", which may hold keys or passwords"
	case holdsPrivateKey(text):
		return "holds a private key"
	}
	return ""
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
