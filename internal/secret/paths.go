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
	id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key
	*.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.keytab *.ovpn
	.ssh/ .gnupg/ .password-store/ keyrings/ keychains/
	.aws/ .azure/ .oci/ gcloud/ .kube/ kubeconfig *.kubeconfig .docker/config.json
	credentials credentials.json credentials.toml credentials.y*ml *_credentials.json
	client_secret*.json service?account*.json secrets.json secrets.toml secrets.y*ml
	*.tfstate *.tfstate.backup *.tfvars .terraformrc credentials.tfrc.json .vault-token
	.netrc _netrc .git-credentials .git/config .npmrc .pypirc .pgpass .my.cnf .s3cfg .boto rclone.conf
	gh/hosts.yml .htpasswd .*_history
	etc/shadow* etc/gshadow* etc/ssl/private/ wireguard/ system-connections/ proc/*/environ run/secrets/`

// harmlessEndings mark the templates and public halves of those files.
var harmlessEndings = []string{".pub", ".example", ".sample", ".template", ".dist"}

type pathPattern struct {
	glob     string
	elements int
	isFolder bool
	core     string // text in the last element of any match, which is quick to look for
}

// pathTable holds the patterns by their last element, and apart from them those where that has a wildcard.
type pathTable struct {
	byName map[string][]pathPattern
	wild   []pathPattern
}

var pathPatterns = sync.OnceValue(func() pathTable {
	table := pathTable{byName: map[string][]pathPattern{}}
	for glob := range strings.FieldsSeq(sensitivePaths) {
		glob, isFolder := strings.CutSuffix(glob, "/")
		name := path.Base(glob)
		literals := strings.FieldsFunc(strings.Split(name, "[")[0], func(r rune) bool { return r == '*' || r == '?' })
		longest := slices.MaxFunc(literals, func(a, b string) int { return len(a) - len(b) })
		pattern := pathPattern{glob: glob, elements: strings.Count(glob, "/") + 1, isFolder: isFolder, core: longest}
		if pattern.core == name {
			table.byName[name] = append(table.byName[name], pattern)
		} else {
			table.wild = append(table.wild, pattern)
		}
	}
	return table
})

// ends reports whether the pattern matches the end of file.
func (p *pathPattern) ends(file string) bool {
	elements := strings.Split(file, "/")
	matched, _ := path.Match(p.glob, strings.Join(elements[max(len(elements)-p.elements, 0):], "/"))
	return matched
}

// SensitivePath reports whether a file's name or place suggests that it holds keys or passwords. A
// folder such as .ssh counts too.
func SensitivePath(file string) bool {
	file = strings.ToLower(filepath.ToSlash(file))
	if slices.Contains(harmlessEndings, path.Ext(file)) {
		return false
	}
	table := pathPatterns()
	end := -1
	for name := range strings.SplitSeq(file, "/") {
		end += len(name) + 1
		for _, pattern := range table.byName[name] {
			if (pattern.isFolder || end == len(file)) && pattern.ends(file[:end]) {
				return true
			}
		}
	}
	name := file[strings.LastIndexByte(file, '/')+1:]
	for i := range table.wild {
		if pattern := &table.wild[i]; strings.Contains(name, pattern.core) && pattern.ends(file) {
			return true
		}
	}
	return false
}
