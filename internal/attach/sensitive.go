package attach

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nacre/internal/lazy"
	"nacre/internal/problem"
	"nacre/internal/term"
)

// sensitivePaths are patterns for the end of a path in lower case. One that ends in a slash is a
// folder, with all that is in it.
const sensitivePaths = `*.env *.env[.~_\-]* .envrc .dev.vars
	id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.keytab *.ovpn
	.ssh/ .gnupg/ .password-store/ keyrings/ .aws/ .azure/ .oci/ gcloud/ .kube/ kubeconfig *.kubeconfig .docker/config.json
	credentials credentials.json credentials.toml credentials.y*ml *_credentials.json client_secret*.json service?account*.json
	secrets.json secrets.toml secrets.y*ml *.tfstate *.tfstate.backup *.tfvars .terraformrc credentials.tfrc.json .vault-token
	.netrc _netrc .git-credentials .git/config .npmrc .pypirc .pgpass .my.cnf .s3cfg .boto rclone.conf gh/hosts.yml .htpasswd
	.*_history etc/shadow* etc/gshadow* wireguard/ system-connections/ proc/*/environ run/secrets/`

// harmless are the templates and public halves of those files.
const harmless = `*.pub *.example *.sample *.template *.dist`

var privateKey = lazy.Regexp(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\[nr])+[A-Za-z0-9]`)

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
	absolute, _ := filepath.Abs(file)
	target, _ := filepath.EvalSymlinks(absolute)
	switch {
	case isSensitive(absolute), slices.ContainsFunc(r.OwnFiles, func(own string) bool { return sameFile(own, file) }):
		return "may hold keys or passwords"
	case isSensitive(target):
		return "leads to " + target + ", which may hold keys or passwords"
	case strings.Contains(text, "PRIVATE KEY") && privateKey().MatchString(text):
		return "holds a private key"
	}
	return ""
}

func isSensitive(file string) bool {
	elements := strings.Split(strings.ToLower(filepath.ToSlash(file)), "/")
	matchesAny := func(patterns string) bool {
		return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
			pattern, isFolder := strings.CutSuffix(pattern, "/")
			length := strings.Count(pattern, "/") + 1
			for end := length; end <= len(elements); end++ {
				matched, _ := path.Match(pattern, path.Join(elements[end-length:end]...))
				if matched && isFolder == (end < len(elements)) {
					return true
				}
			}
			return false
		})
	}
	return matchesAny(sensitivePaths) && !matchesAny(harmless)
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
