package role

import (
	"regexp"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"nacre/internal/testkit/want"
)

// inspects matches the programs and subcommands that change nothing and contact no other machine.
var inspects = regexp.MustCompile(`^(uname|grep|echo|pwd|ls|head|df|id|ss|true|command -v|scutil --nwi|ip (-brief address|route)$|` +
	`(GIT_ALLOW_PROTOCOL=none )?git (config --show-scope --get-regexp|-c core.fsmonitor=false --no-optional-locks status|log|branch --list|remote$)|docker (--version|context (show|inspect)|ps|images)|` +
	`kubectl (version --client|config get-contexts)|helm version|systemctl (--version|is-system-running|--failed|list-units))`)

func TestBuiltInCommandsOnlyInspect(t *testing.T) {
	roles, err := Library{Folder: t.TempDir()}.All()
	want.NoError(t, err)
	want.Equal(t, len(roles), 9)
	for _, role := range want.Each(t, roles) {
		want.Equal(t, len(role.Commands) > 0 && role.Summary != "", true)
		for _, command := range role.Commands {
			tree, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(command), role.Name)
			want.NoError(t, err)
			for node := range syntax.Preorder(tree) {
				_, redirects := node.(*syntax.Redirect)
				if _, calls := node.(*syntax.CallExpr); redirects || (calls && !inspects.MatchString(command[node.Pos().Offset():node.End().Offset()])) {
					t.Errorf("%s runs %s", role.Name, command)
				}
			}
		}
	}
}
