package secret

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// sensitivePaths are patterns for the end of a path in lower case. One that ends in a slash is a
// folder, with all that is in it.
const sensitivePaths = `*.env *.env[.~_\-]* .envrc .dev.vars
	id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.keytab *.ovpn
	.ssh/ .gnupg/ .password-store/ keyrings/ keychains/ .aws/ .azure/ .oci/ gcloud/ .kube/ kubeconfig *.kubeconfig .docker/config.json
	credentials credentials.json credentials.toml credentials.y*ml *_credentials.json client_secret*.json service?account*.json
	secrets.json secrets.toml secrets.y*ml *.tfstate *.tfstate.backup *.tfvars .terraformrc credentials.tfrc.json .vault-token
	.netrc _netrc .git-credentials .git/config .npmrc .pypirc .pgpass .my.cnf .s3cfg .boto rclone.conf gh/hosts.yml .htpasswd
	.*_history etc/shadow* etc/gshadow* etc/ssl/private/ wireguard/ system-connections/ proc/*/environ run/secrets/`

// harmlessEndings mark the templates and public halves of those files.
var harmlessEndings = []string{".pub", ".example", ".sample", ".template", ".dist"}

type pathPattern struct {
	glob     string
	core     string // text that any match holds, which is quicker to look for
	elements int
	isFolder bool
}

var pathPatterns = sync.OnceValue(func() (patterns []pathPattern) {
	for glob := range strings.FieldsSeq(sensitivePaths) {
		glob, isFolder := strings.CutSuffix(glob, "/")
		core := strings.FieldsFunc(glob, func(r rune) bool { return strings.ContainsRune("*?[", r) })[0]
		patterns = append(patterns, pathPattern{glob, core, strings.Count(glob, "/") + 1, isFolder})
	}
	return patterns
})

// SensitivePath reports whether a file's name or place suggests that it holds keys or passwords. A
// folder such as .ssh counts too.
func SensitivePath(file string) bool {
	file = strings.ToLower(filepath.ToSlash(file))
	if slices.Contains(harmlessEndings, path.Ext(file)) {
		return false
	}
	return slices.ContainsFunc(pathPatterns(), func(pattern pathPattern) bool {
		if !strings.Contains(file, pattern.core) {
			return false
		}
		elements := strings.Split(file, "/")
		for end := pattern.elements; end <= len(elements); end++ {
			matched, _ := path.Match(pattern.glob, strings.Join(elements[end-pattern.elements:end], "/"))
			if matched && (pattern.isFolder || end == len(elements)) {
				return true
			}
		}
		return false
	})
}
