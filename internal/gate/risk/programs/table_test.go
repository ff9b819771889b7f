package programs

import (
	"slices"
	"strings"
	"testing"

	"nacre/internal/gate/risk/report"
)

func TestEveryRowMakesSense(t *testing.T) {
	roles := strings.Fields("text keeps asks read write folder delete into dir mode script code command sub")
	for name, row := range LoadTable() {
		program := parseRow(row.tokens)
		used := append([]string{program.verdict, program.rest}, program.operands...)
		for _, rule := range program.flags {
			used = append(used, rule.role)
		}
		for _, role := range used {
			if role != "" && !slices.Contains(roles, role) && !report.IsVerdict(role) {
				t.Errorf("%s has the role %q", name, role)
			}
		}
		if strings.Contains(row.tokens, " @") && program.handler == nil {
			t.Errorf("%s has no handler", name)
		}
	}
}
